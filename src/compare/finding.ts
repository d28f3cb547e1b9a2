import { sampleVariance } from "simple-statistics";
import { type Answers, estimate, wasAskedAgain } from "./draws.ts";
import { chanceAbove, chanceOfDrop, exceeds, SIGNIFICANT, total } from "./statistics.ts";
import type { Finding, Sides, Status } from "./types.ts";

/** One case in one measure. */
export interface Sample extends Answers<number> {
  weight: number;
}

/** What is known so far about the pass rate, or about the score. */
export interface Measure {
  samples: Sample[];
  /** 0..1; infinite where the gate is off. */
  limit: number;
}

const Z_95 = 1.959964;

/** A suite that weighs nothing has means of 0. */
function weightOf(samples: Sample[]): number {
  return total(samples, ({ weight }) => weight) || 1;
}

function suiteMean(samples: Sample[], valueIn: (sample: Sample) => number): number {
  return total(samples, (sample) => sample.weight * valueIn(sample)) / weightOf(samples);
}

/** Whether the suite's drop is past the limit, given each case's. */
export function isPastLimit({ samples, limit }: Measure, dropIn: (sample: Sample) => number): boolean {
  return exceeds(suiteMean(samples, dropIn), limit);
}

export function firstDrop({ first }: Sample): number {
  return first.base - first.head;
}

export function estimatedDrop(sample: Sample): number {
  const { base, head } = estimate(sample);
  return base - head;
}

export function statusOf(measure: Measure): Pick<Finding, "status" | "p"> {
  if (!isPastLimit(measure, estimatedDrop)) return { status: "pass", p: null };
  const p = Math.min(chanceOfFreshDrop(measure.samples), chanceOfNetDrop(measure.samples));
  return { status: p < SIGNIFICANT ? "fail" : "warn", p };
}

function chanceOfFreshDrop(samples: Sample[]): number {
  // A base with no fresh answers may use its first ones only once no case is singled out by them.
  const noneSingledOut = samples.every(wasAskedAgain);
  return chanceOfDrop(
    samples.filter(wasAskedAgain).map(({ weight, first, fresh }) => ({
      weight,
      base: fresh.base.length === 0 && noneSingledOut ? [first.base] : fresh.base,
      head: fresh.head,
    })),
  );
}

/**
 * A permutation test takes fixed cases for noise, and so misses ten broken beside seven fixed. This one asks
 * two things: that cases move again the way they first did, and that what they lose on balance is beyond
 * their own scatter.
 */
function chanceOfNetDrop(samples: Sample[]): number {
  const asked = samples.filter(wasAskedAgain);
  const drop = suiteMean(asked, estimatedDrop);
  if (drop <= 0) return 1;
  const asFirstSeen = asked
    .filter((sample) => firstDrop(sample) !== 0)
    .map(({ weight, first, fresh: { base, head } }) =>
      first.base > first.head ? { weight, base, head } : { weight, base: head, head: base },
    );
  return Math.max(chanceOfDrop(asFirstSeen), chanceAbove(drop / standardError(asked, measuredVariance)));
}

function standardError(samples: Sample[], varianceIn: (sample: Sample) => number): number {
  return Math.sqrt(total(samples, (sample) => sample.weight ** 2 * varianceIn(sample))) / weightOf(samples);
}

export function findingOf(measure: Measure): Finding {
  const { samples } = measure;
  const { status, p } = statusOf(measure);
  const base = suiteMean(samples, (sample) => estimate(sample).base);
  const head = suiteMean(samples, (sample) => estimate(sample).head);
  const interval = intervalOf(samples, head - base, status);
  return { status, p, cases: samples.map(estimate), base, head, interval };
}

function intervalOf(samples: Sample[], change: number, status: Status): [number, number] {
  const measured = Z_95 * standardError(samples, measuredVariance);
  let [lower, upper] = [change - measured, change + measured];
  // Only the first answers speak for the cases that were not asked again, so their interval is taken in.
  if (!samples.every(wasAskedAgain)) {
    const firstChange = -suiteMean(samples, firstDrop);
    const firstMargin = Math.hypot(measured, Z_95 * standardError(samples, firstVariance));
    lower = Math.min(lower, firstChange - firstMargin);
    if (status !== "fail") upper = Math.max(upper, firstChange + firstMargin);
  }
  // The test has the last word on whether "no change" is ruled out.
  if (status === "fail") upper = Math.min(upper, 0);
  if (status === "warn") upper = Math.max(upper, 0);
  return [Math.max(-1, lower), Math.min(1, upper)];
}

/** The variance of a case's estimated change, from how its answers scatter on each side. */
function measuredVariance({ first, fresh }: Sample): number {
  const of = (side: keyof Sides<number>) =>
    fresh[side].length > 0 ? sampleVariance([first[side], ...fresh[side]]) / fresh[side].length : 0;
  // A base that was never asked again is taken to be as noisy as head.
  return of("head") + (fresh.base.length > 0 ? of("base") : of("head") * fresh.head.length);
}

/** A first difference counts as noise, as far as fresh answers have not repeated it. */
function firstVariance(sample: Sample): number {
  return (firstDrop(sample) - (wasAskedAgain(sample) ? estimatedDrop(sample) : 0)) ** 2;
}
