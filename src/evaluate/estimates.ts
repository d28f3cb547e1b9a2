import type { CaseTrend, QualityFindings, Sides } from "../compare/types.ts";
import type { Measured } from "./measures.ts";
import type { CaseRecord, SideRecord } from "./record.ts";

/** What a comparison concluded about one case. */
export interface Estimate extends Sides<Measured> {
  trend: CaseTrend;
  against: SideRecord;
}

export type Estimates = Map<CaseRecord, Estimate>;

/** Without findings, as when a run could not finish, the first answers are all that is known. */
export function estimatesOf(
  pairs: ({ record: CaseRecord } & Sides<SideRecord>)[],
  findings?: QualityFindings,
): Estimates {
  return new Map(
    pairs.map((pair, index) => {
      const [base, head] = (["base", "head"] as const).map((side) => {
        const first = firstEstimate(pair[side]);
        const passRate = findings?.passRate.cases[index]?.[side] ?? first.passRate;
        return { ...first, passRate, score: findings?.score.cases[index]?.[side] ?? first.score };
      }) as [Measured, Measured];
      const seenOnce =
        base.passRate === head.passRate ? "steady" : base.passRate > head.passRate ? "broken" : "fixed";
      return [pair.record, { base, head, trend: findings?.trends[index] ?? seenOnce, against: pair.base }];
    }),
  );
}

export function firstEstimate({ first, trial }: SideRecord): Measured {
  return { look: first, weight: trial.testCase.weight, passRate: Number(first.pass), score: first.score };
}
