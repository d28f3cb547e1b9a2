import { errorFunction, mean, variance } from "simple-statistics";
import type { Sides } from "./types.ts";

/** Low, because a required check looks at several measures, more than once, on every PR. */
export const SIGNIFICANT = 0.004;

/** One case's answers on each side. */
export interface Stratum extends Sides<number[]> {
  weight: number;
}

/** Past this many cases whose answers vary, the normal approximation is as good and far quicker. */
const MOST_EXACT_CASES = 24;
/** Steps across the widest case. With up to six answers a side, pass and fail land exactly on a step. */
const GRID_STEPS = 60;

export function total<T>(items: T[], valueIn: (item: T) => number): number {
  return items.reduce((sum, item) => sum + valueIn(item), 0);
}

/** Strictly greater, whatever rounding did: 0.8 − 0.78 does not exceed 0.02. */
export function exceeds(value: number, limit: number): boolean {
  return value - limit > 1e-9 * Math.max(1, Math.abs(limit));
}

/** The upper tail of the standard normal distribution. */
export function chanceAbove(z: number): number {
  return (1 - errorFunction(z / Math.SQRT2)) / 2;
}

/**
 * The chance that head's weighted mean falls this far below base's if, within each case, it is luck which
 * side an answer came from. On passes this is Fisher's exact test stratified by case.
 */
export function chanceOfDrop(strata: Stratum[]): number {
  const varying = strata
    .filter(({ base, head }) => base.length > 0 && head.length > 0)
    .map(pool)
    .filter(({ spread }) => spread > 0);
  return varying.length > MOST_EXACT_CASES ? normalTail(varying) : exactTail(varying);
}

/** A case's answers, head's first, scaled so that the drop is a constant minus the sum of head's. */
interface Pool {
  values: number[];
  heads: number;
  spread: number;
}

function pool({ weight, base, head }: Stratum): Pool {
  const answers = [...head, ...base];
  const lowest = Math.min(...answers);
  const scale = weight * (1 / base.length + 1 / head.length);
  const values = answers.map((answer) => (answer - lowest) * scale);
  return { values, heads: head.length, spread: Math.max(...values) };
}

function sumOfHead({ values, heads }: Pool): number {
  return total(values.slice(0, heads), (value) => value);
}

function normalTail(pools: Pool[]): number {
  const shortfall = total(pools, (pool) => pool.heads * mean(pool.values) - sumOfHead(pool));
  const scatter = total(
    pools,
    ({ values, heads }) => (variance(values) * heads * (values.length - heads)) / (values.length - 1),
  );
  const continuity = pools.reduce((least, { spread }) => Math.min(least, spread), Infinity) / 2;
  return chanceAbove((shortfall - continuity) / Math.sqrt(scatter));
}

/** Rounding to a grid treats both sides alike, so the test stays exact, and sums can be counted. */
function exactTail(pools: Pool[]): number {
  const step = Math.max(...pools.map(({ spread }) => spread)) / GRID_STEPS;
  const rounded = pools.map((pool) => ({
    ...pool,
    values: pool.values.map((value) => Math.round(value / step)),
  }));
  // Values are not negative, so a sum that passes the observed one need not be followed.
  let chances = new Float64Array(total(rounded, sumOfHead) + 1);
  chances[0] = 1;
  for (const pool of rounded) chances = convolve(chances, chancesOfSums(pool));
  return Math.min(
    1,
    chances.reduce((sum, chance) => sum + chance),
  );
}

/** Sum → the chance that head, dealt its answers at random, gets it. */
function chancesOfSums({ values, heads }: Pool): Map<number, number> {
  // ways[count] is sum → the ways to reach it with that many of the values seen so far.
  const ways = Array.from({ length: heads + 1 }, () => new Map<number, number>());
  ways[0]?.set(0, 1);
  for (const value of values) {
    ways.reduceRight((longer, shorter) => {
      for (const [sum, count] of shorter) longer.set(sum + value, (longer.get(sum + value) ?? 0) + count);
      return shorter;
    });
  }
  const sums = [...(ways[heads] ?? [])];
  const deals = total(sums, ([, count]) => count);
  return new Map(sums.map(([sum, count]) => [sum, count / deals]));
}

function convolve(chances: Float64Array, added: Map<number, number>) {
  const result = new Float64Array(chances.length);
  const shifts = [...added].map(([shift, chance]) => ({ shift, chance }));
  for (let sum = 0; sum < chances.length; sum++) {
    const before = chances[sum];
    if (!before) continue;
    for (const { shift, chance } of shifts) {
      if (sum + shift < result.length) result[sum + shift] = (result[sum + shift] ?? 0) + before * chance;
    }
  }
  return result;
}
