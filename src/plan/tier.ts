import type { Case } from "../dataset/case.ts";
import { digest } from "../json.ts";

const SMOKE_SIZE = 20;

/** The critical and `smoke` cases, filled up tag by tag. Ordering by hash keeps the sample as the dataset grows. */
export function smokeSample<T extends Case>(cases: T[]): Set<T> {
  const sample = new Set(cases.filter(({ critical, smoke }) => critical || smoke));
  const byTag = new Map<string, T[]>();
  const shuffled = cases
    .map((testCase) => ({ testCase, rank: digest(testCase.id) }))
    .sort((a, b) => (a.rank < b.rank ? -1 : 1));
  for (const { testCase } of shuffled) {
    for (const tag of testCase.tags.length > 0 ? testCase.tags : [""]) {
      if (!byTag.has(tag)) byTag.set(tag, []);
      byTag.get(tag)?.push(testCase);
    }
  }
  for (let round = 0; round < SMOKE_SIZE; round++) {
    for (const tagged of byTag.values()) {
      const next = tagged[round];
      if (next && sample.size < SMOKE_SIZE) sample.add(next);
    }
  }
  return sample;
}
