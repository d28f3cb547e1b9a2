import { parseTable, quoteCell } from "../formats/table.ts";
import { asText, isObject, type Json, type JsonObject } from "../json.ts";
import { holdsStructure } from "./cells.ts";
import { isCaseKey, standardKey } from "./keys.ts";
import { refuse } from "./row.ts";

const USE_YAML = "Add the case to a YAML file, and list that file in the suite's dataset too.";

/** The lines that add `rows` to a CSV or TSV file, with a header if it has none. */
export function tableLines(text: string, file: string, rows: JsonObject[]): string[] {
  const table = parseTable(text, file, () => {});
  const header = table.rows[0]?.cells.map(standardKey);
  const entries = rows.map((row) => entriesOf(row, header ?? []));
  const names = header ?? [...new Set(entries.flatMap((row) => [...row.keys()]))];
  const records = entries.map((row) => {
    const homeless = [...row.keys()].find((key) => !names.includes(key));
    if (homeless)
      refuse({ file }, `There is no column for "${homeless}".`, `Add the column. Or: ${USE_YAML}`);
    return names.map((name) => cellOf(name, row.get(name), file));
  });
  if (!header) records.unshift(names.map((name) => cellOf("a column's name", name, file)));
  return records.map((cells) => cells.join(table.delimiter));
}

/** Variables get columns of their own unless the file has one for them all. */
function entriesOf(row: JsonObject, header: string[]): Map<string, Json> {
  const entries = Object.entries(row).flatMap(([key, value]): [string, Json][] => {
    const isGroup = (key === "vars" || key === "inputs") && !header.includes(key);
    const members = isGroup && isObject(value) && !Object.keys(value).some(isCaseKey);
    return members ? Object.entries(value) : [[standardKey(key), value]];
  });
  return new Map(entries);
}

function cellOf(name: string, value: Json | undefined, file: string): string {
  if (value === undefined) return "";
  const text = asText(value);
  const isLost =
    typeof value === "object"
      ? value === null || !holdsStructure(name)
      : text === "" && /^(expected|ideal)/.test(name);
  if (isLost) refuse({ file }, `The value of "${name}" cannot be written as a cell of text.`, USE_YAML);
  if (typeof value === "string" && /^\s*[=+\-@]/.test(text)) {
    refuse(
      { file },
      `The value of "${name}" starts with ${text.trim()[0]}, so a spreadsheet would run it as a formula.`,
      USE_YAML,
    );
  }
  // Every delimiter, since a spreadsheet may split at another than the file's.
  return /[",;|\t\r\n]|^\s|\s$/.test(text) ? quoteCell(text) : text;
}
