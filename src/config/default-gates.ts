import type { Gates } from "./types.ts";

export const DEFAULT_GATES: Gates = {
  max_pass_rate_drop: 2,
  max_score_drop: 2,
  max_cost_increase: 50,
  max_schema_errors: 0,
  max_critical_failures: 0,
  max_p95_latency_ms: false,
  max_latency_increase: false,
  min_score: false,
  min_pass_rate: false,
  min_judge_agreement: 90,
  strict_schema: false,
};
