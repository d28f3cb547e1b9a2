import type { CheckSpec } from "../config/types.ts";
import { asText, isObject, type Json, type JsonObject } from "../json.ts";
import type { Case, Expectations } from "./case.ts";
import { splitList } from "./cells.ts";
import { FIELD_PREFIX, isCaseKey, isFieldKey } from "./keys.ts";
import { type Row, refuse } from "./row.ts";

/** The case that a row in our own keys stands for. Its id is "" where the row gives none. */
export function toCase(row: Row, typedBooleans: boolean): Case {
  const { file, line, asTyped } = row;
  if (asTyped.input === null) refuseMissingValue(row, "input");
  const notes = asText(asTyped.notes ?? "");
  return {
    id: idOf(row),
    vars: variablesOf(typedBooleans ? (withBooleans(asTyped, row.value) as JsonObject) : asTyped, row),
    expects: expectationsOf(row),
    checks: checksOf(row),
    critical: flagOf(row, "critical"),
    smoke: flagOf(row, "smoke"),
    weight: weightOf(row),
    tags: tagsOf(row),
    ...(notes && { notes }),
    file,
    line,
  };
}

function idOf(row: Row): string {
  const id = row.asTyped.id ?? "";
  if (typeof id === "object") refuse(row, '"id" must be text or a number.', "Put quotes around it.");
  return String(id).trim();
}

/** Python prints a boolean as True however it was typed, and takes the text "False" to be true. */
function withBooleans(typed: Json, plain: Json | undefined): Json {
  if (typeof plain === "boolean") return plain;
  if (typed === plain) return typed;
  if (Array.isArray(typed) && Array.isArray(plain))
    return typed.map((item, at) => withBooleans(item, plain[at]));
  if (!isObject(typed) || !isObject(plain)) return typed;
  return Object.fromEntries(
    Object.entries(typed).map(([key, inner]) => [key, withBooleans(inner, plain[key])]),
  );
}

function variablesOf(source: JsonObject, row: Row): JsonObject {
  const vars = new Map(Object.entries(source).filter(([key]) => !isCaseKey(key)));
  for (const group of ["inputs", "vars"]) {
    const members = source[group] ?? {};
    if (!isObject(members)) {
      refuse(
        row,
        `"${group}" must map the names of variables to their values.`,
        'For a single text, use "input".',
      );
    }
    for (const [name, value] of Object.entries(members)) {
      if (vars.has(name)) refuse(row, `The variable "${name}" is given twice.`, "Remove one of the two.");
      vars.set(name, value);
    }
  }
  return Object.fromEntries(vars);
}

function expectationsOf(row: Row): Expectations {
  const [expected, ideal] = [given(row, "expected"), given(row, "ideal")];
  if (expected !== undefined && ideal !== undefined) {
    refuse(
      row,
      '"expected" and "ideal" mean the same, and both are given.',
      'List all right answers in "expected".',
    );
  }
  const fields = Object.entries(row.asTyped)
    .filter(([key]) => isFieldKey(key))
    .map(([key, value]) => [key.slice(FIELD_PREFIX.length), value]);
  const all = {
    expected: expected ?? ideal,
    fields: fields.length > 0 ? Object.fromEntries(fields) : undefined,
    schema: schemaOf(row),
    reference: given(row, "reference_output"),
    relevant: given(row, "relevant"),
  };
  return Object.fromEntries(Object.entries(all).filter(([, value]) => value !== undefined));
}

/** Programs write null for "none", but in YAML it is a value left out, mis-indented or taken for a comment. */
function given(row: Row, key: string): Json | undefined {
  const value = row.asTyped[key];
  if (value === null && row.format === "yaml") refuseMissingValue(row, key);
  return value ?? undefined;
}

function refuseMissingValue(row: Row, key: string): never {
  const help = 'Give it one, indented under it; put quotes around "null" and text that starts with #.';
  return refuse(row, `"${key}" has no value.`, help);
}

function schemaOf(row: Row): Expectations["schema"] {
  if (given(row, "expected_schema") === undefined) return undefined;
  const schema = row.value.expected_schema;
  if (typeof schema === "string" || isObject(schema)) return schema;
  return refuse(
    row,
    '"expected_schema" is neither a path nor a schema.',
    "Give the path of a JSON Schema, or the schema itself.",
  );
}

function checksOf(row: Row): CheckSpec[] {
  const typed = given(row, "checks") ?? [];
  const plain = row.value.checks ?? [];
  if (!Array.isArray(typed) || !Array.isArray(plain) || !plain.every(isObject)) {
    refuse(
      row,
      '"checks" must be a list of checks.',
      'Start each with a dash, as in "- { type: contains, value: refund }".',
    );
  }
  const checks = plain.map((check, index) => {
    const { value } = typed[index] as JsonObject;
    return value === undefined || check.type === "schema" ? check : { ...check, value };
  });
  return checks as unknown as CheckSpec[];
}

function flagOf(row: Row, key: "critical" | "smoke"): boolean {
  const typed = asText(given(row, key) ?? "").trim();
  if (/^(true|yes|y|on|x|1|1\.0)$/i.test(typed)) return true;
  if (/^(false|no|n|off|0|0\.0|)$/i.test(typed)) return false;
  return refuse(row, `"${key}" is "${typed}", which is neither true nor false.`, "Write true or false.");
}

function weightOf(row: Row): number {
  const typed = asText(row.asTyped.weight ?? 1);
  const weight = Number(typed);
  if (weight > 0 && Number.isFinite(weight)) return weight;
  return refuse(
    row,
    `"weight" is "${typed}", which is not a number above 0.`,
    "Write it like 2 or 0.5. If it is a variable, rename it in the suite: columns: { item_weight: weight }.",
  );
}

function tagsOf(row: Row): string[] {
  const tags = row.asTyped.tags ?? [];
  if (typeof tags !== "object") return [...new Set(splitList(String(tags)))];
  if (Array.isArray(tags) && tags.every((tag) => typeof tag !== "object"))
    return [...new Set(tags.map(String))];
  return refuse(row, '"tags" must be a list of words.', "Write it like [billing, refunds].");
}
