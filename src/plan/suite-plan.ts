import type { Gates, SuiteConfig } from "../config/types.ts";
import type { Revision } from "../git/revision.ts";
import { canonical } from "../json.ts";
import type { RunOptions } from "../options.ts";
import { describeProblem, EvaluationError, mapOrReportAll, type Problem, problemsOf } from "../problem.ts";
import { type CheckedCase, loadCases } from "../suite/cases.ts";
import { matcherOf } from "../suite/globs.ts";
import { loadSubject, type Subject } from "../suite/subject.ts";
import { describeCaseEdits, matchCases } from "./case-edits.ts";
import { fingerprintOf } from "./changes.ts";
import type { SelectedSuite, Selection } from "./select.ts";
import { describeGateEdits, stricterGates } from "./stricter-gates.ts";
import { smokeSample } from "./tier.ts";
import { type PlannedCase, planBothSides, trialOf } from "./trials.ts";

export interface Side {
  suite: SuiteConfig;
  revision: Revision;
  subject: Subject;
}

/** All that is known of an affected suite before the first call. */
export interface SuitePlan {
  name: string;
  reasons: string[];
  fingerprint: string;
  subjectChanged: boolean;
  yardstickChanged: boolean;
  /** Absent where the PR drops the suite or takes it off PRs. */
  head?: Side;
  base?: Side;
  /** Why base can never run. */
  baseProblems: Problem[];
  gates: Gates;
  repeats: number;
  cases: PlannedCase[];
  /** The PR changes a rubric or a judge. */
  judgeChanged: boolean;
  edits: string[];
}

export function planSuites(selection: Selection, options: RunOptions): Promise<SuitePlan[]> {
  return mapOrReportAll(selection.suites, (suite) => planSuite(suite, selection, options));
}

async function planSuite(
  selected: SelectedSuite,
  selection: Selection,
  options: RunOptions,
): Promise<SuitePlan> {
  const { revisions, config } = selection;
  const { name, gates, repeats } = selected.head ?? selected.base;
  const sides = [
    { suite: selected.base, revision: revisions.base },
    { suite: selected.head ?? config.suites.find((suite) => suite.name === name), revision: revisions.head },
  ];
  const plan: SuitePlan = {
    name,
    reasons: selected.reasons,
    fingerprint: await fingerprintOf(sides, revisions.configPath),
    subjectChanged: selected.subjectChanged,
    yardstickChanged: selected.yardstickChanged,
    baseProblems: options.plumbing ? [] : selection.baseProblems,
    gates: selected.base ? stricterGates(selected.base.gates, gates) : gates,
    repeats: Math.max(repeats, selected.subjectChanged ? (selected.base?.repeats ?? 1) : 1),
    cases: [],
    judgeChanged: false,
    edits: [],
  };
  if (!selected.head) return { ...plan, edits: [`Suite ${name} no longer runs on pull requests.`] };

  const { side: head, cases } = await loadHead(withOverrides(selected.head, options), revisions.head);
  const headOnly = { ...plan, head, cases: cases.map((testCase) => headOnlyCase(head.subject, testCase)) };
  if (!selected.base || !revisions.base || options.plumbing) return inTier(headOnly, options);
  try {
    return inTier(
      await withBase(headOnly, cases, withOverrides(selected.base, options), revisions.base),
      options,
    );
  } catch (error) {
    return inTier({ ...headOnly, baseProblems: problemsOf(error) }, options);
  }
}

/** Loads a suite as one revision has it, and proves that every case renders. */
export async function loadHead(
  suite: SuiteConfig,
  revision: Revision,
): Promise<{ side: Side; cases: CheckedCase[] }> {
  const loadingSubject = loadSubject(suite, revision);
  const loadingCases = loadCases(suite, revision);
  const steps = [loadingSubject, loadingCases, refuseIdleWatch(suite, revision)];
  await Promise.allSettled(steps);
  await mapOrReportAll(steps, async (step) => step);

  const [subject, cases] = [await loadingSubject, await loadingCases];
  await mapOrReportAll(cases, ({ id, vars, file, line }) => {
    try {
      subject.question(id, vars);
    } catch (error) {
      throw new EvaluationError(
        problemsOf(error).map(({ message, help, ...place }) => ({
          file,
          line,
          message: `Case "${id}" in ${describeProblem({ file: suite.prompt, ...place, message })}`,
          help,
        })),
      );
    }
  });
  return { side: { suite, revision, subject }, cases };
}

