import { asText, isObject, type Json, type JsonObject } from "../../json.ts";
import { suggestName } from "../../problem.ts";
import { parseInline } from "../cells.ts";
import { type Row, refuse } from "../row.ts";
import { ALTERNATIVE_TO } from "./alternatives.ts";
import { fillIn } from "./values.ts";

interface Assertion {
  /** As typed, with the test's variables filled in; "" when absent. */
  value: Json;
  plain: Json;
  threshold?: number;
  row: Row;
}

type Translation = (assertion: Assertion) => JsonObject;

const contains =
  (options: JsonObject): Translation =>
  ({ value }) => ({ type: "contains", value: asText(value), ...options });

const containsEach =
  (options: JsonObject): Translation =>
  ({ value }) => ({ type: "contains", value: listOf(value), ...options });

const similar: Translation = ({ value, threshold = 0.75 }) => ({ type: "similarity", value, min: threshold });

/** The thresholds are promptfoo's defaults. */
export const TRANSLATIONS = new Map<string, Translation>([
  // Our lists mean "any of"; promptfoo compares a list with the answer's JSON.
  ["equals", ({ value }) => ({ type: "exact", value: Array.isArray(value) ? [value] : value })],
  ["contains", contains({})],
  ["icontains", contains({ ignore_case: true })],
  ["contains-all", containsEach({ any: false })],
  ["icontains-all", containsEach({ any: false, ignore_case: true })],
  ["contains-any", containsEach({ any: true })],
  ["icontains-any", containsEach({ any: true, ignore_case: true })],
  [
    "starts-with",
    ({ value }) => ({ type: "regex", value: `^${asText(value).replace(/[\\^$.*+?()[\]{}|]/g, "\\$&")}` }),
  ],
  ["regex", ({ value }) => ({ type: "regex", value: asText(value) })],
  ["is-json", (assertion) => ({ type: "schema", schema: schemaOf(assertion) })],
  ["contains-json", (assertion) => ({ type: "schema", schema: schemaOf(assertion), allow_prose: true })],
  [
    "levenshtein",
    ({ value, threshold = 5 }) => ({ type: "levenshtein", value, max_distance: Math.floor(threshold) }),
  ],
  ["similar", similar],
  ["similar:cosine", similar],
  ["llm-rubric", rubricCheck],
]);

/** `metric` only labels a result. */
const UNDERSTOOD_KEYS = new Set(["type", "value", "threshold", "weight", "metric"]);

export const HELP_FOR_OPTION = new Map([
  [
    "transform",
    'To check one field of a JSON answer use a check with "field"; for anything else, a "command" check.',
  ],
  ["provider", 'Name the model in the suite\'s "model", "judge" or "embedding".'],
  ["rubricPrompt", 'Use a "judge" check with "criteria".'],
]);

/** The check that does what one of promptfoo's assertions does. */
export function toCheck(plain: Json | undefined, typed: Json, vars: JsonObject, row: Row): JsonObject {
  if (!isObject(plain) || !isObject(typed) || typeof plain.type !== "string") {
    return refuse(
      row,
      'An assertion must have a "type".',
      'Write it out, as in "- { type: contains, value: refund }".',
    );
  }
  const type = plain.type.replace(/^not-/, "");
  const translate = TRANSLATIONS.get(type);
  if (!translate) {
    const help = ALTERNATIVE_TO.get(type) ?? suggestName(type, [...TRANSLATIONS.keys()]);
    return refuse(row, `The promptfoo assertion "${plain.type}" is not one that prompt-evals runs.`, help);
  }
  refuseUnsupported(plain, row);
  const value = fillIn(typed.value ?? "", vars, row);
  if (value === "" && !/json$/.test(type) && !(type === "equals" && typed.value === "")) {
    refuse(row, `The assertion "${plain.type}" has no value.`, 'Give it a "value".');
  }
  const threshold = plain.threshold as number | undefined;
  return {
    ...translate({ value, plain: plain.value ?? "", threshold, row }),
    ...(type !== plain.type && { not: true }),
    ...(plain.weight !== undefined && { weight: plain.weight }),
  };
}

function refuseUnsupported(assertion: JsonObject, row: Row): void {
  const subject = `the assertion "${assertion.type}"`;
  const option = Object.keys(assertion).find((key) => !UNDERSTOOD_KEYS.has(key));
  if (option) {
    const help = HELP_FOR_OPTION.get(option) ?? `Remove it. ${suggestName(option, [...UNDERSTOOD_KEYS])}`;
    refuse(row, `"${option}" in ${subject} is not supported.`, help);
  }
  if (assertion.weight === 0) {
    refuse(row, `With a weight of 0, ${subject} could never fail.`, "Remove the assertion, or its weight.");
  }
  if (assertion.threshold !== undefined && typeof assertion.threshold !== "number") {
    refuse(row, `The threshold of ${subject} is not a number.`, "Write it like 0.8, without quotes.");
  }
}

/** A list, or text that is split at the commas outside double quotes. */
function listOf(value: Json): string[] {
  if (Array.isArray(value)) return value.map(asText);
  const items = asText(value).matchAll(/"((?:[^"\\]|\\.|"")*)"(?=\s*(?:,|$))|[^,\s][^,]*/gs);
  return Array.from(items, ([bare, quoted]) => quoted?.replace(/\\(["\\])|"(")/g, "$1$2") ?? bare.trim());
}

function schemaOf({ value, plain, row }: Assertion): JsonObject {
  const schema = typeof value === "string" ? (parseInline(value, "The schema", row).value ?? {}) : plain;
  if (isObject(schema)) return schema;
  return refuse(row, "The value of a JSON assertion is not a schema.", "Give a JSON Schema, or no value.");
}

/** promptfoo's threshold is a share of the top score. */
function rubricCheck({ value, threshold }: Assertion): JsonObject {
  const passMark: JsonObject = threshold ? { scale: 10, pass: Math.ceil(threshold * 10 - 1e-9) } : {};
  return { type: "judge", rubric: asText(value).trim(), ...passMark };
}
