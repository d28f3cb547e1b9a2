import { posix } from "node:path";
import type { Syntax } from "../config/types.ts";
import type { Case } from "../dataset/case.ts";
import { readCases } from "../dataset/read.ts";
import type { Revision } from "../git/revision.ts";
import type { JsonObject } from "../json.ts";
import { problemsOf } from "../problem.ts";
import { loadPrompt, syntaxOf } from "../prompt/load.ts";

/** What `init` proposes to write. */
export interface Proposal {
  /** As the config will have them. */
  suites: Record<string, JsonObject>;
  model?: string;
  /** Prompts and cases that have to become files of their own. */
  files: Record<string, string>;
  remarks: string[];
}

interface Dataset {
  path: string;
  columns: Record<string, string>;
  cases: Case[];
}

const NOT_OURS =
  /(^|\/)(node_modules|vendor|dist|\.git\w*|\.prompt-evals|\.venv)\/|(^|\/)(readme|changelog|license|promptfooconfig|prompt-evals)[^/]*$|schema\.\w+$/i;
const PROMPT = /(prompt|instruction|system).*\.(md|txt|j2|jinja2?|ya?ml|json)$|\.prompt$/i;
const DATASET = /(eval|dataset|golden|case|test|data|example).*\.(ya?ml|json)$|\.(jsonl|csv|tsv)$/i;
const USUAL_NAMES = {
  input: ["text", "question", "message", "query", "ticket", "prompt"],
  expected: ["label", "category", "intent", "class", "answer", "target", "output"],
};
const MOST_FILES = 200;

/** Finds prompts and datasets by their paths, and pairs those that work together. */
export async function discover(head: Revision): Promise<Proposal> {
  const paths = head.paths.filter((path) => !NOT_OURS.test(path));
  const datasets: Dataset[] = [];
  const remarks: string[] = [];
  for (const path of paths.filter((candidate) => DATASET.test(candidate)).slice(0, MOST_FILES)) {
    const found = await datasetAt(head, path).catch((error) => {
      const [problem] = problemsOf(error);
      if (/eval|dataset|golden/i.test(path) && problem)
        remarks.push(`${path} was left out: ${problem.message}`);
    });
    if (found) datasets.push(found);
  }
  const prompts = paths
    .filter((path) => PROMPT.test(path) && !datasets.some((dataset) => dataset.path === path))
    .slice(0, MOST_FILES);

  const suites: Proposal["suites"] = {};
  for (const prompt of prompts) {
    const isOnly = prompts.length === 1 || datasets.length === 1;
    const ranked = datasets
      .map((dataset) => ({ dataset, shared: sharedWords(prompt, dataset.path) }))
      .filter(
        ({ dataset, shared }) =>
          shared > 0 || (isOnly && !prompts.some((other) => sharedWords(other, dataset.path) > 0)),
      )
      .sort((a, b) => b.shared - a.shared);
    const suite = await firstWorkingSuite(
      head,
      prompt,
      ranked.map(({ dataset }) => dataset),
    );
    if (suite) suites[freeName(prompt, suites)] = suite;
    else remarks.push(`No dataset was found for ${prompt}.`);
  }
  return { suites, files: {}, remarks };
}

/** Undefined for a file that reads as cases but says nothing about right answers. */
async function datasetAt(head: Revision, path: string): Promise<Dataset | undefined> {
  const read = (columns: Dataset["columns"]) => readCases(head, [path], { columns, typedBooleans: false });
  const asWritten = await read({});
  const names = Object.keys(asWritten[0]?.vars ?? {});
  const usual = (key: keyof typeof USUAL_NAMES) =>
    names.find((name) => USUAL_NAMES[key].includes(name.toLowerCase()));
  if (asWritten.some(({ expects, checks }) => checks.length + Object.keys(expects).length > 0))
    return { path, columns: {}, cases: asWritten };
  const expected = usual("expected");
  return expected ? { path, columns: { expected }, cases: await read({ expected }) } : undefined;
}

async function firstWorkingSuite(
  head: Revision,
  prompt: string,
  datasets: Dataset[],
): Promise<JsonObject | undefined> {
  const implied = syntaxOf(prompt, undefined);
  for (const { path, columns, cases } of datasets) {
    const vars = cases[0]?.vars ?? {};
    const describe = (syntax: Syntax, mapped: Dataset["columns"]) => ({
      prompt,
      ...(syntax !== implied && { syntax }),
      dataset: path,
      ...(Object.keys(mapped).length > 0 && { columns: mapped }),
    });
    for (const syntax of new Set<Syntax>([implied, "python", "ruby", "jinja"])) {
      if (await renders(head, prompt, syntax, vars)) return describe(syntax, columns);
    }
    const input = Object.keys(vars).find((name) => USUAL_NAMES.input.includes(name.toLowerCase()));
    if (input && (await renders(head, prompt, implied, { input: vars[input] ?? "" })))
      return describe(implied, { input, ...columns });
  }
  return undefined;
}

async function renders(head: Revision, path: string, syntax: Syntax, vars: JsonObject): Promise<boolean> {
  try {
    return Boolean((await loadPrompt(head, path, syntax)).render(vars, {}));
  } catch (error) {
    return !problemsOf(error);
  }
}

const COMMON_WORD = /^(prompt|eval|dataset|data|test|case|system|golden|src|app|lib|config)s?$/;

function wordsOf(path: string): string[] {
  const words =
    path
      .replace(/\.\w+$/, "")
      .toLowerCase()
      .match(/[\p{L}\d]+/gu) ?? [];
  return words.filter((word) => !COMMON_WORD.test(word));
}

function sharedWords(a: string, b: string): number {
  const stems = (path: string) => wordsOf(path).map((word) => word.replace(/(ies|y|s)$/, ""));
  return stems(a).filter((stem) => stems(b).includes(stem)).length;
}

export function freeName(prompt: string, taken: object): string {
  const name = wordsOf(posix.basename(prompt)).join("-") || wordsOf(prompt).at(-1) || "main";
  let free = name;
  for (let number = 2; Object.hasOwn(taken, free); number++) free = `${name}-${number}`;
  return free;
}
