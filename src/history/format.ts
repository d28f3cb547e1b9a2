import { isObject } from "../json.ts";
import type { Answer } from "../models/types.ts";
import { EvaluationError } from "../problem.ts";
import type { TrendPoint } from "../report/types.ts";

/** One look at a case: whether it passed, and its score. */
export type Mark = [pass: 0 | 1, score: number];

export interface ReferenceCase extends Pick<Answer, "text" | "usage" | "latencyMs"> {
  id: string;
  marks: Mark[];
}

export interface SuiteHistory {
  name: string;
  /** Of the suite as the reference night ran it. */
  fingerprint: string;
  reference: { date: string; cases: ReferenceCase[] };
  /** The last nights since the reference, newest first; marks in the order of the reference's cases. */
  nights: (Mark | null)[][];
  trend: TrendPoint[];
}

export interface History {
  version: 1;
  suites: SuiteHistory[];
}

/** Where scheduled runs keep their history. */
export interface HistoryStore {
  read(): Promise<History>;
  /** `change` may be called again, with what another run wrote meanwhile. */
  update(change: (history: History) => History): Promise<void>;
}

export const NO_HISTORY: History = { version: 1, suites: [] };

/** Unreadable history is an error: taking it for empty would make a degraded night the reference. */
export function parseHistory(text: string, where: string): History {
  let history: unknown;
  try {
    history = JSON.parse(text);
  } catch {
    history = undefined;
  }
  if (
    isObject(history) &&
    history.version === 1 &&
    Array.isArray(history.suites) &&
    history.suites.every(isSuiteHistory)
  ) {
    return history as unknown as History;
  }
  const isNewer = isObject(history) && Number(history.version) > 1;
  throw new EvaluationError({
    message: `The history in ${where} ${isNewer ? "was written by a newer version" : "cannot be read"}.`,
    help: isNewer
      ? "Upgrade prompt-evals."
      : "Restore it, or delete the branch to start again from a new reference.",
  });
}

function isSuiteHistory(suite: unknown): boolean {
  if (!isObject(suite) || !isObject(suite.reference)) return false;
  const { cases } = suite.reference;
  const isMark = (mark: unknown) => Array.isArray(mark) && mark.length === 2 && mark.every(Number.isFinite);
  const isListOf = (list: unknown, isItem: (item: unknown) => boolean) =>
    Array.isArray(list) && list.every(isItem);
  return (
    typeof suite.name === "string" &&
    typeof suite.fingerprint === "string" &&
    isListOf(
      cases,
      (item) => isObject(item) && typeof item.text === "string" && isListOf(item.marks, isMark),
    ) &&
    isListOf(suite.nights, (night) => isListOf(night, (mark) => mark === null || isMark(mark))) &&
    isListOf(suite.trend, isObject)
  );
}
