import type { Json } from "../json.ts";
import { LIMITS } from "../limits.ts";
import { EvaluationError } from "../problem.ts";
import { lineFinder } from "./lines.ts";
import type { Parsed } from "./yaml.ts";

/** Where a JSON text lies in its file. */
interface Origin {
  file: string;
  lineAt(offset: number): number;
}

/** `lineOf` knows the items of a top-level list, and of the lists in a top-level object. */
export function parseJson(text: string, file: string, firstLine = 1): Parsed {
  const lineInText = lineFinder(text);
  const origin = { file, lineAt: (offset: number) => firstLine - 1 + lineInText(offset) };
  const value = parseStrictly(text, origin);
  const { typedText, items } = scan(text, origin);
  return {
    value,
    asTyped: typedText === text ? value : JSON.parse(typedText),
    lineOf(path) {
      const [key, index] = typeof path[0] === "number" ? ["", path[0]] : path;
      return origin.lineAt(items.get(String(key))?.[Number(index)] ?? 0);
    },
  };
}

function parseStrictly(text: string, { file, lineAt }: Origin): Json {
  try {
    return JSON.parse(text);
  } catch (error) {
    const { message } = error as SyntaxError;
    throw new EvaluationError({
      file,
      line: lineAt(offsetOfMistake(message, text)),
      message: `Cannot read this JSON: ${message.replace(/ (in JSON )?at position.*|, (\.\.\.)?".*/s, "")}.`,
      help: "JSON allows no comments, single quotes or trailing commas. A .json file holds one list; a .jsonl file holds one whole object on each line.",
    });
  }
}

/** V8 gives either a position or the ten characters on each side of it. */
function offsetOfMistake(message: string, text: string): number {
  const position = / at position (\d+)/.exec(message)?.[1];
  if (position) return Number(position);
  const [, cut, excerpt] = /, (\.\.\.)?"(.*)"(?:\.\.\.)? is not valid JSON$/s.exec(message) ?? [];
  if (excerpt === undefined) return text.trimEnd().length;
  return cut ? text.indexOf(excerpt) + 10 : 0;
}

const TOKEN = /"|[{}[\]]|-?\d[\d.eE+-]*|true|false|null/g;
const COLON = /\s*:/y;

/** Finds in valid JSON what JSON.parse hides: repeated keys, the spelling of numbers and where items start. */
function scan(text: string, { file, lineAt }: Origin) {
  const refuse = (offset: number, message: string, help: string) =>
    new EvaluationError({ file, line: lineAt(offset), message, help });
  /** The keys of each open object; null for a list. */
  const open: (Set<string> | null)[] = [];
  const items = new Map<string, number[]>([["", []]]);
  let [typedText, copied, topKey] = ["", 0, ""];
  TOKEN.lastIndex = 0;
  for (let found = TOKEN.exec(text); found; found = TOKEN.exec(text)) {
    const { 0: token, index } = found;
    if (token === "}" || token === "]") {
      open.pop();
      continue;
    }
    if (open.at(-1) === null && open.length === (open[0] ? 2 : 1)) items.get(topKey)?.push(index);
    if (token === "{" || token === "[") {
      if (open.push(token === "{" ? new Set() : null) <= LIMITS.nestingDepth) continue;
      throw refuse(index, `This JSON is nested more than ${LIMITS.nestingDepth} levels deep.`, "Flatten it.");
    }
    if (token === '"') {
      TOKEN.lastIndex = COLON.lastIndex = endOfString(text, index);
      if (!COLON.test(text)) continue;
      const key: string = JSON.parse(text.slice(index, TOKEN.lastIndex));
      if (open.at(-1)?.has(key))
        throw refuse(index, `The key "${key}" is given twice.`, "Remove one of the two.");
      open.at(-1)?.add(key);
      if (open.length > 1) continue;
      topKey = key;
      items.set(key, []);
    } else if (/\d/.test(token) && String(Number(token)) !== token) {
      typedText += `${text.slice(copied, index)}"${token}"`;
      copied = TOKEN.lastIndex;
    }
  }
  return { typedText: typedText + text.slice(copied), items };
}

function endOfString(text: string, start: number): number {
  let at = start + 1;
  while (text[at] !== '"') at += text[at] === "\\" ? 2 : 1;
  return at + 1;
}
