import { sampleVariance } from "simple-statistics";
import { type Answers, estimate, wasAskedAgain } from "./draws.ts";
import { chanceOfDrop, exceeds, SIGNIFICANT, total } from "./statistics.ts";
import type { Finding, Sides, Status } from "./types.ts";

/** One case in one measure. A suite's weights add up to 1. */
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

export function dropOf({ base, head }: Sides<number>): number {
  return base - head;
}

/** Whether the suite's drop is past the limit, given each case's. */
export function isPastLimit({ samples, limit }: Measure, dropIn: (sample: Sample) => number): boolean {
  return exceeds(
    total(samples, (sample) => sample.weight * dropIn(sample)),
    limit,
  );
}

export function estimatedDrop(sample: Sample): number {
  return dropOf(estimate(sample));
}

export function statusOf(measure: Measure): Pick<Finding, "status" | "p"> {
  if (!isPastLimit(measure, estimatedDrop)) return { status: "pass", p: null };
  // A base with no fresh answers may use its first ones only once no case is singled out by them.
  const noneSingledOut = measure.samples.every(wasAskedAgain);
  const p = chanceOfDrop(
    measure.samples.filter(wasAskedAgain).map(({ weight, first, fresh }) => ({
      weight,
      base: fresh.base.length === 0 && noneSingledOut ? [first.base] : fresh.base,
      head: fresh.head,
    })),
  );
  return { status: p < SIGNIFICANT ? "fail" : "warn", p };
}

export function findingOf(measure: Measure): Finding {
  const { samples } = measure;
  const { status, p } = statusOf(measure);
  const [base, head] = [meanOf(samples, "base"), meanOf(samples, "head")];
  const interval = intervalOf(samples, head - base, status);
  return { status, p, cases: samples.map(estimate), base, head, interval };
}

function meanOf(samples: Sample[], side: keyof Sides<number>): number {
  return total(samples, (sample) => sample.weight * estimate(sample)[side]);
}

function intervalOf(samples: Sample[], change: number, status: Status): [number, number] {
  const margin = (varianceIn: (sample: Sample) => number) =>
    Z_95 * Math.sqrt(total(samples, (sample) => sample.weight ** 2 * varianceIn(sample)));
  const measured = margin(measuredVariance);
  const whole = Math.hypot(measured, samples.every(wasAskedAgain) ? 0 : margin(unmeasuredVariance));
  // The upper end follows the test: it ruled out "no change" on fresh answers alone, or could not.
  const upper = {
    pass: change + whole,
    warn: Math.max(0, change + whole),
    fail: Math.min(0, change + measured),
  }[status];
  return [Math.max(-1, change - whole), Math.min(1, upper)];
}

/** The variance of a case's estimated change, from how its answers scatter on each side. */
function measuredVariance({ first, fresh }: Sample): number {
  const of = (side: keyof Sides<number>) =>
    fresh[side].length > 0 ? sampleVariance([first[side], ...fresh[side]]) / fresh[side].length : 0;
  // A base that was never asked again is taken to be as noisy as head.
  return of("head") + (fresh.base.length > 0 ? of("base") : of("head") * fresh.head.length);
}

/**
 * A first difference that fresh answers did not repeat counts as noise. It also stands for the cases that
 * agreed by luck, and so were not asked again.
 */
function unmeasuredVariance(sample: Sample): number {
  return (dropOf(sample.first) - (wasAskedAgain(sample) ? estimatedDrop(sample) : 0)) ** 2;
}
