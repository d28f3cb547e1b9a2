import { error, warning } from "@actions/core";
import { describeProblem, type Problem } from "../problem.ts";
import { behindFailedGate, urgencyIn } from "../report/cases.ts";
import { plainText } from "../report/escape.ts";
import type { Blame, CaseReport, Report, SuiteReport } from "../report/types.ts";
import { redactorFor } from "../secrets.ts";

/** GitHub shows ten errors and ten warnings of a step. One error is the headline. */
const MOST_OF_A_LEVEL = 9;
const LONGEST_MESSAGE = 1000;

export function annotateProblem(level: "error" | "warning", { file, line, ...what }: Problem): void {
  const message = plainText(redactorFor(process.env)(describeProblem(what))).slice(0, LONGEST_MESSAGE);
  ({ error, warning })[level](message, { title: "prompt-evals", file, startLine: line });
}

/** Awaits a step that the verdict does not depend on. */
export async function onlyWarn<T>(what: string, step: () => Promise<T>): Promise<T | undefined> {
  try {
    return await step();
  } catch (cause) {
    annotateProblem("warning", { message: `${what}: ${cause instanceof Error ? cause.message : cause}` });
    return undefined;
  }
}

/** Marks the lines to look at, the most useful first. */
export function annotateReport({ problems, warnings, suites }: Report): void {
  const failed = suites.filter((suite) => suite.verdict === "fail");
  const passed = suites.filter((suite) => suite.verdict === "pass");
  const errors = [
    problems,
    suites.flatMap((suite) => suite.problems),
    failed.flatMap((suite) => suite.blame.map((blame) => blamedLine(suite, blame))),
    failed.flatMap(caseLines),
  ].flat();
  const lesser = [warnings, passed.flatMap(caseLines)].flat();
  for (const problem of errors.slice(0, MOST_OF_A_LEVEL)) annotateProblem("error", problem);
  for (const problem of lesser.slice(0, MOST_OF_A_LEVEL)) annotateProblem("warning", problem);
}

function blamedLine(suite: SuiteReport, { file, line, cases, tried, setting, harms }: Blame): Problem {
  const part = `${setting ?? "this change"}${harms === "each" ? " and the other marked ones" : ""}`;
  const evidence = `undoing ${part} repairs ${cases.length} of the ${tried} broken cases tried`;
  return { file, line, message: `Likely cause in ${suite.name}: ${evidence}.` };
}

function isBroken({ change }: CaseReport): boolean {
  return change === "broken";
}

function caseLines(suite: SuiteReport): Problem[] {
  const [isBehindGate, urgencyOf] = [behindFailedGate(suite), urgencyIn(suite)];
  const cases = suite.cases.filter((item) => !item.removed && (isBroken(item) || isBehindGate(item)));
  return cases
    .sort((a, b) => urgencyOf(a) - urgencyOf(b))
    .slice(0, MOST_OF_A_LEVEL)
    .map((item) => {
      const reason = item.head?.checks.find(({ pass }) => !pass)?.reason;
      const what = `Case ${item.id} of ${suite.name} ${isBroken(item) ? "broke" : "counts against a gate"}`;
      return { file: item.file, line: item.line, message: reason ? `${what}: ${reason}` : `${what}.` };
    });
}
