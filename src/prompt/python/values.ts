import { exactly, shortest } from "../decimal.ts";
import { checkLength, refuse } from "../errors.ts";

/** A float. A bare number is a float only where it is not whole, since JSON cannot tell 2.0 from 2. */
export class Float {
  constructor(readonly value: number) {}
}

export class Tuple extends Array<Value> {}

export type Dict = { [key: string]: Value };
/** JSON as Python reads it, and what a template can compute from that. */
export type Value = string | number | boolean | null | Float | Value[] | Dict;

export function isDict(value: unknown): value is Dict {
  return typeof value === "object" && value !== null && !Array.isArray(value) && !(value instanceof Float);
}

export function entriesOf(dict: Dict): [string, Value][] {
  const entries = Object.entries(dict);
  // JavaScript moves such keys to the front, so the order in the file is lost.
  if (entries.length > 1 && /^\d+$/.test(entries[0]?.[0] ?? "")) refuse("the order of keys that are numbers");
  return entries;
}

export function str(value: Value): string {
  return typeof value === "string" ? value : repr(value);
}

export function repr(value: Value): string {
  if (typeof value === "string") return quote(value);
  if (value === null) return "None";
  if (typeof value === "boolean") return value ? "True" : "False";
  if (typeof value === "number") return Number.isInteger(value) ? `${exactly(value)}` : shortest(value, "");
  if (value instanceof Float) return shortest(value.value, "");
  if (isDict(value)) return `{${join(entriesOf(value), ([key, item]) => `${quote(key)}: ${repr(item)}`)}}`;
  if (value instanceof Tuple) return `(${join(value, repr)}${value.length === 1 ? "," : ""})`;
  return `[${join(value, repr)}]`;
}

/** Stops at the limit on a prompt's length, which a list that repeats one long value soon passes. */
export function join<T>(items: T[], print: (item: T) => string, separator = ", "): string {
  let length = 0;
  const printed = Array.from(items, (item) => {
    const text = print(item);
    length += text.length + separator.length;
    checkLength(length);
    return text;
  });
  return printed.join(separator);
}

export function ascii(value: Value): string {
  return repr(value).replace(/\P{ASCII}/gu, escapeCodePoint);
}

/** For messages. */
export function describe(value: Value): string {
  const text = repr(value);
  return text.length > 40 ? `${text.slice(0, 40)}…` : text;
}

const ESCAPES: Record<string, string> = { "\n": "\\n", "\r": "\\r", "\t": "\\t", "\\": "\\\\" };

function quote(text: string): string {
  const escaped = text.replace(/\\|(?! )[\p{C}\p{Z}]/gu, (found) => ESCAPES[found] ?? escapeCodePoint(found));
  return text.includes("'") && !text.includes('"') ? `"${escaped}"` : `'${escaped.replaceAll("'", "\\'")}'`;
}

function escapeCodePoint(character: string): string {
  const hex = (character.codePointAt(0) ?? 0).toString(16);
  if (hex.length <= 2) return `\\x${hex.padStart(2, "0")}`;
  return hex.length <= 4 ? `\\u${hex.padStart(4, "0")}` : `\\U${hex.padStart(8, "0")}`;
}