async function withBase(
  plan: SuitePlan & { head: Side },
  headCases: CheckedCase[],
  suite: SuiteConfig,
  revision: Revision,
): Promise<SuitePlan> {
  const { head, subjectChanged } = plan;
  const subject = await loadSubject(suite, revision);
  const baseCases = !plan.yardstickChanged
    ? headCases
    : // A broken dataset on base must not block a PR that only repairs it.
      await loadCases(suite, revision).catch((error) => (subjectChanged ? Promise.reject(error) : headCases));
  const edits = matchCases(baseCases, headCases);
  const cases = planBothSides({ base: subject, head: head.subject }, headCases, edits, subjectChanged);
  if (!cases.some(({ base }) => base)) {
    throw new EvaluationError({
      file: suite.prompt,
      message: "Base's prompt cannot be rendered from any case.",
    });
  }
  const judgesOf = (testCase?: CheckedCase) =>
    canonical(testCase?.yardstick.filter(({ type }) => type === "judge"));
  return {
    ...plan,
    base: { suite, revision, subject },
    cases,
    judgeChanged: edits.changed.some(
      (testCase) => judgesOf(testCase) !== judgesOf(edits.baseOf.get(testCase)),
    ),
    edits: [
      ...(suite.name === plan.name ? [] : [`Renames suite ${suite.name} to ${plan.name}.`]),
      ...describeGateEdits(suite.gates, head.suite.gates),
      ...(canonical(suite.checks) === canonical(head.suite.checks)
        ? []
        : [describeCheckEdit(suite, head.suite)]),
      ...describeCaseEdits(edits, subjectChanged),
    ],
  };
}

function describeCheckEdit(base: SuiteConfig, head: SuiteConfig): string {
  const types = ({ checks }: SuiteConfig) => checks.map(({ type }) => type).join(", ") || "none";
  return types(base) === types(head)
    ? `Changes the settings of the suite's checks (${types(head)}).`
    : `Changes the suite's checks from ${types(base)} to ${types(head)}.`;
}

function headOnlyCase(subject: Subject, testCase: CheckedCase): PlannedCase {
  return { testCase, removed: false, head: trialOf(subject, testCase) };
}

/** A mistyped `watch` would leave the suite unaffected for ever. */
async function refuseIdleWatch({ name, watch }: SuiteConfig, revision: Revision): Promise<void> {
  await mapOrReportAll(watch, (pattern) => {
    if (pattern.startsWith("!") || revision.paths.some(matcherOf([pattern]))) return;
    throw new EvaluationError({
      message: `"${pattern}" in the watch list of suite "${name}" matches no file.`,
      help: "Correct or remove it; it is relative to the config.",
    });
  });
}

export function withOverrides(
  suite: SuiteConfig,
  { model, judge }: Pick<RunOptions, "model" | "judge">,
): SuiteConfig {
  return { ...suite, ...(model && { model, ownModel: model }), ...(judge && { judge: [judge] }) };
}

function inTier(plan: SuitePlan, { tier, plumbing }: RunOptions): SuitePlan {
  const sample = tier === "smoke" ? smokeSample(plan.cases.map(({ testCase }) => testCase)) : undefined;
  const cases = sample ? plan.cases.filter(({ testCase }) => sample.has(testCase)) : plan.cases;
  return { ...plan, cases: plumbing ? cases.map(plumbingOnly) : cases };
}

/** Keeps only the checks that a weak local model should pass too: the schema, and that the agent stops. */
function plumbingOnly({ testCase, head }: PlannedCase): PlannedCase {
  const yardstick = testCase.yardstick.flatMap((check) => {
    const { type, max_iterations } = check;
    if (type === "trail" && max_iterations !== undefined) return [{ type, max_iterations }];
    return type === "schema" ? [check] : [];
  });
  return headOnlyCase(head.subject, { ...testCase, yardstick, critical: false });
}
