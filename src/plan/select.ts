import { posix } from "node:path";
import { loadConfig } from "../config/load.ts";
import type { Config, SuiteConfig } from "../config/types.ts";
import type { Revision, Revisions } from "../git/revision.ts";
import type { RunOptions } from "../options.ts";
import { EvaluationError, type Problem, problemsOf, suggestName } from "../problem.ts";
import { changesOf, diffTrees, type SuiteChanges, type TreeDiff } from "./changes.ts";
import { pairSuites, type SuitePair } from "./pair.ts";

export type SelectedSuite = SuitePair & Omit<SuiteChanges, "files">;

/** The suites that a run is about. No dataset has been read yet. */
export interface Selection {
  revisions: Revisions;
  config: Config;
  baseConfig?: Config;
  /** Why base's config cannot be read. */
  baseProblems: Problem[];
  suites: SelectedSuite[];
  warnings: Problem[];
}

export async function selectSuites(given: Revisions, options: RunOptions): Promise<Selection> {
  const { head, configPath } = given;
  const base = given.base && sharingUnchangedFiles(given.base, head);
  const config = await loadHeadConfig(head, configPath);
  const { baseConfig, baseProblems } = await loadBaseConfig(base, head, config);
  refuseUnknownSuites(options.suites, config);

  const trees = base && baseConfig ? await diffTrees(base, head, configPath) : undefined;
  const unpairedReason = !base
    ? "every suite runs"
    : baseProblems.length > 0
      ? "base's config is broken"
      : "it is new";
  const claimed = new Set<string>();
  const suites: SelectedSuite[] = [];
  for (const pair of pairSuites(baseConfig?.suites ?? [], config.suites)) {
    const { files, ...changes } =
      pair.base && trees
        ? await changesOf(pair.base, pair.head ?? pair.base, trees)
        : { files: [], reasons: [unpairedReason], subjectChanged: true, yardstickChanged: true };
    for (const file of files) claimed.add(file);
    const selected = decide({ ...pair, ...changes }, options);
    if (selected) suites.push(selected);
  }
  const warnings = trees ? strayPrompts(trees, claimed, config.suites) : [];
  return { revisions: { head, base, configPath }, config, baseConfig, baseProblems, suites, warnings };
}

function decide(
  suite: SelectedSuite,
  { all, suites: named, scheduled }: RunOptions,
): SelectedSuite | undefined {
  const { base, head, reasons } = suite;
  const isNamed = head !== undefined && named.includes(head.name);
  if (named.length > 0 && !isNamed) return undefined;

  const runsHere = (side?: SuiteConfig) =>
    side !== undefined && (!side.scheduled_only || scheduled || isNamed);
  if (!runsHere(head)) {
    if (!base || !runsHere(base)) return undefined;
    const reason = head ? "the PR keeps it for scheduled runs" : "the PR removes it";
    return { ...suite, base, head: undefined, reasons: [reason] };
  }
  if (reasons.length > 0) return suite;
  return all || isNamed ? { ...suite, reasons: ["it was asked for"] } : undefined;
}

export async function loadHeadConfig(head: Revision, path: string): Promise<Config> {
  if ((await head.idOf(path)) === null) {
    throw new EvaluationError({
      file: path,
      message: "There is no config here.",
      help: "Create one with `prompt-evals init`, or give its path as `config`.",
    });
  }
  return loadConfig(head, path);
}

async function loadBaseConfig(base: Revision | null, head: Revision, config: Config) {
  try {
    const id = await base?.idOf(config.path);
    if (!base || !id) return { baseConfig: undefined, baseProblems: [] };
    const isSame = id === (await head.idOf(config.path));
    return { baseConfig: isSame ? config : await loadConfig(base, config.path), baseProblems: [] };
  } catch (error) {
    return { baseConfig: undefined, baseProblems: problemsOf(error) };
  }
}

/** Spares a git call per file, and gives base the content of unchanged LFS and submodule files. */
function sharingUnchangedFiles(base: Revision, head: Revision): Revision {
  return {
    ...base,
    async read(path) {
      const unchanged = (await base.idOf(path)) === (await head.idOf(path));
      return (unchanged ? head : base).read(path);
    },
  };
}

function refuseUnknownSuites(named: string[], config: Config): void {
  const known = config.suites.map(({ name }) => name);
  const problems = named
    .filter((name) => !known.includes(name))
    .map((name) => ({
      file: config.path,
      message: `There is no suite "${name}".`,
      help: suggestName(name, known),
    }));
  if (known.length === 0)
    problems.push({ file: config.path, message: "The config has no suite.", help: "Add one." });
  if (problems.length > 0) throw new EvaluationError(problems);
}

/** Changed files that lie beside configured prompts and that nothing evaluates. */
function strayPrompts({ changed, head }: TreeDiff, claimed: Set<string>, suites: SuiteConfig[]): Problem[] {
  const kinds = new Set<string>();
  const kindOf = (path: string, configFolder: string) => {
    const folder = posix.dirname(path);
    // Beside the config lie all sorts of files; there, only the prompts' own file type counts.
    return folder === configFolder ? `${folder}/*${posix.extname(path)}` : folder;
  };
  for (const { prompt, folder } of suites) if (prompt) kinds.add(kindOf(prompt, folder));
  const exists = new Set(head.paths);
  return changed
    .filter(
      (path) => !claimed.has(path) && exists.has(path) && kinds.has(kindOf(path, suites[0]?.folder ?? ".")),
    )
    .filter((path) => !/^(readme|changelog|license)\b/i.test(posix.basename(path)))
    .map((file) => ({
      file,
      message: "This file changed beside your prompts, but no suite evaluates it.",
      help: `Give it a suite, or add it to a suite's "watch".`,
    }));
}
