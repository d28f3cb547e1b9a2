import { refuse } from "../errors.ts";
import { join } from "./values.ts";

/** What Python takes for whitespace. JavaScript's `\s` adds U+FEFF and lacks five control characters. */
export const SPACE = String.raw`\t-\r\x1c-\x1f\x85\p{Z}`;
const IS_SPACE = new RegExp(`[${SPACE}]`, "u");

/** `str.strip`, `lstrip` and `rstrip`. A pattern anchored at the end would take quadratic time. */
export function strip(text: string, sides = { start: true, end: true }): string {
  let [start, end] = [0, text.length];
  while (sides.start && start < end && IS_SPACE.test(text.charAt(start))) start++;
  while (sides.end && start < end && IS_SPACE.test(text.charAt(end - 1))) end--;
  return text.slice(start, end);
}

const BREAKS = String.raw`\n-\r\x1c-\x1e\x85\u2028\u2029`;
const LINE_BREAK = new RegExp(`\r\n|[${BREAKS}]`);

/** `str.splitlines`, but with an empty last line where the text ends in a break. */
export function linesOf(text: string): string[] {
  return `${text}\n`.split(LINE_BREAK).slice(0, -1);
}

export function split(text: string, separator?: string): string[] {
  if (separator === "") refuse("a split at an empty separator");
  return separator === undefined ? text.split(IS_SPACE).filter(Boolean) : text.split(separator);
}

export function replace(text: string, old: string, replacement: string): string {
  return join(split(text, old), String, replacement);
}

export function capitalize(text: string): string {
  const [first = ""] = text;
  const upper = first.toUpperCase();
  // Python uses title case, which JavaScript lacks. It differs for ligatures, digraphs and Georgian.
  if (upper.length > first.length || /[Ǆ-ǌǱ-ǳა-ჿ]/.test(first)) refuse(`"${first}" capitalized`);
  return upper + text.toLowerCase().slice(first.toLowerCase().length);
}

/** UTF-8 sorts by code point, as Python does and UTF-16 does not. */
export function byCodePoint(a: string, b: string): number {
  return Buffer.compare(Buffer.from(a), Buffer.from(b));
}
