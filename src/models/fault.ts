import { isObject } from "../json.ts";

export type FaultKind =
  /** Too many requests, or overloaded: ask again, and more slowly. */
  | "busy"
  | "passing"
  | "timeout"
  | "rejected"
  | "model-gone"
  /** These three hold for every call, so they stop the run. */
  | "key"
  | "quota"
  | "address";

/** Why one attempt failed. */
export class Fault extends Error {
  readonly kind: FaultKind;
  /** From `retry-after`. */
  readonly waitMs: number;

  constructor(kind: FaultKind, message: string, waitMs = 0) {
    super(message);
    this.kind = kind;
    this.waitMs = waitMs;
  }
}

/** What both SDKs' errors have. Their classes differ, and minifying renames them. */
interface SdkError extends Error {
  status?: number;
  headers?: Headers;
  error?: unknown;
  code?: unknown;
  type?: unknown;
  errorCode?: unknown;
}

const LONGEST_WAIT_MS = 120_000;
const NO_CREDIT = /insufficient_quota|credit.balance|spend_limit_reached|billing_/;
const NO_MODEL = /model_(not_found|decommissioned)/;

/** Anything without an HTTP status is a broken connection or an unreadable reply, and may pass. */
export function faultOf(error: unknown): Fault {
  const cause = rootCause(error as Error);
  if (cause instanceof Fault) return cause;
  const { status, headers, message, code, type, errorCode, error: body } = error as SdkError;
  if (!status) return new Fault("passing", cause.message || String((cause as SdkError).code));

  const said = isObject(body) && isObject(body.error) ? body.error.message : undefined;
  const summary = typeof said === "string" ? `${status} ${said}` : message;
  const kind = kindOf(status, `${code} ${type} ${errorCode} ${summary}`);
  const waitMs = kind === "busy" || kind === "passing" ? retryAfterMs(headers) : 0;
  if (waitMs <= LONGEST_WAIT_MS) return new Fault(kind, summary, waitMs);
  return new Fault("quota", `${summary} (it asks to wait ${Math.round(waitMs / 1000)} s)`);
}

function kindOf(status: number, words: string): FaultKind {
  if (status === 503 || status === 529) return "busy";
  if (status >= 500) return status === 501 ? "rejected" : "passing";
  if (status < 400 || status === 405) return "address";
  if (status === 402 || NO_CREDIT.test(words)) return "quota";
  if (status === 404 || status === 410 || NO_MODEL.test(words)) return "model-gone";
  if (status === 401 || status === 403 || status === 407) return "key";
  if (status === 429) return "busy";
  return status === 408 || status === 409 ? "passing" : "rejected";
}

function retryAfterMs(headers: Headers | undefined): number {
  const after = headers?.get("retry-after") ?? "0";
  const asked = Number.isNaN(Number(after)) ? Date.parse(after) - Date.now() : Number(after) * 1000;
  return Math.max(0, Number(headers?.get("retry-after-ms")) || asked || 0);
}

function rootCause(error: Error): Error {
  return error.cause instanceof Error ? rootCause(error.cause) : error;
}
