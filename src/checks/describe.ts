import type { Json } from "../json.ts";
import { fieldsOf } from "./kinds/fields.ts";
import { KINDS } from "./kinds.ts";
import type { BoundCheck } from "./types.ts";
import { listOf, shorten } from "./values.ts";

/** What the checks want, in one line. */
export function describeExpected(checks: BoundCheck[]): string {
  const wants = checks.map((check) => {
    const field = check.field === undefined ? "" : `${check.field}: `;
    return `${field}${check.not ? "not " : ""}${KINDS[check.type].describe(check)}`;
  });
  return shorten(wants.join("; "), 1000);
}

/** Field → the one value that it must have; "" is the whole answer. */
export function labelsOf(checks: BoundCheck[]): Record<string, Json> | undefined {
  const labels = checks
    .filter((check) => !check.not)
    .flatMap(valuesWantedBy)
    .filter(([, value]) => typeof value !== "object");
  return labels.length > 0 ? Object.fromEntries(labels) : undefined;
}

function valuesWantedBy(check: BoundCheck): [string, Json][] {
  const { type, field = "" } = check;
  if (type === "fields") {
    return Object.entries(fieldsOf(check)).map(([path, value]) => [field ? `${field}.${path}` : path, value]);
  }
  const choices = listOf(check.value);
  return type === "exact" && choices.length === 1 ? choices.map((value) => [field, value]) : [];
}

/** Judges and embedding models. */
export function modelsUsedBy(checks: BoundCheck[]): string[] {
  return [...new Set(checks.flatMap((check) => check.model ?? []))];
}

/** Model calls to grade one answer, when no judge has to be asked twice. */
export function paidCallsOf(checks: BoundCheck[]): number {
  return checks.filter((check) => check.model !== undefined).length;
}
