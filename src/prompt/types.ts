import type { JsonObject } from "../json.ts";
import type { Message } from "../models/types.ts";

/** A prompt file, parsed. */
export interface Prompt {
  /** From the front matter. */
  model?: string;
  params: JsonObject;
  /** The prompt itself first, then every file that it includes. */
  files: string[];
  /** Throws an EvaluationError for a missing variable, or for anything that production would render otherwise. */
  render(vars: JsonObject): Message[];
}
