import { decodeText, withUnixLineEnds } from "../formats/text.ts";
import type { Files } from "../git/revision.ts";
import { LIMITS } from "../limits.ts";
import { mapOrReportAll } from "../problem.ts";
import type { Case } from "./case.ts";
import { withTypedCells } from "./cells.ts";
import { keyRenamer, refuseAbsentColumns } from "./columns.ts";
import { documentRows, jsonLinesRows } from "./document-rows.ts";
import { settleIds } from "./ids.ts";
import { toCase } from "./own-case.ts";
import { fromPromptfooCells, isPromptfooColumn } from "./promptfoo/cells.ts";
import { fromPromptfooTest, isPromptfooTest } from "./promptfoo/tests.ts";
import { formatOf, type Row, refuse, refuseTooManyCases, refuseTooManyValues } from "./row.ts";
import { slipGuard } from "./slips.ts";

export interface ReadOptions {
  /** Our key → the dataset's name for it. */
  columns: Record<string, string>;
  /** For Python and Jinja prompts, in which True and False must be booleans. */
  typedBooleans: boolean;
}

/** The cases of one suite, in the order of `paths`. */
export async function readCases(files: Files, paths: string[], options: ReadOptions): Promise<Case[]> {
  const rows: Row[] = [];
  const cases: Case[] = [];
  const read = caseReader(options);
  // Stops at the first file past the limit, rather than reporting it for each later one.
  const isWithinLimit = () => cases.length <= LIMITS.casesPerSuite;
  await mapOrReportAll(paths, async (file) => {
    if (!isWithinLimit()) return;
    const own = await readRows(files, file, options.columns);
    if (own.length === 0)
      refuse({ file }, "This dataset has no cases.", "Add a case, or take the file off the suite.");
    for (const row of own) rows.push(row);
    await mapOrReportAll(own, (row) => {
      if (isWithinLimit()) for (const testCase of read(row)) cases.push(testCase);
    });
    refuseTooManyCases(cases.length, file);
  });
  refuseAbsentColumns(options.columns, rows);
  await settleIds(cases);
  return cases;
}

async function readRows(files: Files, file: string, columns: ReadOptions["columns"]): Promise<Row[]> {
  const format = formatOf(file);
  const text = decodeText(await files.read(file), file);
  refuseTooManyValues(text, file, format);
  if (format === "jsonl") return jsonLinesRows(withUnixLineEnds(text), file);
  if (format !== "table") return documentRows(withUnixLineEnds(text), file, format);
  const { tableRows } = await import("./table-rows.ts");
  return tableRows(text, file, Object.values(columns));
}

function caseReader({ columns, typedBooleans }: ReadOptions): (row: Row) => Case[] {
  const rename = keyRenamer(columns);
  const refuseSlips = slipGuard(columns);
  function inOurKeys(row: Row): Row[] {
    const isTable = row.format === "table";
    if (isTable && Object.keys(row.value).some(isPromptfooColumn))
      return fromPromptfooTest(fromPromptfooCells(row));
    const renamed = rename(row);
    if (!isTable && isPromptfooTest(renamed)) return fromPromptfooTest(renamed);
    const own = isTable ? withTypedCells(renamed) : renamed;
    refuseSlips(own);
    return [own];
  }
  return (row) => inOurKeys(row).map((own) => toCase(own, typedBooleans));
}
