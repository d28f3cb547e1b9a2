import { estimate, wasAskedAgain } from "./draws.ts";
import { estimatedDrop, firstDrop, isPastLimit, type Measure, type Sample, statusOf } from "./finding.ts";
import { chanceOfDrop, exceeds, total } from "./statistics.ts";

/** Half of what an average case is worth. */
const LARGE_MOVE = 0.5;
/** First answers that chance would give more often than this do not earn a run of the whole suite. */
const PROMISING = 0.25;
/** So small that stopping on it adds nothing to the false alarms. */
const BEYOND_DOUBT = 1e-6;

/** Whether any side has given a case two different results. */
export function isNoisy({ samples }: Measure): boolean {
  return samples.some(
    ({ first, fresh }) =>
      fresh.base.some((value) => value !== first.base) || fresh.head.some((value) => value !== first.head),
  );
}

/** For each case, whether the first look asks it again. */
export function suspectsOf(measure: Measure): boolean[] {
  const { samples } = measure;
  // Nearly every graded score moves a little, so small moves count only once they add up to the limit.
  const smallest = isPastLimit(measure, firstDrop)
    ? 0
    : (LARGE_MOVE * total(samples, ({ weight }) => weight)) / samples.length;
  const hasMoved = (sample: Sample) => {
    const move = sample.weight * Math.abs(firstDrop(sample));
    return move > 0 && !exceeds(smallest, move);
  };
  const couldBlock = isPastLimit(measure, (sample) =>
    hasMoved(sample) ? Math.max(0, firstDrop(sample)) : 0,
  );
  return samples.map((sample) => couldBlock && hasMoved(sample));
}

/** Whether to ask the suspects once more. */
export function mayHaveBrokenCases(measure: Measure): boolean {
  if (!isNoisy(measure)) return statusOf(measure).status === "warn";
  // Lucky gains elsewhere can hide broken cases from the total, but not make them stop failing.
  return isPastLimit(measure, estimatedDrop) || isPastLimit(measure, lastingDrop);
}

/** Whether further answers would only cost money. */
export function isPlainlyBroken(measure: Measure): boolean {
  return (statusOf({ ...measure, limit: 2 * measure.limit }).p ?? 1) < BEYOND_DOUBT;
}

/** Whether to ask the whole suite again, after `rounds` such rounds. */
export function mayHaveThinDrop(measure: Measure, rounds: number): boolean {
  if (rounds === 0) return isPastLimit(measure, firstDrop) && chanceOfFirstDrop(measure) <= PROMISING;
  // One round is too noisy to give up on at the limit itself.
  return isPastLimit({ ...measure, limit: rounds === 1 ? measure.limit / 2 : measure.limit }, estimatedDrop);
}

function chanceOfFirstDrop({ samples }: Measure): number {
  return chanceOfDrop(
    samples.map(({ weight, first }) => ({ weight, base: [first.base], head: [first.head] })),
  );
}

/** The part of a case's drop that every draw has shown. */
function lastingDrop(sample: Sample): number {
  if (!wasAskedAgain(sample)) return 0;
  const { base } = estimate(sample);
  const drops = sample.fresh.head.map((head, draw) => (sample.fresh.base[draw] ?? base) - head);
  return Math.max(0, Math.min(firstDrop(sample), ...drops));
}
