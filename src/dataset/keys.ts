import { distance } from "fastest-levenshtein";

export const FIELD_PREFIX = "expected_";

/** The keys that are not variables, besides `expected_<field>`. */
const CASE_KEYS = new Set([
  ...["id", "inputs", "vars", "checks", "critical", "smoke", "weight", "tags", "notes"],
  ...["expected", "ideal", "expected_schema", "reference_output", "relevant"],
]);

export function isCaseKey(key: string): boolean {
  return CASE_KEYS.has(key) || isFieldKey(key);
}

export function isFieldKey(key: string): boolean {
  return key.startsWith(FIELD_PREFIX) && key.length > FIELD_PREFIX.length && !CASE_KEYS.has(key);
}

/** Whether a key shows that its mapping is a case, or its row a header. */
export function isKnownKey(typed: string): boolean {
  const key = standardKey(typed);
  return key === "input" || key === "assert" || key.startsWith("__expected") || isCaseKey(key);
}

/** ` Expected ` is `expected`. A variable's name keeps its case. */
export function standardKey(typed: string): string {
  const key = typed.trim();
  const lower = key.toLowerCase();
  const isRecapitalised = /^(EXPECTED_[^a-z]+|Expected_[^A-Z]+)$/.test(key);
  return lower === "input" || CASE_KEYS.has(lower) || isRecapitalised ? lower : key;
}

/** Keys whose loss would let a bad answer pass. Short words such as `id` have too many innocent neighbours. */
const GUARDED = [
  "checks",
  "critical",
  "expected",
  "expected_schema",
  "reference_output",
  "relevant",
  "weight",
];

const MISTAKEN = new Map([
  ["expect", "expected"],
  ["expects", "expected"],
  ["asserts", "checks"],
  ["assertions", "checks"],
  ["is_critical", "critical"],
]);

/** The key that a variable's name is probably a slip for. */
export function intendedKey(name: string): string | undefined {
  const words = name.replace(/(?<=[a-z])(?=[A-Z])|[\s.-]+/g, "_").replace(/^_+|[_:]+$/g, "");
  const [first = "", ...rest] = words.toLowerCase().split("_");
  const whole = [first, ...rest].join("_");
  const intended = MISTAKEN.get(whole) ?? GUARDED.find((key) => isSlipFor(key, whole));
  if (intended || rest.length === 0) return intended;
  return first === "expect" || isSlipFor("expected", first) ? FIELD_PREFIX + rest.join("_") : undefined;
}

/** One letter wrong, missing or added, or two swapped; but `height` is no slip for `weight`. */
function isSlipFor(key: string, typed: string): boolean {
  if (typed[0] !== key[0] || Math.abs(typed.length - key.length) > 1) return false;
  const letters = (word: string) => [...word].sort().join("");
  return distance(typed, key) <= (letters(typed) === letters(key) ? 2 : 1);
}
