import type { CheckSpec, CheckType } from "../config/types.ts";
import type { JsonObject } from "../json.ts";
import type { Caller } from "../models/types.ts";

/**
 * A check with all that it needs written into it: the case's expected value, the schema's content, the
 * judge's model, the defaults. Two equal ones grade alike, so comparing them shows a changed yardstick.
 */
export interface BoundCheck extends CheckSpec {
  /** `trail` on a prompt suite, where the answer itself says which tools were called. */
  toolsInAnswer?: true;
}

export interface Grade {
  type: CheckType;
  /** 0..1 */
  score: number;
  pass: boolean;
  reason: string;
}

/** All checks of one case on one answer. */
export interface Graded {
  pass: boolean;
  score: number;
  schemaFailed: boolean;
  grades: Grade[];
}

export interface GradingContext {
  caseId: string;
  /** The case's variables over the suite's. The same for both sides, so that equal answers are judged once. */
  vars: JsonObject;
  /** Empty on the first look. A later draw grades afresh, or a judge's one slip would confirm itself. */
  draw: string;
  caller: Caller;
  timeoutSeconds: number;
  /** Sends one line to the team's scorer, in head's tree, and gives the line that carries the same `id`. */
  runScorer(command: string, line: JsonObject & { id: string }): Promise<JsonObject>;
}
