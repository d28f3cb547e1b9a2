import type { JsonObject } from "../json.ts";
import { appendToDocument } from "./append-document.ts";
import { tableLines } from "./append-table.ts";
import { formatOf } from "./row.ts";

/**
 * The text of `file` with `rows` added in its own format; what it held stays as it was. To keep a byte order
 * mark, leave it in `existingText`.
 */
export function appendCases(existingText: string | undefined, file: string, rows: JsonObject[]): string {
  const format = formatOf(file);
  if (rows.length === 0) return existingText ?? "";
  const mark = existingText?.startsWith("\uFEFF") ? "\uFEFF" : "";
  const text = existingText?.slice(mark.length) ?? "";
  const lineEnd = /\r\n?|\n/.exec(text)?.[0] ?? "\n";
  const withLines = (lines: string[]) =>
    mark + text + (/[^\r\n]$/.test(text.slice(-1)) ? lineEnd : "") + lines.join(lineEnd) + lineEnd;
  if (format === "jsonl") return withLines(rows.map((row) => JSON.stringify(row)));
  if (format === "table") return withLines(tableLines(text, file, rows));
  return mark + appendToDocument({ text, file, format, lineEnd }, rows);
}
