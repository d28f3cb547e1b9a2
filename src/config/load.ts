import { posix } from "node:path";
import { readText } from "../formats/text.ts";
import { parseYaml } from "../formats/yaml.ts";
import type { Files } from "../git/revision.ts";
import { isObject, type Json, type JsonObject } from "../json.ts";
import { EvaluationError, type Problem } from "../problem.ts";
import { DEFAULT_GATES } from "./default-gates.ts";
import type { CheckSpec, Config, SuiteConfig } from "./types.ts";
import { problemsInConfig } from "./validate.ts";

export const DEFAULT_CONFIG = "prompt-evals.yml";

type OneOrMore = string | string[];
type ListKey = "judge" | "watch" | "dataset";
/** The file's shape, once the schema has passed it. */
type WrittenSuite = Partial<Omit<SuiteConfig, ListKey> & Record<ListKey | "accept", OneOrMore>>;
type WrittenConfig = WrittenSuite &
  Partial<Omit<Config, "suites" | "accept">> & { suites: Record<string, WrittenSuite> };

export async function loadConfig(files: Files, path: string): Promise<Config> {
  const { value, asTyped, lineOf } = parseYaml(await readText(files, path), path);
  const faults = problemsInConfig(value ?? {}, path, lineOf);
  if (faults.length > 0) throw new EvaluationError(faults);

  const written = value as unknown as WrittenConfig;
  const typed = asTyped as unknown as WrittenConfig;
  const suites = Object.entries(written.suites).map(([name, suite]) =>
    resolveSuite(name, posix.dirname(path), written, withTextAsTyped(suite, typed.suites[name])),
  );
  const contradictions = suites.flatMap((suite) =>
    contradictionsIn(suite).map((problem) => ({
      ...problem,
      file: path,
      line: lineOf(["suites", suite.name]),
    })),
  );
  if (contradictions.length > 0) throw new EvaluationError(contradictions);

  return {
    path,
    lineOf,
    suites,
    accept: [written, ...Object.values(written.suites)].flatMap(({ accept }) => listOf(accept)),
    prices: written.prices ?? {},
    concurrency: written.concurrency ?? "auto",
    budget_usd: written.budget_usd,
    cache_days: written.cache_days ?? 7,
    private: written.private ?? false,
  };
}

/** `007` in a variable or a check's value is text, not the number 7. */
function withTextAsTyped(suite: WrittenSuite, typed: WrittenSuite | undefined): WrittenSuite {
  const checks = suite.checks?.map((check, index): CheckSpec => {
    const keepsValue = check.value === undefined || check.type === "schema";
    return keepsValue ? check : { ...check, value: typed?.checks?.[index]?.value };
  });
  const vars = Object.entries(suite.vars ?? {}).map(([name, value]) => [
    name,
    typeof value === "boolean" ? value : (typed?.vars?.[name] ?? value),
  ]);
  return { ...suite, checks, vars: Object.fromEntries(vars) };
}

function resolveSuite(name: string, folder: string, top: WrittenConfig, suite: WrittenSuite): SuiteConfig {
  const fromRoot = (path: string) => pathFrom(folder, path);
  const vars: JsonObject = {};
  const varFiles: Record<string, string> = {};
  for (const [variable, value] of Object.entries(suite.vars ?? {})) {
    if (isFileReference(value)) varFiles[variable] = fromRoot(value.file);
    else vars[variable] = value;
  }
  return {
    name,
    folder,
    prompt: suite.prompt && fromRoot(suite.prompt),
    syntax: suite.syntax ?? top.syntax,
    command: suite.command,
    setup: suite.setup,
    workers: suite.workers ?? 4,
    reasoning_chars: suite.reasoning_chars ?? 200,
    watch: listOf(suite.watch).map(fromRoot),
    model: suite.model ?? top.model,
    ownModel: suite.model,
    params: { ...top.params, ...suite.params },
    ownParams: suite.params ?? {},
    judge: listOf(suite.judge ?? top.judge),
    embedding: suite.embedding ?? top.embedding,
    timeout: suite.timeout ?? top.timeout ?? 120,
    vars,
    varFiles,
    dataset: listOf(suite.dataset).map(fromRoot),
    columns: suite.columns ?? {},
    checks: suite.checks ?? [],
    repeats: suite.repeats ?? top.repeats ?? 1,
    gates: { ...DEFAULT_GATES, ...top.gates, ...suite.gates },
    scheduled_only: suite.scheduled_only ?? false,
    blame: suite.blame ?? top.blame ?? true,
    labels: fromRoot(suite.labels ?? `.prompt-evals/labels/${encodeURIComponent(name)}.jsonl`),
  };
}

function contradictionsIn({ name, prompt, command }: SuiteConfig): Problem[] {
  if (prompt && command)
    return [{ message: `Suite "${name}" has both "prompt" and "command".`, help: "Keep one." }];
  if (!prompt && !command) return [{ message: `Suite "${name}" needs a "prompt" or a "command".` }];
  return [];
}

/** A path as the config gives it, made relative to the repository root. A leading `!` excludes, as in a glob list. */
function pathFrom(folder: string, path: string): string {
  if (path.startsWith("!")) return `!${pathFrom(folder, path.slice(1))}`;
  return posix.isAbsolute(path) ? path : posix.join(folder, path).replace(/\/$/, "");
}

function isFileReference(value: Json): value is { file: string } {
  return isObject(value) && typeof value.file === "string" && Object.keys(value).length === 1;
}

function listOf(value: OneOrMore | undefined): string[] {
  return [value ?? []].flat();
}
