import type { Syntax } from "../config/types.ts";
import type { Files } from "../git/revision.ts";
import type { JsonObject } from "../json.ts";
import { EvaluationError, mapOrReportAll, problemsOf } from "../problem.ts";
import { toConversation } from "./conversation.ts";
import { at } from "./errors.ts";
import { includedPath, scan } from "./jinja/scan.ts";
import { compileMustache } from "./mustache.ts";
import { findStrays } from "./other-syntax.ts";
import { readPromptFile, readPromptText } from "./prompt-file.ts";
import { compilePython } from "./python/compile.ts";
import { compileRuby } from "./ruby.ts";
import type { Prompt, Source, Template } from "./types.ts";

const COMPILERS = { mustache: compileMustache, python: compilePython, ruby: compileRuby };

export function syntaxOf(path: string, declared: Syntax | undefined): Syntax {
  return declared ?? (/\.(j2|jinja2?)$/i.test(path) ? "jinja" : "mustache");
}

export async function loadPrompt(files: Files, path: string, syntax: Syntax): Promise<Prompt> {
  const { settings, sources, assemble } = await readPromptFile(files, path);
  const included = new Map<string, Source>();
  const compile = syntax === "jinja" ? await jinjaCompiler(files, path, included) : COMPILERS[syntax];
  const templates = await mapOrReportAll<Source, Template>(sources, compile);
  const used = new Set(templates.flatMap(({ names }) => [...names]));
  const strays = findStrays([...sources, ...included.values()], syntax, used);

  const render = (caseVars: JsonObject, suiteVars: JsonObject) => {
    const vars = { ...suiteVars, ...caseVars };
    const stray = strays.find(({ name }) => name === undefined || Object.hasOwn(vars, name));
    if (stray) throw new EvaluationError(stray.problem);
    const rendered = assemble(templates.map((template) => template.render(vars)));
    return toConversation(rendered, { used, caseVars, suiteVars });
  };
  return {
    ...settings,
    files: [...new Set([path, ...included.keys()])],
    render: (caseVars, suiteVars) => at({ file: path }, () => render(caseVars, suiteVars)),
  };
}

/** The prompt and all that it includes. A file that is missing or broken is listed; `loadPrompt` reports it. */
export async function promptFiles(files: Files, path: string, syntax: Syntax): Promise<string[]> {
  if (syntax !== "jinja") return [path];
  const paths = new Set([path]);
  for (const file of paths) {
    try {
      const sources =
        file === path ? (await readPromptFile(files, path)).sources : [await readInclude(files, file)];
      for (const { kind, text } of sources.flatMap(scan))
        if (kind === "include") paths.add(includedPath(path, text));
    } catch (error) {
      problemsOf(error);
    }
  }
  return [...paths];
}

/** Notes each file that the templates include in `included`. */
async function jinjaCompiler(files: Files, path: string, included: Map<string, Source>) {
  const { compileJinja } = await import("./jinja/compile.ts");
  const read = async (name: string) => {
    const file = includedPath(path, name);
    const source = included.get(file) ?? (await readInclude(files, file));
    included.set(file, source);
    return source;
  };
  return (source: Source): Promise<Template> => compileJinja(source, read);
}

async function readInclude(files: Files, file: string): Promise<Source> {
  return { text: await readPromptText(files, file), file, line: 1 };
}
