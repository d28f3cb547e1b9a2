import type { JsonObject } from "../json.ts";
import type { Case } from "./case.ts";
import { FIELD_PREFIX, isCaseKey } from "./keys.ts";

export type NewCase = Pick<Case, "id" | "vars" | "expects" | "checks" | "tags" | "notes">;

/** A case as a dataset would give it, under the names in the suite's `columns`. */
export function toRow(
  { id, vars, expects, checks, tags, notes }: NewCase,
  columns: Record<string, string>,
): JsonObject {
  const { expected, fields = {}, schema, reference, relevant } = expects;
  const entries = Object.entries({
    id,
    ...(Object.keys(vars).some(isCaseKey) ? { vars } : vars),
    expected,
    ...Object.fromEntries(Object.entries(fields).map(([field, value]) => [FIELD_PREFIX + field, value])),
    expected_schema: schema,
    reference_output: reference,
    relevant,
    checks: checks.length > 0 ? checks : undefined,
    tags: tags.length > 0 ? tags : undefined,
    notes,
  });
  return Object.fromEntries(
    entries
      .filter(([, value]) => value !== undefined)
      .map(([key, value]) => [Object.hasOwn(columns, key) ? columns[key] : key, value]),
  );
}
