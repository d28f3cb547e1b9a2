import { posix } from "node:path";
import type { CheckSpec } from "../config/types.ts";
import type { Json } from "../json.ts";

/** The schema files that these checks read, relative to the repository root. */
export function filesNamedBy(checks: CheckSpec[], folder: string): string[] {
  return checks
    .filter((check) => check?.type === "schema")
    .map((check) => check.schema ?? check.value)
    .filter(isSchemaPath)
    .map((path) => posix.join(folder, path));
}

/** A CSV cell can hold a schema only as text. */
export function isSchemaPath(schema: Json | undefined): schema is string {
  return typeof schema === "string" && !/^\s*(\{|$)/.test(schema);
}
