import type { CheckSpec } from "../config/types.ts";
import type { Json, JsonObject } from "../json.ts";

/** The keys of a case that imply a check. */
export interface Expectations {
  /** `expected` or `ideal`; a list means any of. */
  expected?: Json;
  /** `expected_<field>`, by field. */
  fields?: JsonObject;
  /** `expected_schema`: a path relative to the config, or the schema itself. */
  schema?: string | JsonObject;
  /** `reference_output`. */
  reference?: Json;
  relevant?: Json;
}

/** A case as its dataset gives it, whatever the file format. */
export interface Case {
  id: string;
  vars: JsonObject;
  expects: Expectations;
  /** The case's own; not yet validated. */
  checks: CheckSpec[];
  critical: boolean;
  smoke: boolean;
  weight: number;
  tags: string[];
  notes?: string;
  file: string;
  line: number;
}
