import type { Price } from "../config/types.ts";
import type { Json, JsonObject } from "../json.ts";
import { EvaluationError, type Problem } from "../problem.ts";
import type { Environment } from "../secrets.ts";

export type Message = JsonObject & { role: string };

export interface ChatRequest {
  /** `provider:model`. */
  model: string;
  messages: Message[];
  params: JsonObject;
}

export interface Usage {
  /** `provider:model`; a command may report a bare model name. */
  model: string;
  /** All input tokens, those read from and written to the provider's cache included. */
  input: number;
  output: number;
  cacheRead?: number;
  cacheWrite?: number;
}

/** What a command says about how it reached its answer. */
export interface AgentRun {
  ranking?: string[];
  /** Stage → count, in the order of the stages. */
  funnel?: Record<string, number>;
  stopReason?: string;
  /** Iteration → agent → anything. */
  trail?: Record<string, JsonObject>;
}

export interface Answer {
  /** Without thinking. Where the model called tools: `{"tool_calls":[{"name","arguments"}]}`, with any `text`. */
  text: string;
  /** Such an answer fails whatever its checks are. */
  cut?: "truncated" | "refused";
  /** Null where it was not reported. */
  usage: Usage[] | null;
  /** Of the attempt that succeeded: no queueing, no retries. Null for an answer from a batch. */
  latencyMs: number | null;
  agent?: AgentRun;
}

export type CallFailure =
  /** Retries were used up. */
  | "outage"
  /** This request can never succeed: a 400, a crash of the team's command. */
  | "rejected"
  /** The model is unknown or retired. Later calls to it fail at once. */
  | "model-gone"
  /** The whole run has stopped: a key, the quota, the budget, a signal. */
  | "stopped"
  /** `--offline` and not in the cache. */
  | "not-cached";

export class CallError extends EvaluationError {
  readonly failure: CallFailure;

  constructor(failure: CallFailure, problem: Problem) {
    super(problem);
    this.failure = failure;
  }
}

export interface AskOptions {
  /** The same request with the same sample is asked once. The first answer is sample "0". */
  sample: string;
  timeoutSeconds: number;
  /** An answer that this turns down is returned, and paid for, but never stored or shared later. */
  isUsable?(answer: Answer): boolean;
  /** May wait for the provider's batch API, where the run allows that. */
  batchable?: boolean;
  /** The same object for all requests that one prompt renders. */
  prompt?: object;
}

export interface Spend {
  calls: number;
  cached: number;
  /** Null where any call could not be priced. */
  usd: number | null;
}

export interface CallerOptions {
  env: Environment;
  /** Null keeps answers for this run only. */
  cacheDir: string | null;
  cacheDays: number;
  /** Ignore answers stored by earlier runs, but store the new ones. */
  afresh: boolean;
  offline: boolean;
  batch: boolean;
  concurrency: "auto" | number;
  prices: Record<string, Price>;
  budgetUsd?: number;
  signal: AbortSignal;
  onWarning(problem: Problem): void;
}

/** The one doorway to paid work. Retry, concurrency, cache, budget and redaction all happen behind it. */
export interface Caller {
  ask(request: ChatRequest, options: AskOptions): Promise<Answer>;
  /** Texts wanted at about the same time travel in one request. */
  embed(model: string, text: string, timeoutSeconds: number): Promise<Float32Array>;
  /** Cache, budget, spend and redaction for an answer made elsewhere: by the team's command. */
  answerOnce(key: Json, produce: (signal: AbortSignal) => Promise<Answer>): Promise<Answer>;
  /** The stored answer, with no call, no key and no effect on `spend`. */
  peek(request: ChatRequest, sample: string): Answer | undefined;
  /** The same for a key of `answerOnce`. */
  peekOnce(key: Json): Answer | undefined;
  /** What would stop calls to this model, known without a call: a missing key or address, a budget with no price. */
  problemsWith(model: string): Promise<Problem[]>;
  /** Fails every waiting and later call with this problem, as "stopped". */
  stop(problem: Problem): void;
  spend(): Spend;
  /** Every stored entry that this run used or made, to hand to another machine's `adopt`. */
  handOver(): Json[];
  adopt(entries: Json[]): void;
  close(): Promise<void>;
}
