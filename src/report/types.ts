import type { Grade } from "../checks/types.ts";
import type { Sides, Status } from "../compare/types.ts";
import type { Json, JsonObject } from "../json.ts";
import type { AgentRun, Spend } from "../models/types.ts";
import type { Problem } from "../problem.ts";

export type Verdict = "pass" | "fail" | "error";

/** report.json. Everything that a person reads is rendered from it. Rates are 0..1; null is unknown. */
export interface Report {
  version: 1;
  verdict: Verdict;
  run: RunFacts;
  spend: Spend;
  /** Why the run as a whole could not evaluate. A suite has its own. */
  problems: Problem[];
  warnings: Problem[];
  /** Affected suites only. */
  suites: SuiteReport[];
}

export interface RunFacts {
  config: string;
  base: string | null;
  head: string | null;
  /** Head has edits that are not committed. */
  edited: boolean;
  tier: "smoke" | "full";
  /** What makes this run weaker than the required one: "smoke", "model", "judge", "suite", "plumbing". */
  weakenedBy: string[];
  /** `--model`. */
  model: string | null;
  /** Inputs, answers and all that quotes them were taken out. */
  private: boolean;
}

export interface Summary {
  passRate: number | null;
  score: number | null;
  /** USD at list price. */
  costPerCase: number | null;
  tokensPerCase: number | null;
  p50LatencyMs: number | null;
  p95LatencyMs: number | null;
}

export interface GateResult {
  /** As in the config. Always on: `base_runs`, `any_case_passes`, `suite_kept`, `termination`. */
  name: string;
  status: Status;
  /** A lower-case clause with the number beside its limit: "pass rate fell 7.5 points (limit 2)". */
  message: string;
}

export interface SuiteReport {
  name: string;
  verdict: Verdict;
  fingerprint: string;
  /** Gates failed, and the config accepts this fingerprint. */
  accepted: boolean;
  /** The PR removes the suite, so its `accept` line goes at the top level. */
  dropped: boolean;
  /** Why it ran: "prompts/classify.md changed". */
  reasons: string[];
  models: Sides<string | null>;
  /** Over the cases that both sides answered. Null where a side did not run. */
  base: Summary | null;
  head: Summary | null;
  /** 95% intervals of head − base. */
  intervals: { passRate: [number, number]; score: [number, number] } | null;
  tags: ({ tag: string; cases: number } & Sides<Summary | null>)[];
  /** The worst first. */
  gates: GateResult[];
  /** Cases, checks, gates and suites that the PR removes or changes, a sentence each. */
  edits: string[];
  /** What a reader should know about the figures, a sentence each. */
  notes: string[];
  problems: Problem[];
  cases: CaseReport[];
  /** The worst first. */
  blame: Blame[];
  /** Where blame ran and found no cause, or could not finish. */
  blameNote?: string;
  /** The prompt's changed files. */
  promptChanges: ({ file: string } & Sides<string>)[];
  agent?: AgentComparison;
  /** Scheduled runs with a history: oldest first, tonight last. */
  trend?: TrendPoint[];
}

export type CaseChange =
  | "broken"
  | "fixed"
  | "flaky"
  /** Another answer, the same result. */
  | "changed"
  | "unchanged"
  /** No base to compare with. */
  | "new"
  /** A side has no answer or no grade. */
  | "unscored";

export interface CaseReport {
  id: string;
  /** In head; in base for a removed case. */
  file: string;
  line: number;
  input: string;
  /** Absent where the only variable is the text `input`. */
  vars?: JsonObject;
  /** What the checks want, in a line. */
  expected: string;
  /** Field → expected label, for confusion matrices; "" is the whole answer. */
  labels?: Record<string, Json>;
  tags: string[];
  critical: boolean;
  /** The PR deletes it, and it ran all the same. */
  removed: boolean;
  notes?: string;
  change: CaseChange;
  base: CaseSide | null;
  head: CaseSide | null;
  /** The first step at which the two trails part: "iteration 2, reranker". */
  trailsPartAt?: string;
}

/** One typical answer of a side, and how often that side passed. */
export interface CaseSide {
  answer: string;
  pass: boolean;
  score: number;
  asked: number;
  passed: number;
  checks: Grade[];
  cut?: "truncated" | "refused";
  latencyMs: number | null;
  usd: number | null;
  tokens: number | null;
  agent?: AgentRun;
}

export interface Blame {
  file: string;
  /** In the head file. */
  line: number;
  /** The cases that undoing it repairs. */
  cases: string[];
  /** How many broken cases it was tried on. */
  tried: number;
  /** For a change of the model or a parameter: "model", "params.temperature". */
  setting?: string;
  before: string;
  after: string;
  /** Parts with the same number make up one cause. */
  cause: number;
  /** With several parts: they harm only `together` (undoing any one repairs), or `each` does (all must be undone). */
  harms?: "together" | "each";
}

/** Means per case. */
export interface AgentSummary {
  funnel: Record<string, number>;
  precisionAt5: number | null;
  precisionAt10: number | null;
  iterations: number | null;
  /** Reason → number of cases. */
  stopReasons: Record<string, number>;
}

export interface AgentComparison {
  base: AgentSummary | null;
  head: AgentSummary;
  /** The first stage that lost ground. */
  losingStage: string | null;
}

export interface TrendPoint {
  /** ISO 8601. */
  date: string;
  passRate: number | null;
  costPerCase: number | null;
  p95LatencyMs: number | null;
  reference: boolean;
}
