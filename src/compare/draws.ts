import { mean } from "simple-statistics";
import type { AskAgain, Sides } from "./types.ts";

/** The most that one case is asked again. Six against six is the fewest that can confirm a lone case. */
export const MOST_DRAWS = 6;

/** The first answers choose which cases to ask again, so only the fresh ones may confirm anything. */
export interface Answers<T> {
  first: Sides<T>;
  fresh: Sides<T[]>;
}

export interface AskedCase<T> extends Answers<T> {
  index: number;
}

export function askedOnce<T>(first: Sides<T>, index: number): AskedCase<T> {
  return { index, first, fresh: { base: [], head: [] } };
}

export function wasAskedAgain({ fresh }: Answers<unknown>): boolean {
  return fresh.head.length > 0;
}

/** Brings each case up to `draws` fresh answers, all at once. They are kept in order of draw, not of arrival. */
export async function askUpTo<T>(draws: number, cases: AskedCase<T>[], askAgain: AskAgain<T>): Promise<void> {
  const wanted = cases.flatMap(({ index, fresh }) =>
    Array.from({ length: draws - fresh.head.length }, async (_, more) => ({
      fresh,
      ...(await askAgain(index, fresh.head.length + more + 1)),
    })),
  );
  for (const { fresh, base, head } of await Promise.all(wanted)) {
    if (base !== undefined) fresh.base.push(base);
    fresh.head.push(head);
  }
}

/** The mean of a side's fresh answers, or its first answer where it has none. */
export function estimate({ first, fresh }: Answers<number>): Sides<number> {
  // Averaging the departures from the first answer leaves no rounding error when there are none.
  const of = (side: keyof Sides<number>) =>
    first[side] + (fresh[side].length > 0 ? mean(fresh[side].map((value) => value - first[side])) : 0);
  return { base: of("base"), head: of("head") };
}
