/** One answer, graded; or with `repeats`, the majority of a few. */
export interface Observation {
  pass: boolean;
  score: number;
}

export interface Sides<T> {
  base: T;
  head: T;
}

/**
 * Asks one case afresh on both sides. `draw` counts from 1, and the same draw always gives the same result.
 * A base that is a recorded night has only so many answers: past them, `base` is undefined.
 */
export type AskAgain<T> = (caseIndex: number, draw: number) => Promise<{ base: T | undefined; head: T }>;

export type Status = "pass" | "warn" | "fail";

/** What the evidence says about one measure. */
export interface Finding {
  /** `warn` is past the limit but not confirmed. */
  status: Status;
  /** Each case's best estimate. Their (weighted) means are `base` and `head`, so no table can contradict the verdict. */
  cases: Sides<number>[];
  base: number;
  head: number;
  /** 95% interval of head − base, in the measure's own unit (0..1 for rates). */
  interval: [number, number];
  /** Null where no test was needed. */
  p: number | null;
}

export type CaseTrend = "broken" | "fixed" | "flaky" | "steady";

export interface QualityFindings {
  passRate: Finding;
  score: Finding;
  /** `broken` and `fixed` hold when asked again (or were seen once, where nothing was asked again). */
  trends: CaseTrend[];
  /** Set where the suite is too small or too noisy to see a drop the size of its limit: one sentence. */
  blindSpot?: string;
}
