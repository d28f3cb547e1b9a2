import { checkBinder } from "../checks/bind.ts";
import { filesNamedBy } from "../checks/files.ts";
import type { BoundCheck } from "../checks/types.ts";
import type { SuiteConfig } from "../config/types.ts";
import type { Case } from "../dataset/case.ts";
import { readCases } from "../dataset/read.ts";
import type { Revision } from "../git/revision.ts";
import { EvaluationError, mapOrReportAll } from "../problem.ts";
import { syntaxOf } from "../prompt/load.ts";
import { isGlob, matcherOf } from "./globs.ts";
import { watchesWholeTree } from "./reach.ts";

/** A case with the checks that grade it, and the revision in which its scorers run. */
export interface CheckedCase extends Case {
  yardstick: BoundCheck[];
  origin: { suite: SuiteConfig; revision: Revision };
}

export async function datasetPaths(suite: SuiteConfig, revision: Revision): Promise<string[]> {
  const exclusions = suite.dataset.filter((pattern) => pattern.startsWith("!"));
  const inclusions = suite.dataset.filter((pattern) => !pattern.startsWith("!"));
  const found = await mapOrReportAll(inclusions, (pattern) => {
    const matches = revision.paths.filter(matcherOf([pattern, ...exclusions])).sort();
    if (matches.length > 0) return matches;
    if (!isGlob(pattern)) return [pattern];
    throw new EvaluationError({
      message: `The dataset "${pattern}" of suite "${suite.name}" matches no file.`,
      help: "Correct the glob; it is relative to the config.",
    });
  });
  return [...new Set(found.flat())];
}

export async function readSuiteCases(suite: SuiteConfig, revision: Revision): Promise<Case[]> {
  const syntax = syntaxOf(suite.prompt ?? "", suite.syntax);
  const typedBooleans = syntax === "python" || syntax === "jinja";
  return readCases(revision, await datasetPaths(suite, revision), { columns: suite.columns, typedBooleans });
}

export async function loadCases(suite: SuiteConfig, revision: Revision): Promise<CheckedCase[]> {
  const bind = checkBinder(suite, revision);
  const refuseUnwatched = unwatchedGuard(suite);
  const origin = { suite, revision };
  return mapOrReportAll(await readSuiteCases(suite, revision), async (testCase) => {
    const yardstick = await bind(testCase);
    refuseUnwatched(testCase);
    return { ...testCase, yardstick, origin };
  });
}

/** Unaffected datasets are not parsed, so a change to a file that only a case names would go unseen. */
function unwatchedGuard(suite: SuiteConfig): (testCase: Case) => void {
  if (watchesWholeTree(suite)) return () => {};
  const isWatched = matcherOf([...suite.watch, ...filesNamedBy(suite.checks, suite.folder)]);
  return ({ id, checks, expects, file, line }) => {
    const own = expects.schema ? [...checks, { type: "schema" as const, schema: expects.schema }] : checks;
    const unwatched = filesNamedBy(own, suite.folder).find((path) => !isWatched(path));
    const runsUnwatchedCode = suite.watch.length === 0 && checks.some(({ type }) => type === "command");
    if (!unwatched && !runsUnwatchedCode) return;
    throw new EvaluationError({
      file,
      line,
      message: `Case "${id}" names ${unwatched ?? "a scorer"}, whose changes would not make the suite run.`,
      help: `Add it to "watch" in suite "${suite.name}".`,
    });
  };
}
