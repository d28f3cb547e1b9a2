import { CsvError, type Options, parse } from "csv-parse/sync";
import { EvaluationError } from "../problem.ts";
import { withUnixLineEnds } from "./text.ts";

export interface TableRow {
  cells: string[];
  line: number;
}

export interface Table {
  delimiter: string;
  /** Without blank rows; the first is the header. */
  rows: TableRow[];
}

export const HOW_TO_QUOTE =
  'Put double quotes around a cell that holds the delimiter, a line break or a quote, and double the quotes inside it: "{""a"":1,""b"":2}".';

const LINE_END = /\r\n?|\n/g;

/** Reads CSV or TSV. `onRowCount` may throw to stop a file that is too long. */
export function parseTable(text: string, file: string, onRowCount: (count: number) => void): Table {
  // Excel's way to name the delimiter.
  const [hint = "", hinted] = /^sep=(.)(?=[\r\n])/.exec(text) ?? [];
  const body = text.slice(hint.length);
  const header = /^.*[^\s,;].*/m.exec(body)?.[0] ?? "";
  const delimiter = hinted ?? delimiterOf(header, file);
  const rows = readRows(body, file, { delimiter, trim: isPadded(header, delimiter) }, onRowCount);
  refuseStrayQuotes(rows, body, file);
  return { delimiter, rows };
}

function delimiterOf(header: string, file: string): string {
  const unquoted = header.replace(/"[^"]*"/g, "");
  const usual = /\.tsv$/i.test(file) ? "\t" : ",";
  const count = (delimiter: string) => unquoted.split(delimiter).length;
  if (usual === "\t" && count(usual) > 1) return usual;
  return [",", ";", "\t", "|"].reduce((best, other) => (count(other) > count(best) ? other : best), usual);
}

/** Spaces in a cell are data, unless the header shows that the author types `a, b` or lines columns up. */
function isPadded(header: string, delimiter: string): boolean {
  const [, ...later] = header.split(delimiter);
  return later.length > 0 && later.every((name) => name.startsWith(" "));
}

function readRows(text: string, file: string, dialect: Options, onRowCount: (count: number) => void) {
  const rows: TableRow[] = [];
  // The parser's own count takes a CRLF inside a cell for two lines.
  let line = 1;
  try {
    parse(text, {
      ...dialect,
      record_delimiter: ["\r\n", "\n", "\r"],
      relax_column_count: true,
      skip_empty_lines: true,
      // For inches and the like; refuseStrayQuotes holds the cells that start with a quote to the rules.
      relax_quotes: true,
      on_record(cells, { empty_lines }) {
        const whole = cells.join(" ");
        if (whole.trim() !== "") onRowCount(rows.push({ cells, line: line + empty_lines }));
        line += 1 + (whole.match(LINE_END)?.length ?? 0);
        return null;
      },
    });
  } catch (error) {
    throw error instanceof CsvError ? badQuotes(file, line + Number(error.empty_lines)) : error;
  }
  return rows;
}

/** A quote that is left open would swallow the rows up to the next one. */
function refuseStrayQuotes(rows: TableRow[], text: string, file: string): void {
  let lines: string[] | undefined;
  rows.forEach(({ cells, line }, index) => {
    const quoted = cells.filter((cell) => /^ *"/.test(cell));
    // The caller has a better word for a row that is too wide.
    if (quoted.length === 0 || cells.length > (rows[0]?.cells.length ?? 0)) return;
    lines ??= text.split(LINE_END);
    const source = lines.slice(line - 1, (rows[index + 1]?.line ?? Infinity) - 1).join("\n");
    if (!quoted.every((cell) => source.includes(withUnixLineEnds(quoteCell(cell)))))
      throw badQuotes(file, line);
  });
}

function badQuotes(file: string, line: number): EvaluationError {
  const message = "A cell of this row has a quote that does not enclose the whole cell.";
  return new EvaluationError({ file, line, message, help: HOW_TO_QUOTE });
}

export function quoteCell(cell: string): string {
  return `"${cell.replaceAll('"', '""')}"`;
}
