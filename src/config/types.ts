import type { Json, JsonObject } from "../json.ts";

export type Syntax = "mustache" | "python" | "ruby" | "jinja";

/** USD per million tokens. */
export interface Price {
  input: number;
  output: number;
  cache_read?: number;
  cache_write?: number;
}

/** `false` is off. */
export interface Gates {
  max_pass_rate_drop: number | false;
  max_score_drop: number | false;
  max_cost_increase: number | false;
  max_schema_errors: number | false;
  max_critical_failures: number | false;
  max_p95_latency_ms: number | false;
  max_latency_increase: number | false;
  min_score: number | false;
  min_pass_rate: number | false;
  min_judge_agreement: number | false;
  strict_schema: boolean;
}

export type CheckType =
  | "exact"
  | "fields"
  | "contains"
  | "regex"
  | "schema"
  | "levenshtein"
  | "similarity"
  | "judge"
  | "precision"
  | "trail"
  | "command";

/** A check as users write it. The JSON Schema says which options go with which type. */
export interface CheckSpec {
  type: CheckType;
  value?: Json;
  min?: number;
  weight?: number;
  not?: boolean;
  field?: string;
  ignore_case?: boolean;
  any?: boolean;
  /** A path relative to the config, or the schema itself. */
  schema?: string | JsonObject;
  allow_fence?: boolean;
  allow_prose?: boolean;
  max_distance?: number;
  model?: string | string[];
  criteria?: Record<string, string> | string[];
  rubric?: string;
  scale?: number;
  pass?: number;
  context?: string;
  k?: number;
  metric?: "precision" | "recall" | "ndcg";
  min_iterations?: number;
  max_iterations?: number;
  stop_reason?: string | string[];
  min_count?: Record<string, number>;
  tools?: string[];
  max_repeated_queries?: number;
  command?: string;
}

/** A suite with its defaults filled in. Paths and globs are relative to the repository root. */
export interface SuiteConfig {
  name: string;
  /** Where the config lies ("." at the root): commands start here, and paths inside checks are relative to it. */
  folder: string;
  prompt?: string;
  /** Absent means by file extension. */
  syntax?: Syntax;
  command?: string;
  setup?: string;
  workers: number;
  reasoning_chars: number;
  watch: string[];
  model?: string;
  /** The suite's own `model`, which outranks the prompt's front matter as an inherited one does not. */
  ownModel?: string;
  params: JsonObject;
  ownParams: JsonObject;
  /** One model, or a cascade from small to large. */
  judge: string[];
  embedding?: string;
  timeout: number;
  vars: JsonObject;
  /** Variable → the file whose text it holds. */
  varFiles: Record<string, string>;
  dataset: string[];
  columns: Record<string, string>;
  checks: CheckSpec[];
  repeats: number;
  gates: Gates;
  scheduled_only: boolean;
  blame: boolean;
  /** The file of `review` labels; it need not exist. */
  labels: string;
}

export interface Config {
  path: string;
  lineOf(keys: (string | number)[]): number;
  suites: SuiteConfig[];
  /** Every accepted fingerprint, from the top level and from suites. */
  accept: string[];
  prices: Record<string, Price>;
  concurrency: "auto" | number;
  budget_usd?: number;
  cache_days: number;
  private: boolean;
}
