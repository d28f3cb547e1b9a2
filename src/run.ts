import type { Revisions } from "./git/revision.ts";
import type { RunOptions } from "./options.ts";
import { type Selection, selectSuites } from "./plan/select.ts";
import type { Report } from "./report/types.ts";
import { type Findings, findingsOfFailure, reportOfRun } from "./report-of-run.ts";

/** revisions → plan → answer → score → compare → gate → report. It never throws: a failure is an `error` report. */
export async function run(
  revisions: Revisions,
  options: RunOptions,
  evaluate: (selection: Selection) => Promise<Findings> = (selection) =>
    evaluateSelection(selection, options),
): Promise<Report> {
  let selection: Selection | undefined;
  let findings: Findings;
  try {
    selection = await selectSuites(revisions, options);
    findings = selection.suites.length > 0 ? await evaluate(selection) : {};
  } catch (error) {
    findings = findingsOfFailure(error);
  }
  return reportOfRun(findings, { configPath: revisions.configPath, revisions, selection }, options);
}

async function evaluateSelection(selection: Selection, options: RunOptions): Promise<Findings> {
  // Loaded only now, because most pull requests affect no suite.
  const { evaluatePlans, withPlans } = await import("./evaluate/selection.ts");
  return withPlans(selection, options, (session, plans) => evaluatePlans(session, plans, selection, options));
}
