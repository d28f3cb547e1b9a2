import { dump } from "js-yaml";
import { parseJson } from "../formats/json.ts";
import { type Parsed, parseYaml } from "../formats/yaml.ts";
import { canonical, type Json, type JsonObject } from "../json.ts";
import { problemsOf } from "../problem.ts";
import { listAt, pathOfList } from "./document-rows.ts";
import { refuse } from "./row.ts";

interface Document {
  text: string;
  file: string;
  format: "yaml" | "json";
  lineEnd: string;
}

/** How far from the end of a file the bracket that closes its list is looked for. */
const BRACKETS_TRIED = 20;

/** Inserts text rather than printing the file anew, which would lose its layout; and reads the result back. */
export function appendToDocument(original: Document, rows: JsonObject[]): string {
  const { file, format, lineEnd } = original;
  const text = format === "json" && original.text.trim() === "" ? `[]${lineEnd}` : original.text;
  const parse = (source: string) => (format === "yaml" ? parseYaml : parseJson)(source, file);
  const parsed = parse(text);
  const path =
    pathOfList(parsed, file) ?? refuse({ file }, "This file is one case, not a list.", "Name another file.");
  const old = listAt(parsed.value, path);
  const wanted = canonical([...old, ...rows]);
  for (const candidate of candidates({ ...original, text }, { parsed, path, old }, rows)) {
    try {
      if (canonical(listAt(parse(candidate).value, path)) === wanted) return candidate;
    } catch (error) {
      problemsOf(error);
    }
  }
  return refuse(
    { file },
    "Cannot add to this list and keep its layout.",
    "Name a new file, and list it in the suite's dataset too.",
  );
}

function* candidates(
  document: Document,
  list: { parsed: Parsed; path: string[]; old: Json[] },
  rows: JsonObject[],
) {
  const { text, format } = document;
  const lines = text.split(/(?<=\n|\r(?!\n))/);
  const lastItem = list.parsed.lineOf([...list.path, list.old.length - 1]) - 1;
  if (format === "yaml") {
    const opened =
      list.old.length > 0 ? lines : lines.with(lastItem, lines[lastItem]?.replace(/ ?\[ *\]/, "") ?? "");
    const indent = list.old.length > 0 ? dashIndent(lines, lastItem) : "  ".repeat(list.path.length);
    const hasContent = list.parsed.value !== null;
    if (indent !== undefined)
      yield withDashedItems(document, opened, hasContent ? lastItem : lines.length, indent, rows);
  }
  const items = bracketedItems(lines[lastItem] ?? "", list.old.length > 0 && lastItem > 0, rows);
  let close = text.lastIndexOf("]");
  for (
    let tries = 0;
    tries < BRACKETS_TRIED && close > 0;
    tries++, close = text.lastIndexOf("]", close - 1)
  ) {
    const before = text.slice(0, close).trimEnd();
    const gap = text.slice(before.length, close) || document.lineEnd;
    yield before +
      (/[[,]$/.test(before) ? "" : ",") +
      items.replaceAll("\n", document.lineEnd) +
      gap +
      text.slice(close);
  }
}

/** The dash may stand on the line above its item. */
function dashIndent(lines: string[], item: number): string | undefined {
  const indentOf = (line = "") => /^( *)-\s/.exec(line)?.[1];
  return indentOf(lines[item]) ?? indentOf(lines[item - 1]);
}

function withDashedItems(
  { lineEnd }: Document,
  lines: string[],
  lastItem: number,
  indent: string,
  rows: JsonObject[],
): string {
  const nextKey = lines.findIndex((line, at) => at > lastItem && /^[^\s#]/.test(line));
  // The comments above the next key are that key's.
  const end =
    nextKey < 0
      ? lines.length
      : 1 + lines.findLastIndex((line, at) => at < nextKey && !/^(#|\s*$)/.test(line));
  const isSpaced =
    lastItem < lines.length && lines[lastItem - 1]?.trim() === "" && lines[end - 1]?.trim() !== "";
  const items = rows.map(
    (row) => (isSpaced ? "\n" : "") + dumpItem(row).replace(/(?<=^|\n)(?=[^\n])/g, indent),
  );
  const before = lines.slice(0, end).join("");
  const separator = /[^\r\n]/.test(before.slice(-1)) ? lineEnd : "";
  return before + separator + items.join("").replaceAll("\n", lineEnd) + lines.slice(end).join("");
}

/** A block that keeps its trailing blank lines would take in any that follow it, so such text is quoted. */
function dumpItem(row: JsonObject): string {
  const item = dump([row], { lineWidth: -1, noRefs: true });
  return /[|>]\d?\+$/m.test(item) ? `- ${JSON.stringify(row)}\n` : item;
}

/** As the last item is written: on one line, or spread over several. */
function bracketedItems(lastItemLine: string, hasOwnLine: boolean, rows: JsonObject[]): string {
  const indent = hasOwnLine ? (/^[ \t]*/.exec(lastItemLine)?.[0] ?? "") : "  ";
  const isOneLine = lastItemLine.includes("}");
  const step = indent.startsWith("\t") ? "\t" : "  ";
  const items = rows.map((row) => `\n${JSON.stringify(row, null, isOneLine ? "" : step)}`);
  return items.join(",").replaceAll("\n", `\n${indent}`);
}
