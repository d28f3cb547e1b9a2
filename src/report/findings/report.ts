import {
  abridge,
  type Block,
  code,
  type Detail,
  fold,
  joined,
  type Line,
  paragraph,
  table,
} from "../document.ts";
import { counted } from "../format.ts";
import type { Report, SuiteReport } from "../types.ts";
import { movement } from "./figures.ts";
import { problemBlocks } from "./problems.ts";
import { smallPrint, weakerRun } from "./small-print.ts";
import { heading, suiteBlocks } from "./suite.ts";
import { markOf, runTitle, tally, worstFirst } from "./verdict.ts";

/** All that the comment and the terminal say, the worst first. */
export function findings(report: Report, detail: Detail, pageUrl?: string): Block[] {
  const suites = worstFirst(report.suites);
  const described = suites.slice(0, detail.suites);
  // Among several suites, one that passes and leaves its yardstick alone gets a row and no section.
  const isQuiet = (suite: SuiteReport) =>
    suites.length > 1 && markOf(suite) === "pass" && suite.edits.length === 0 && !suite.trend;
  const sections = (some: SuiteReport[]) =>
    some.flatMap((suite) =>
      suiteBlocks(suite, report, detail, suite === suites[0] ? alsoBlocking(suites.slice(1)) : []),
    );
  const quiet = described.filter(isQuiet);
  const listed = suites.filter((suite, index) => isQuiet(suite) || index >= detail.suites);
  const blocks = [
    ...runLead(report, detail),
    ...sections(described.filter((suite) => !isQuiet(suite))),
    ...overview(listed),
    ...fold(`Details of ${counted(quiet.length, "passing suite")}`, sections(quiet)),
    ...runRemarks(report, detail),
    ...paragraph(pageUrl ? [{ url: pageUrl, text: "Open the full report" }, " for every case."] : []),
    smallPrint(report, described),
  ];
  return abridge(blocks, detail);
}

export function runLead(report: Report, detail: Detail): Block[] {
  const title = runTitle(report);
  return [...(title ? [heading(title)] : []), ...problemBlocks(report.problems, detail)];
}

export function runRemarks(report: Report, detail: Detail): Block[] {
  return [...paragraph(weakerRun(report)), ...problemBlocks(report.warnings, detail, "warn")];
}

const MOST_NAMES = 5;

/** Said beside the worst suite, since the others' sections may lie far below. */
function alsoBlocking(others: SuiteReport[]): Line {
  const names = others.filter(({ verdict }) => verdict !== "pass").map(({ name }) => [code(name)]);
  const rest = names.length > MOST_NAMES ? ` and ${names.length - MOST_NAMES} more` : "";
  return names.length > 0 ? ["Also blocking: ", ...joined(names.slice(0, MOST_NAMES), ", "), `${rest}.`] : [];
}

function overview(suites: SuiteReport[]): Block[] {
  const rows = suites.map((suite): Line[] => [
    [{ mark: markOf(suite) }, " ", suite.name],
    [movement("passRate", suite)],
    tally(suite),
  ]);
  return table(["Suite", "Pass rate", "Cases"], rows);
}
