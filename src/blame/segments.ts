import { diffArrays } from "diff";
import { distance } from "fastest-levenshtein";

/** A stretch of a file on both sides. Joined, the `base` texts give base's file, and the `head` texts head's. */
export interface Segment {
  base: string;
  head: string;
  /** In the head file; for a deletion, the line that now stands in its place. */
  line: number;
}

type Pair = [base: string, head: string];

const LONG_LINE = 100;
/** Past these, aligning pieces by likeness would be slow; they are paired by position. */
const MOST_ALIGNED = 60;
const MOST_EDITS = 2000;

/** Splits a change as finely as it can be undone: line by line, and a long line sentence by sentence. */
export function segmentsOf(base: string, head: string): Segment[] {
  const lines = (text: string) => text.match(/[^\n]*\n|[^\n]+/g) ?? [];
  const lastLine = Math.max(1, lines(head).length);
  let line = 1;
  return align(lines(base), lines(head))
    .flatMap(([before, after]): Pair[] =>
      before === after ? [[before, after]] : alignSentences(before, after),
    )
    .map(([before, after]) => {
      const segment = { base: before, head: after, line: Math.min(line, lastLine) };
      if (after.endsWith("\n")) line++;
      return segment;
    });
}

/** A long line's sentences, which join to give it back; a short line stays whole. */
export function sentencesOf(line: string, length = line.length): string[] {
  return length > LONG_LINE ? line.split(/(?<=\D[.!?]\s|。)(?=\S)/) : [line];
}

function alignSentences(before: string, after: string): Pair[] {
  const length = Math.max(before.length, after.length);
  return align(sentencesOf(before, length), sentencesOf(after, length));
}

/** Pairs equal pieces first, then similar ones among the rest, then what is left by position. */
function align(base: string[], head: string[]): Pair[] {
  const pairByLikeness = (before: string[], after: string[]) =>
    Math.max(before.length, after.length) > MOST_ALIGNED
      ? zip(before, after)
      : alignBy(before, after, areAlike, zip);
  return alignBy(base, head, (a, b) => a === b, pairByLikeness);
}

function alignBy(
  base: string[],
  head: string[],
  comparator: (a: string, b: string) => boolean,
  pairRest: (base: string[], head: string[]) => Pair[],
): Pair[] {
  const changes = diffArrays(base, head, { comparator, maxEditLength: MOST_EDITS });
  if (!changes) return zip(base, head);
  const groups: Pair[][] = [];
  // Everything before `from` is paired; what lies between `from` and `to` matched nothing.
  const from = { base: 0, head: 0 };
  const to = { base: 0, head: 0 };
  const take = (pair: typeof pairRest) => {
    groups.push(pair(base.slice(from.base, to.base), head.slice(from.head, to.head)));
    Object.assign(from, to);
  };
  for (const { added, removed, count } of changes) {
    const matched = !added && !removed;
    if (matched) take(pairRest);
    if (!added) to.base += count;
    if (!removed) to.head += count;
    if (matched) take(zip);
  }
  take(pairRest);
  return groups.flat();
}

function zip(base: string[], head: string[]): Pair[] {
  return Array.from({ length: Math.max(base.length, head.length) }, (_, index) => [
    base[index] ?? "",
    head[index] ?? "",
  ]);
}

function areAlike(a: string, b: string): boolean {
  const [x, y] = [a.slice(0, 1000), b.slice(0, 1000)];
  return distance(x, y) < Math.max(x.length, y.length) / 2;
}
