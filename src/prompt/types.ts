import type { JsonObject } from "../json.ts";
import type { Message } from "../models/types.ts";

/** A prompt file, parsed. */
export interface Prompt {
  /** From the front matter. */
  model?: string;
  params: JsonObject;
  /** The prompt itself first, then every file that it includes. */
  files: string[];
  /**
   * A case's variable outranks the suite's. Throws an EvaluationError for a missing variable, for a case that
   * would not reach the model, or for anything that production would render otherwise.
   */
  render(caseVars: JsonObject, suiteVars: JsonObject): Message[];
}

export interface Place {
  file: string;
  line: number;
}

/** Text that may hold placeholders, and where it starts. */
export interface Source extends Place {
  text: string;
}

/** A source, compiled. */
export interface Template {
  /** The variables that it may read. */
  names: Set<string>;
  render(vars: JsonObject): string;
}
