import { HOW_TO_QUOTE, parseTable, type TableRow } from "../formats/table.ts";
import { mapOrReportAll } from "../problem.ts";
import { isKnownKey, standardKey } from "./keys.ts";
import { type Row, refuse, refuseTooManyCases } from "./row.ts";

const TITLE_HELP = "The first row must name the columns: delete what stands above the header.";
const LINES_OF_A_TITLE = 6;

/** `foreignNames` are the names that the suite's `columns` expects in the header. */
export async function tableRows(text: string, file: string, foreignNames: string[]): Promise<Row[]> {
  const [header, ...rows] = parseTable(text, file, (count) => refuseTooManyCases(count - 1, file)).rows;
  if (!header) return [];
  refuseTitle(header, rows, file, foreignNames);
  const names = header.cells.map((name) => name.trim());
  refuseRepeatedName(names, { file, line: header.line });
  refuseTotals(rows.at(-1), file);
  // pandas and R write their row numbers as a first column with no name.
  const isNumbered = names[0] === "" && rows.every(({ cells }) => /^\d+$/.test(cells[0] ?? ""));
  return mapOrReportAll(rows, ({ cells, line }) => {
    refuseMisfit(isNumbered ? cells.with(0, "") : cells, names, { file, line });
    const named = names.map((name, index) => [name, cells[index] ?? ""]).filter(([name]) => name);
    const value = Object.fromEntries(named);
    return { value, asTyped: value, format: "table", file, line };
  });
}

function refuseTitle(header: TableRow, rows: TableRow[], file: string, foreignNames: string[]): void {
  const isName = (cell: string) => isKnownKey(cell) || foreignNames.includes(cell.trim());
  if (header.cells.some(isName)) return;
  const trueHeader = rows.slice(0, LINES_OF_A_TITLE).find(({ cells }) => {
    // A title hides the delimiter too.
    const parts = cells.flatMap((cell) => cell.replaceAll('"', "").split(/[;\t]/));
    return parts.length > 1 && parts.some(isName);
  });
  if (!trueHeader) return;
  refuse(
    { file, line: header.line },
    `This row looks like a title, and line ${trueHeader.line} like the header.`,
    TITLE_HELP,
  );
}

function refuseTotals(last: TableRow | undefined, file: string): void {
  const [label = "", ...rest] = last?.cells.map((cell) => cell.trim()) ?? [];
  const isTotals =
    /^(grand )?(totals?|sum):?$/i.test(label) && rest.includes("") && !/\p{L}/u.test(rest.join(""));
  if (isTotals) refuse({ file, line: last?.line }, "This row looks like totals, not a case.", "Delete it.");
}

function refuseRepeatedName(names: string[], place: { file: string; line: number }): void {
  const seen = new Set<string>();
  for (const name of names.map(standardKey).filter(Boolean)) {
    if (seen.has(name)) refuse(place, `Two columns are named "${name}".`, "Rename or delete one.");
    seen.add(name);
  }
}

function refuseMisfit(cells: string[], names: string[], place: { file: string; line: number }): void {
  if (cells.length !== names.length) {
    const side = cells.length > names.length ? "many" : "few";
    refuse(
      place,
      `This row has too ${side} columns: ${cells.length}, where the header has ${names.length}.`,
      names.length === 1 ? `${TITLE_HELP} ${HOW_TO_QUOTE}` : HOW_TO_QUOTE,
    );
  }
  const unnamed = cells.findIndex((cell, index) => names[index] === "" && cell.trim() !== "");
  if (unnamed >= 0) {
    refuse(
      place,
      `Column ${unnamed + 1} has a value here, but no name in the header.`,
      `Name it. ${TITLE_HELP}`,
    );
  }
  if (names.length > 1 && cells.every((cell, index) => cell.replace("\uFEFF", "").trim() === names[index])) {
    refuse(place, "This row repeats the header.", "Delete it.");
  }
}
