import { posix } from "node:path";
import { at, refuse } from "../errors.ts";
import { placeFinder } from "../placeholders.ts";
import { strip } from "../python/strings.ts";
import type { Source } from "../types.ts";

/** Text to send, the inside of a `{{ }}` or `{% %}` tag, or the name in an `include`. */
export interface Piece {
  kind: "text" | "{{" | "{%" | "include";
  text: string;
  line: number;
}

const OPENING = /\{([{%#])([-+]?)/g;
const IN_TAG = /"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|[-+]?%\}|-?\}\}|[{}"']/gs;
const END_OF_COMMENT = /[-+]?#\}/g;
const END_OF_RAW = /\{%([-+]?)\s*endraw\s*[-+]?%\}/g;
const INCLUDE = /^\s*include\s*(["'])([^"'\\]+)\1(?:\s*with\s+context)?\s*$/;

/**
 * Cuts a template at its tags, with Jinja2's default whitespace rules. The library's lexer knows neither `raw` nor
 * `include` nor line numbers, and finding a prompt's includes must not load it.
 */
export function scan(source: Source): Piece[] {
  const text = source.text.replace(/\r\n?/g, "\n").replace(/\n$/, "");
  const placeOf = placeFinder({ ...source, text });
  const pieces: Piece[] = [];
  let position = 0;
  let stripsNext = false;
  const takeText = (end: number, marker?: string) => {
    const kept = strip(text.slice(position, end), { start: stripsNext, end: marker === "-" });
    if (kept) pieces.push({ kind: "text", text: kept, line: placeOf(position).line });
  };
  const pass = (closing: RegExpExecArray) => {
    position = closing.index + closing[0].length;
    stripsNext = closing[0].at(-3) === "-";
  };
  const takeTag = (opening: RegExpExecArray, line: number) => {
    takeText(opening.index, opening[2]);
    const start = opening.index + opening[0].length;
    const closing =
      findClosing(text, opening[1], start) ?? refuse(`a "${opening[0]}" that is never closed`, USE_RAW);
    const inside = text.slice(start, closing.index);
    pass(closing);
    if (opening[1] === "%" && inside.trim() === "raw") {
      const end = find(END_OF_RAW, text, position) ?? refuse('a "raw" block with no "endraw"');
      takeText(end.index, end[1]);
      pass(end);
    } else if (opening[1] !== "#") pieces.push({ ...tagPiece(opening[1], inside), line });
  };
  for (let opening = find(OPENING, text, 0); opening; opening = find(OPENING, text, position)) {
    const [found, place] = [opening, placeOf(opening.index)];
    at(place, () => takeTag(found, place.line));
  }
  takeText(text.length);
  return pieces;
}

const USE_RAW = "Text that looks like a tag goes between {% raw %} and {% endraw %}.";

/** As with Jinja2's FileSystemLoader, every name is relative to one folder, whichever file includes it. */
export function includedPath(promptPath: string, name: string): string {
  return posix.join(posix.dirname(promptPath), name);
}

function tagPiece(bracket: string | undefined, inside: string): Omit<Piece, "line"> {
  if (bracket === "{") return { kind: "{{", text: inside };
  if (!/^\s*include\b/.test(inside)) return { kind: "{%", text: inside };
  const name = INCLUDE.exec(inside)?.[2] ?? refuse('an "include" that is more than one constant name');
  if (name.split("/").includes(".."))
    refuse(`"${name}", which Jinja2 would not look for outside the prompt's folder,`);
  return { kind: "include", text: name };
}

function findClosing(text: string, bracket: string | undefined, start: number): RegExpExecArray | null {
  if (bracket === "#") return find(END_OF_COMMENT, text, start);
  const closing = bracket === "{" ? "}}" : "%}";
  let depth = 0;
  for (let found = find(IN_TAG, text, start); found; found = find(IN_TAG, text, IN_TAG.lastIndex)) {
    const [token] = found;
    // A quote by itself opens a string that never ends.
    if (token === '"' || token === "'") return null;
    if (depth === 0 && token.endsWith(closing)) return found;
    if (token === "{") depth++;
    else if (token.endsWith("}")) {
      // Inside a mapping, "}}" closes one brace at a time.
      IN_TAG.lastIndex = found.index + token.indexOf("}") + 1;
      depth--;
    }
  }
  return null;
}

function find(pattern: RegExp, text: string, from: number): RegExpExecArray | null {
  pattern.lastIndex = from;
  return pattern.exec(text);
}
