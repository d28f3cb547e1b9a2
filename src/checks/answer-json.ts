import type { Json } from "../json.ts";
import { LIMITS } from "../limits.ts";

/** The whole text as JSON, or the content of its one Markdown fence. Never repaired. */
export function readAnswerJson(text: string): Json | undefined {
  const whole = parseJson(text);
  return whole === undefined ? parseJson(insideFence(text)) : whole;
}

// Most answers are prose, and a failed parse costs far more than this test.
const STARTS_AS_JSON = /^\s*(?:[[{"\d-]|true|false|null)/;

export function parseJson(text: string): Json | undefined {
  if (!STARTS_AS_JSON.test(text)) return undefined;
  try {
    const value: Json = JSON.parse(text);
    return nestsWithin(value, LIMITS.nestingDepth) ? value : undefined;
  } catch {
    return undefined;
  }
}

/** Deeper JSON would overflow the stack of whatever walks it next. */
function nestsWithin(value: Json, levels: number): boolean {
  if (typeof value !== "object" || value === null) return true;
  return levels > 0 && Object.values(value).every((inner) => nestsWithin(inner, levels - 1));
}

/** From the first fence to the last, so that several fences make no JSON. */
function insideFence(text: string): string {
  const opening = /(`{3,})(?:[\w-]*[ \t]*\r?\n|json)?/i.exec(text);
  if (!opening) return "";
  return text.slice(opening.index + opening[0].length, text.lastIndexOf(opening[1] ?? ""));
}

/** Every outermost JSON object or list that stands somewhere in the text. */
export function jsonWithin(text: string): Json[] {
  const found: Json[] = [];
  const opener = /[[{]/g;
  for (let match = opener.exec(text); match; match = opener.exec(text)) {
    const { end, depth } = scanBrackets(text, match.index);
    const value = depth === 0 ? parseJson(text.slice(match.index, end)) : undefined;
    if (value !== undefined) found.push(value);
    // Skipping what nests too deeply keeps a text of open brackets from being quadratic.
    if (value !== undefined || depth > LIMITS.nestingDepth) opener.lastIndex = end;
  }
  return found;
}

const TOKEN = /[\s\w,:.+-]*(?:"[^"\\\n]*(?:\\.[^"\\\n]*)*"|([[{])|([\]}]))/y;

/** Goes on until the brackets close, nest too deeply, or hold something that cannot be JSON. */
function scanBrackets(text: string, start: number): { end: number; depth: number } {
  let depth = 0;
  TOKEN.lastIndex = start;
  for (let token = TOKEN.exec(text); token; token = TOKEN.exec(text)) {
    if (token[1]) depth++;
    if (token[2]) depth--;
    if (depth === 0 || depth > LIMITS.nestingDepth) break;
  }
  return { end: TOKEN.lastIndex, depth };
}
