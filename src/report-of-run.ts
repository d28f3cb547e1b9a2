import type { Revisions } from "./git/revision.ts";
import type { RunOptions } from "./options.ts";
import type { Selection } from "./plan/select.ts";
import { EvaluationError } from "./problem.ts";
import { withoutData } from "./report/private.ts";
import type { Report, Verdict } from "./report/types.ts";
import { redactAll, redactorFor } from "./secrets.ts";

export type Findings = Partial<Pick<Report, "suites" | "spend" | "warnings" | "problems">>;

/** As much as the run had established. */
export type Known = { configPath: string; revisions?: Revisions; selection?: Selection };

export const EXIT_CODES: Record<Verdict, number> = { pass: 0, fail: 1, error: 2 };

/** The one place where a verdict is reached, and the last before anything is published. */
export function reportOfRun(
  findings: Findings,
  { configPath, revisions, selection }: Known,
  options: RunOptions,
): Report {
  const { suites = [], spend = { calls: 0, cached: 0, usd: 0 }, warnings = [] } = findings;
  const problems = findings.problems ?? [];
  const verdicts = suites.map(({ verdict }) => verdict);
  const isPrivate = Boolean(selection?.config.private || selection?.baseConfig?.private);
  const report: Report = {
    version: 1,
    verdict:
      problems.length > 0 || verdicts.includes("error")
        ? "error"
        : verdicts.includes("fail")
          ? "fail"
          : "pass",
    run: {
      config: configPath,
      base: revisions?.base?.commit ?? null,
      head: revisions?.head.commit ?? null,
      edited: revisions?.head.edited ?? false,
      tier: options.tier,
      weakenedBy: weakenedBy(options),
      model: options.model ?? null,
      private: isPrivate,
    },
    spend,
    problems,
    warnings: [...(selection?.warnings ?? []), ...warnings],
    suites,
  };
  return redactAll(isPrivate ? withoutData(report) : report, redactorFor(options.env));
}

/** For a failure before there are revisions to run on. */
export function reportOfFailure(error: unknown, configPath: string, options: RunOptions): Report {
  return reportOfRun(findingsOfFailure(error), { configPath }, options);
}

/** A bug of ours is an `error` too, so that it replaces an earlier green result. */
export function findingsOfFailure(error: unknown): Findings {
  if (error instanceof EvaluationError) return { problems: error.problems };
  const message = `prompt-evals stopped unexpectedly: ${error instanceof Error ? error.message : error}`;
  return { problems: [{ message }] };
}

function weakenedBy({ tier, model, judge, suites, plumbing }: RunOptions): string[] {
  const weakenings = { smoke: tier === "smoke", model, judge, suite: suites.length > 0, plumbing };
  return Object.entries(weakenings).flatMap(([name, applies]) => (applies ? [name] : []));
}
