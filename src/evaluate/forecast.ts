import { modelsUsedBy, paidCallsOf } from "../checks/describe.ts";
import { digest } from "../json.ts";
import { estimateTokens } from "../models/estimate.ts";
import type { Pricing } from "../models/prices.ts";
import type { Usage } from "../models/types.ts";
import type { Trial } from "../plan/trials.ts";
import { identityOf, questionOf, type Session } from "./session.ts";

export interface Forecast {
  /** Answers that would have to be asked for. */
  calls: number;
  cached: number;
  /** At most: equal answers are graded once, and a schema failure not at all. */
  gradingCalls: number;
  /** Null where a model has no price, or a command decides what is called. */
  usd: number | null;
}

/** Stands in for an answer's length until the cache holds some. */
const TYPICAL_OUTPUT_TOKENS = 200;
const JUDGE_TOKENS = { input: 400, output: 100 };

/** What these answers would cost, with no call. `seen` carries identical requests over from other forecasts. */
export function forecast(
  session: Session,
  asks: Iterable<{ trial: Trial; sample: string }>,
  pricing: Pricing,
  seen = new Set<string>(),
): Forecast {
  const missing: { trial: Trial; model?: string; input: number; cap: number }[] = [];
  const known = { answers: 0, outputTokens: 0 };
  for (const { trial, sample } of asks) {
    const question = questionOf(trial);
    const key = digest([identityOf(question), sample]);
    if (seen.has(key)) continue;
    seen.add(key);
    const stored = session.peek(trial, sample);
    if (stored) {
      known.answers++;
      known.outputTokens += stored.usage?.[0]?.output ?? TYPICAL_OUTPUT_TOKENS;
    } else if ("request" in question) {
      const { model, params } = question.request;
      const cap = Number(params.max_tokens ?? params.max_completion_tokens ?? Infinity);
      missing.push({ trial, model, input: estimateTokens(question.request), cap });
    } else missing.push({ trial, input: 0, cap: 0 });
  }

  const typicalOutput = known.answers > 0 ? known.outputTokens / known.answers : TYPICAL_OUTPUT_TOKENS;
  const usages = missing.flatMap(({ trial, model = "", input, cap }): Usage[] => {
    const output = Math.ceil(Math.min(cap, typicalOutput));
    const graders = trial.testCase.yardstick.flatMap((check) => {
      const tokens = check.type === "judge" ? JUDGE_TOKENS : { input: 0, output: 0 };
      return modelsUsedBy([check])
        .slice(0, 1)
        .map((grader) => ({ model: grader, input: tokens.input + output, output: tokens.output }));
    });
    return [{ model, input, output }, ...graders];
  });
  return {
    calls: missing.length,
    cached: known.answers,
    gradingCalls: missing.reduce((sum, { trial }) => sum + paidCallsOf(trial.testCase.yardstick), 0),
    usd: pricing.listPrice(usages),
  };
}

export function describeForecast({ calls, cached, gradingCalls, usd }: Forecast): string {
  const grading = gradingCalls > 0 ? `, and up to ${gradingCalls} to grade them` : "";
  const spend = usd === null ? "spend unknown" : `about $${usd.toFixed(usd > 0 && usd < 0.1 ? 4 : 2)}`;
  return `${calls} ${calls === 1 ? "call" : "calls"}${grading} · ${cached} cached · ${spend}`;
}
