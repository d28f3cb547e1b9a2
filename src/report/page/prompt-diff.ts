import { diffLines, diffWords, isEdit, type Part } from "../diff.ts";
import type { Blame, SuiteReport } from "../types.ts";
import { marked } from "./case-view.ts";
import { button, type Child, html } from "./dom.ts";
import type { Subset } from "./explorer.ts";

interface Row extends Part {
  /** In the head file; for a removed line, the line that follows it there. */
  line: number;
  words: Part[];
}

const CONTEXT_LINES = 3;
const MOST_ROWS = 2000;
const SIGNS = { same: "", removed: "−", added: "+" };

/** Each changed file of the prompt, with the blamed lines marked. */
export function promptDiffs(
  { promptChanges, blame }: SuiteReport,
  showOnly: (subset: Subset) => void,
): Child[] {
  return promptChanges.map(({ file, base, head }) => {
    const rows = rowsOf(base, head);
    const blamed = blame
      .filter((part) => part.file === file)
      .map((part) => ({ part, row: rowOf(part, rows) }));
    const isShown = (index: number) =>
      rows
        .slice(Math.max(0, index - CONTEXT_LINES), index + CONTEXT_LINES + 1)
        .some(({ change }) => change !== "same");
    const shown = rows.map((row, index) => ({ row, index })).filter(({ index }) => isShown(index));
    const drawn = shown
      .slice(0, MOST_ROWS)
      .map(({ row, index }) => [
        index > 0 && !isShown(index - 1) && html("div", "gap", "⋯"),
        html(
          "div",
          `row ${row.change}`,
          html("span", "muted", row.change !== "removed" && String(row.line)),
          html("span", "", SIGNS[row.change]),
          marked(row.words),
        ),
        blamed.map((cause) => cause.row === row && blameView(cause.part, showOnly)),
      ]);
    const rest = shown.length > MOST_ROWS && html("div", "gap", `${shown.length - MOST_ROWS} more lines`);
    return html("div", "card prompt", html("h4", "", file), drawn, rest);
  });
}

function rowsOf(base: string, head: string): Row[] {
  let line = 1;
  const rows = diffLines(base, head).map(
    (part): Row => ({
      ...part,
      line: part.change === "removed" ? line : line++,
      words: [{ ...part, change: "same" }],
    }),
  );
  for (const [index, before] of rows.slice(0, MOST_ROWS).entries()) {
    const after = rows[index + 1];
    if (before.change !== "removed" || after?.change !== "added") continue;
    const words = diffWords(before.text, after.text);
    if (!isEdit(words)) continue;
    before.words = words.filter(({ change }) => change !== "added");
    after.words = words.filter(({ change }) => change !== "removed");
  }
  return rows;
}

function rowOf({ line, before, after }: Blame, rows: Row[]): Row | undefined {
  const deleted = after.trim() === "" ? before.trim().split("\n").at(-1) : undefined;
  const isDeleted = (row: Row) =>
    deleted && row.change === "removed" && row.line >= line && row.text.includes(deleted);
  return rows.find(isDeleted) ?? rows.findLast((row) => row.line <= line);
}

function blameView({ file, line, cases, tried }: Blame, showOnly: (subset: Subset) => void): Child {
  const show = () => showOnly({ name: `blamed on ${file}:${line}`, ids: cases });
  const evidence = ` Undoing the cause repairs ${cases.length} of ${tried}. `;
  return html(
    "div",
    "blame",
    html("strong", "", "Blamed."),
    evidence,
    button("chip", show, "Show these cases"),
  );
}
