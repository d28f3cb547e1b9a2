import { blameSuite } from "../blame/blame.ts";
import { promptChangesOf } from "../blame/parts.ts";
import { loadPricing, type Pricing } from "../models/prices.ts";
import type { RunOptions } from "../options.ts";
import type { Selection } from "../plan/select.ts";
import { planSuites, type SuitePlan } from "../plan/suite-plan.ts";
import type { Findings } from "../report-of-run.ts";
import { refuseUnreachableModels } from "./preflight.ts";
import { Session } from "./session.ts";
import { evaluateSuite } from "./suite.ts";
import { reportSuite } from "./suite-report.ts";

/** Plans the selected suites and, once nothing is known to be wrong, hands them to `work`. */
export async function withPlans<T>(
  selection: Selection,
  options: RunOptions,
  work: (session: Session, plans: SuitePlan[]) => Promise<T>,
): Promise<T> {
  const [plans] = await Promise.all([planSuites(selection, options), options.beforeAsking?.()]);
  return Session.during(selection.config, options, async (session) => {
    if (!options.offline) await refuseUnreachableModels(session.caller, plans);
    return work(session, plans);
  });
}

export async function evaluatePlans(
  session: Session,
  plans: SuitePlan[],
  selection: Selection,
  { plumbing }: RunOptions,
): Promise<Findings> {
  const pricing = await gatePricing(selection);
  const evaluated = await Promise.all(
    plans.map((plan) => evaluateSuite(session, plan, { pricing, plumbing })),
  );

  // Blame comes after every verdict, so that what it spends can change none.
  const allowance = Math.max(60, Math.floor(session.asked / 4));
  const reported = evaluated.map((suite) => ({
    suite,
    report: reportSuite(suite, selection.config.accept, pricing),
  }));
  const failing = reported.filter(({ report }) => report.verdict === "fail").length;
  const suites = await Promise.all(
    reported.map(async ({ suite, report }) => ({
      ...report,
      promptChanges: await promptChangesOf(suite.plan),
      ...(report.verdict === "fail" &&
        (await blameSuite(session, suite, selection.config, allowance / failing))),
    })),
  );
  return { suites, spend: session.caller.spend(), warnings: session.warnings };
}

/** Base's prices win, and a PR cannot undercut a list price. */
function gatePricing({ baseConfig, config }: Selection): Promise<Pricing> {
  return baseConfig ? loadPricing(baseConfig.prices, config.prices) : loadPricing(config.prices);
}
