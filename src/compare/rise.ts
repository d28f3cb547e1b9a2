import { median } from "simple-statistics";
import { type AskedCase, askedOnce, askUpTo, estimate, MOST_DRAWS } from "./draws.ts";
import { chanceOfDrop, exceeds, SIGNIFICANT, total } from "./statistics.ts";
import type { AskAgain, Sides, Status } from "./types.ts";

export interface Rise extends Sides<number> {
  /** `warn` is past the limit but not confirmed. */
  status: Status;
}

const MOST_COST_SUSPECTS = 20;
const COST_DRAWS = [2, 4, MOST_DRAWS];
const LATENCY_PAIRS = [20, 40];

/** Compares the mean cost per case. One answer that happens to run long never blocks. */
export async function compareCost(
  first: Sides<number>[],
  limitPercent: number,
  askAgain: AskAgain<number>,
): Promise<Rise> {
  const cases = first.map(askedOnce);
  const means = meanCosts(cases);
  if (!isPastLimit(means, limitPercent)) return { status: "pass", ...means };
  const againstLimit = first.map(({ base, head }) => ({ base: [allowed(base, limitPercent)], head: [head] }));
  if (isRealRise(againstLimit)) return { status: "fail", ...means };
  return confirmCost(cases, limitPercent, askAgain);
}

async function confirmCost(
  cases: AskedCase<number>[],
  limitPercent: number,
  askAgain: AskAgain<number>,
): Promise<Rise> {
  const moveOf = ({ first }: AskedCase<number>) => Math.abs(first.head - first.base);
  const suspects = cases
    .filter((asked) => moveOf(asked) > 0)
    .sort((a, b) => moveOf(b) - moveOf(a))
    .slice(0, MOST_COST_SUSPECTS);
  for (const draws of COST_DRAWS) {
    await askUpTo(draws, suspects, askAgain);
    const means = meanCosts(cases);
    if (!isPastLimit(means, limitPercent)) return { status: "pass", ...means };
    const head = means.head - Math.max(...suspects.map(pullOfDearestAnswer)) / cases.length;
    if (isPastLimit({ ...means, head }, limitPercent) && isRealRise(suspects.map(({ fresh }) => fresh))) {
      return { status: "fail", ...means };
    }
  }
  return { status: "warn", ...meanCosts(cases) };
}

function meanCosts(cases: AskedCase<number>[]): Sides<number> {
  const estimates = cases.map(estimate);
  const of = (side: keyof Sides<number>) => total(estimates, (cost) => cost[side]) / (cases.length || 1);
  return { base: of("base"), head: of("head") };
}

/** How much lower a case's mean cost on head would be without its dearest fresh answer. */
function pullOfDearestAnswer(asked: AskedCase<number>): number {
  const { head } = asked.fresh;
  return (Math.max(...head) - estimate(asked).head) / (head.length - 1);
}

/**
 * Compares median latencies of pairs asked now: a cached timing tells of another day's load. Without any
 * fresh timing of base there is nothing to compare, which is a `warn` whose figures are NaN.
 */
export async function compareLatency(
  caseCount: number,
  limitPercent: number,
  askAgain: AskAgain<number>,
): Promise<Rise> {
  const pairs: Sides<number>[] = [];
  let medians = { base: Number.NaN, head: Number.NaN };
  let asked = 0;
  for (const wanted of caseCount > 0 ? LATENCY_PAIRS : []) {
    const timings = Array.from({ length: wanted - asked }, (_, more) =>
      timePair(asked + more, caseCount, askAgain),
    );
    asked = wanted;
    for (const { base, head } of await Promise.all(timings))
      if (base !== undefined) pairs.push({ base, head });
    if (pairs.length === 0) break;
    medians = { base: median(pairs.map(({ base }) => base)), head: median(pairs.map(({ head }) => head)) };
    if (!isPastLimit(medians, limitPercent)) return { status: "pass", ...medians };
    // Only which side was slower counts, so one stalled call weighs no more than any other.
    const signs = pairs.map(({ base, head }) => ({ base: [0], head: [Math.sign(head - base)] }));
    if (isRealRise(signs)) return { status: "fail", ...medians };
  }
  return { status: "warn", ...medians };
}

/** Each batch of pairs is spread evenly over the suite; a small suite is gone through several times. */
function timePair(pair: number, caseCount: number, askAgain: AskAgain<number>) {
  const spread = Math.min(caseCount, Math.min(...LATENCY_PAIRS));
  return askAgain(Math.floor(((pair % spread) * caseCount) / spread), Math.floor(pair / spread) + 1);
}

function allowed(base: number, limitPercent: number): number {
  return base * (1 + limitPercent / 100);
}

function isPastLimit({ base, head }: Sides<number>, limitPercent: number): boolean {
  // As a ratio, so that the allowance for rounding suits millionths of a dollar as well as tokens.
  return exceeds(head / base, allowed(1, limitPercent));
}

function isRealRise(cases: Sides<number[]>[]): boolean {
  return chanceOfDrop(cases.map(({ base, head }) => ({ weight: 1, base: head, head: base }))) < SIGNIFICANT;
}
