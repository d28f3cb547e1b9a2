import { blameSuite } from "../blame/blame.ts";
import { promptChangesOf } from "../blame/parts.ts";
import type { Config } from "../config/types.ts";
import type { HistoryStore } from "../history/format.ts";
import { pastOf, recordTonight, withTonight } from "../history/nightly.ts";
import { loadPricing, type Pricing } from "../models/prices.ts";
import type { RunOptions } from "../options.ts";
import type { Selection } from "../plan/select.ts";
import { planSuites, type SuitePlan } from "../plan/suite-plan.ts";
import { EvaluationError, type Problem, problemsOf } from "../problem.ts";
import type { SuiteReport } from "../report/types.ts";
import type { Findings } from "../report-of-run.ts";
import { keepHeapSmall } from "./heap.ts";
import { refuseUnreachableModels } from "./preflight.ts";
import { Session } from "./session.ts";
import { type EvaluatedSuite, evaluateSuite } from "./suite.ts";
import { reportSuite } from "./suite-report.ts";

/** Plans the selected suites and, once nothing is known to be wrong, hands them to `work`. */
export async function withPlans<T>(
  selection: Selection,
  options: RunOptions,
  work: (session: Session, plans: SuitePlan[]) => Promise<T>,
): Promise<T> {
  const [plans] = await Promise.all([planSuites(selection, options), options.beforeAsking?.()]);
  keepHeapSmall();
  return Session.during(selection.config, options, async (session) => {
    if (!options.offline) await refuseUnreachableModels(session.caller, plans);
    return work(session, plans);
  });
}

export async function evaluatePlans(
  session: Session,
  plans: SuitePlan[],
  selection: Selection,
  options: RunOptions,
): Promise<Findings> {
  const { config } = selection;
  const [pricing, history] = await Promise.all([gatePricing(selection), readHistory(selection, options)]);
  const reported = await Promise.all(
    plans.map(async (plan): Promise<Reported> => {
      const past = history && pastOf(plan, history, config.accept);
      const suite = await evaluateSuite(session, plan, { pricing, plumbing: options.plumbing, past });
      return { suite, report: reportSuite(suite, config.accept, pricing) };
    }),
  );
  // These come after every verdict, so that what they spend can change none.
  await addBlame(session, reported, config);
  const problems = options.history
    ? await addToHistory(session, reported, config, options.history).then(() => [], problemsOf)
    : [];
  return {
    suites: reported.map(({ report }) => report),
    problems,
    spend: session.caller.spend(),
    warnings: [...reported.flatMap(faultsOfBase), ...session.warnings],
  };
}

interface Reported {
  suite: EvaluatedSuite;
  report: SuiteReport;
}

function faultsOfBase({ suite: { plan } }: Reported): Problem[] {
  return plan.baseProblems.map((problem) => ({
    ...problem,
    message: `Base of ${plan.name} cannot run: ${problem.message}`,
  }));
}

async function addBlame(session: Session, reported: Reported[], config: Config): Promise<void> {
  const failing = reported.filter(({ report }) => report.verdict === "fail").length;
  const allowance = Math.max(60, session.asked / 4) / failing;
  await Promise.all(
    reported.map(async ({ suite, report }) => {
      report.promptChanges = await promptChangesOf(suite.plan);
      if (report.verdict === "fail")
        Object.assign(report, await blameSuite(session, suite, config, allowance));
    }),
  );
}

function readHistory({ revisions }: Selection, { history, tier, model, judge, plumbing }: RunOptions) {
  if (history && (revisions.base || tier !== "full" || model || judge || plumbing)) {
    throw new EvaluationError({
      message: "Only a scheduled run, with the suites' own models and the full tier, may use the history.",
    });
  }
  return history?.read();
}

async function addToHistory(
  session: Session,
  reported: Reported[],
  config: Config,
  store: HistoryStore,
): Promise<void> {
  const finished = reported.filter(({ report }) => report.verdict !== "error");
  const tonights = await Promise.all(
    finished.map(({ suite, report }) => recordTonight(session, suite, report, !config.private)),
  );
  if (tonights.length === 0) return;
  await store.update((history) => {
    const updated = withTonight(
      history,
      tonights,
      config.suites.map(({ name }) => name),
    );
    for (const { report } of finished)
      report.trend = updated.suites.find(({ name }) => name === report.name)?.trend;
    return updated;
  });
}

/** Base's prices win, and a PR cannot undercut a list price. */
function gatePricing({ baseConfig, config }: Selection): Promise<Pricing> {
  return baseConfig ? loadPricing(baseConfig.prices, config.prices) : loadPricing(config.prices);
}
