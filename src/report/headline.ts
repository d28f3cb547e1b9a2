import { clip } from "./document.ts";
import { singleLine } from "./escape.ts";
import { runTitle, suiteTitle, worstFirst } from "./findings/verdict.ts";
import { counted } from "./format.ts";
import type { Report } from "./types.ts";

/** What a commit status can hold. */
const MOST_CHARS = 140;

/** The comment's first line as plain text, with the cause of an error. */
export function headline(report: Report): string {
  const [worst, ...others] = worstFirst(report.suites);
  const { line = [] } = runTitle(report) ?? (worst ? suiteTitle(worst, report) : {});
  const title = line
    .map((span) => (typeof span === "string" ? span : "text" in span ? span.text : ""))
    .join("");
  const problem = report.verdict === "error" ? (report.problems[0] ?? worst?.problems[0]) : undefined;
  const cause = problem ? `: ${problem.message.split("\n", 1)[0]}` : "";
  const failing = others.filter(({ verdict }) => verdict === "fail").length;
  const rest = report.verdict === "fail" && failing > 0 ? `; ${counted(failing, "more suite")} failed` : "";
  return clip(singleLine(title + cause), MOST_CHARS - rest.length) + rest;
}
