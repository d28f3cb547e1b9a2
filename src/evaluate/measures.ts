import type { Pricing } from "../models/prices.ts";
import type { Answer } from "../models/types.ts";
import type { Summary } from "../report/types.ts";
import type { Look } from "./record.ts";

/** One side of one case, with the best estimate of how it does. */
export interface Measured {
  look: Look;
  weight: number;
  passRate: number;
  score: number;
}

export function tokensOf({ usage }: Answer): number | null {
  return usage?.reduce((sum, { input, output }) => sum + input + output, 0) ?? null;
}

export function listPriceOf({ usage }: Answer, pricing: Pricing): number | null {
  return usage && pricing.listPrice(usage);
}

/** Null where there are no values, or any is unknown. */
export function meanOf(values: (number | null)[]): number | null {
  let sum = 0;
  for (const value of values) {
    if (value === null) return null;
    sum += value;
  }
  return values.length > 0 ? sum / values.length : null;
}

export function summarise(cases: Measured[], pricing: Pricing): Summary {
  const answers = cases.flatMap(({ look }) => look.attempts.map(({ answer }) => answer));
  const counted = answers.filter(({ usage }) => usage);
  const latencies = answers.flatMap(({ latencyMs }) => latencyMs ?? []).sort((a, b) => a - b);
  const percentile = (share: number) => latencies[Math.ceil(share * latencies.length) - 1] ?? null;
  const totalWeight = cases.reduce((sum, { weight }) => sum + weight, 0);
  const totalScore = cases.reduce((sum, { weight, score }) => sum + weight * score, 0);
  return {
    passRate: meanOf(cases.map(({ passRate }) => passRate)),
    score: totalWeight > 0 ? totalScore / totalWeight : null,
    costPerCase: meanOf(counted.map((answer) => listPriceOf(answer, pricing))),
    tokensPerCase: meanOf(counted.map(tokensOf)),
    p50LatencyMs: percentile(0.5),
    p95LatencyMs: percentile(0.95),
  };
}
