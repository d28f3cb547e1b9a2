import type { CheckSpec } from "../config/types.ts";
import { asText, isObject, type Json } from "../json.ts";
import { parseJson } from "./answer-json.ts";
import { fault, type Source } from "./contract.ts";

const KEY_NAMES = { expected: "expected", reference: "reference_output", relevant: "relevant" } as const;
type ValueKey = keyof typeof KEY_NAMES;

/** The check's own `value`, else the case's `expected_<field>`, else the first of `keys` that the case has. */
export function optionalValue(spec: CheckSpec, source: Source, ...keys: ValueKey[]): Json | undefined {
  if (spec.value !== undefined) return spec.value;
  const forField = spec.field === undefined ? undefined : source.takeField(spec.field);
  return forField === undefined ? source.take(...keys) : forField;
}

export function requiredValue(spec: CheckSpec, source: Source, ...keys: [ValueKey, ...ValueKey[]]): Json {
  const value = optionalValue(spec, source, ...keys);
  const isEmptyList = Array.isArray(value) && value.length === 0;
  if (value === undefined || isEmptyList || (value === null && spec.field === undefined)) {
    fault(
      `The ${spec.type} check has nothing to compare with.`,
      `Give the check a "value", or the case "${KEY_NAMES[keys[0]]}".`,
    );
  }
  return value;
}

/** For checks to which an empty text means nothing, or everything. */
export function requiredTexts(...request: Parameters<typeof requiredValue>): Json {
  const value = requiredValue(...request);
  if (listOf(value).some((item) => asText(item).trim() === "")) {
    fault(
      `The ${request[0].type} check has an empty value, which tests nothing.`,
      "Fill it in or remove it.",
    );
  }
  return value;
}

export function listOf(value: Json | undefined): Json[] {
  if (value === undefined) return [];
  return Array.isArray(value) ? value : [value];
}

/** The texts that an answer is measured against. A list of texts offers a choice; other JSON is one text. */
export function referencesIn(value: Json = ""): string[] {
  const items = listOf(value);
  return items.every((item) => typeof item === "string") ? items : [asText(value)];
}

/** Composed, because an accent has two spellings in Unicode that look alike. */
export function comparable(text: string, ignoreCase = false): string {
  const composed = text.trim().normalize();
  return ignoreCase ? composed.toLowerCase() : composed;
}

/** Equality as JSON, but for the types that a dataset cannot express: a CSV cell is always text. */
export function sameValue(expected: Json, actual: Json | undefined, ignoreCase = false): boolean {
  if (actual === undefined) return false;
  if (typeof actual === "string") {
    if (typeof expected === "object") return false;
    return comparable(String(expected), ignoreCase) === comparable(actual, ignoreCase);
  }
  // Spreadsheets save booleans as TRUE and FALSE.
  if (typeof actual === "boolean") return comparable(asText(expected), true) === String(actual);
  const wanted = typeof expected === "string" ? parseJson(expected) : expected;
  const same = (inner: Json, key: string) => sameValue(inner, childOf(actual, key), ignoreCase);
  if (typeof wanted !== "object" || wanted === null || typeof actual !== "object" || actual === null) {
    return wanted === actual;
  }
  const entries = Object.entries(wanted);
  return (
    Array.isArray(wanted) === Array.isArray(actual) &&
    entries.length === Object.keys(actual).length &&
    entries.every(([key, inner]) => same(inner, key))
  );
}

/** Follows a dotted path. A key that itself holds dots is tried first. */
export function valueAt(root: Json, path: string): Json | undefined {
  const whole = childOf(root, path);
  return whole === undefined ? path.split(".").reduce<Json | undefined>(childOf, root) : whole;
}

function childOf(parent: Json | undefined, key: string): Json | undefined {
  if (Array.isArray(parent)) return /^\d+$/.test(key) ? parent[Number(key)] : undefined;
  return isObject(parent) && Object.hasOwn(parent, key) ? parent[key] : undefined;
}

/** One short line. */
export function shorten(text: string, most = 80): string {
  const shown = text.length > most ? `${text.slice(0, most).replace(/\p{Cs}$/u, "")}…` : text;
  return shown.replace(/\s+/g, " ");
}

export function quote(value: Json, most?: number): string {
  return shorten(JSON.stringify(value), most);
}

export function quoteAll(values: Json[], joint: "and" | "or"): string {
  return values.map((value) => quote(value)).join(` ${joint} `);
}

/** A reference is the only guide for a person who grades the answer, so more of it is shown. */
export function quoteReference(value: Json = ""): string {
  return quote(value, 500);
}
