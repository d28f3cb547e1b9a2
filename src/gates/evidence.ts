import type { Rise } from "../compare/rise.ts";
import type { QualityFindings } from "../compare/types.ts";
import type { Summary } from "../report/types.ts";

export type CostEvidence =
  | (Rise & { basis: "usd" | "tokens" })
  | { basis: "unreported"; onlyOnHead: boolean }
  | { basis: "unpriced-switch"; models: string[] };

export interface FailureCount {
  cases: number;
  /** Of those cases; null with no base. */
  alsoOnBase: number | null;
}

/** All that the gates decide on. A part is absent where there was nothing to measure it against. */
export interface Evidence {
  /** Over all of head's cases. */
  head: Summary;
  anyCasePasses: boolean;
  baseCannotRun: boolean;
  /** With base on head's yardstick first; `against` names any other comparison. */
  comparisons: { against?: string; quality: QualityFindings }[];
  cost?: CostEvidence;
  latency?: Rise;
  critical: FailureCount;
  schema: FailureCount & { oneOffs: number };
  /** Answers that were cut off, and agents that did not stop in time. */
  unfinished: number;
  judgeAgreement?: { labels: number; agreement: number; kappa: number | null };
}
