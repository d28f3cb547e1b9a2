import { describeForecast, type Forecast, forecast } from "../evaluate/forecast.ts";
import { firstSamples, Session } from "../evaluate/session.ts";
import { loadPricing } from "../models/prices.ts";
import { selectSuites } from "../plan/select.ts";
import { planSuites, type SuitePlan } from "../plan/suite-plan.ts";
import { canRender } from "../plan/trials.ts";
import { describeProblem } from "../problem.ts";
import { optionsFrom, type RunFlags } from "./flags.ts";
import { say } from "./output.ts";
import { revisionsFrom } from "./revisions.ts";

export async function plan(flags: RunFlags): Promise<number> {
  const options = optionsFrom(flags);
  const selection = await selectSuites(await revisionsFrom(flags), options);
  for (const warning of selection.warnings) say(`Warning: ${describeProblem(warning)}`);
  if (selection.suites.length === 0) {
    say("No suite is affected, so nothing would run.");
    return 0;
  }

  const plans = await planSuites(selection, options);
  const pricing = await loadPricing(selection.config.prices);
  const seen = new Set<string>();
  const forecasts = await Session.during(selection.config, options, async (session) =>
    plans.map((suite) => {
      const expected = forecast(session, firstAsks(suite), pricing, seen);
      say(`${suite.name}: ${suite.reasons.join(", ")}`);
      say(
        `  ${suite.cases.length} cases on ${suite.base ? "base and head" : "head only"} · ${describeForecast(expected)}`,
      );
      for (const line of [...suite.edits, ...suite.baseProblems.map(describeProblem)]) say(`  ${line}`);
      return expected;
    }),
  );
  say(`\nIn all (${options.tier} tier): ${describeForecast(forecasts.reduce(addForecasts))}`);
  say("Cases whose results differ are asked again, which adds calls.");
  return 0;
}

function* firstAsks({ cases, repeats }: SuitePlan) {
  for (const { base, head, baseAsWritten, removed } of cases) {
    const trials = [base, removed && !canRender(head.subject, head.vars) ? undefined : head, baseAsWritten];
    for (const trial of trials)
      if (trial) for (const sample of firstSamples(repeats)) yield { trial, sample };
  }
}

function addForecasts(a: Forecast, b: Forecast): Forecast {
  return {
    calls: a.calls + b.calls,
    cached: a.cached + b.cached,
    gradingCalls: a.gradingCalls + b.gradingCalls,
    usd: a.usd === null || b.usd === null ? null : a.usd + b.usd,
  };
}
