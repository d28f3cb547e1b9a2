import { type Block, code, type Detail, fold, type Line, list, paragraph } from "../document.ts";
import type { Report, SuiteReport } from "../types.ts";
import { blameBlocks } from "./blame.ts";
import { changelog } from "./changelog.ts";
import { agentTable, losingStage, summaryTable, tagTable, trendBlocks } from "./figures.ts";
import { missingCases, problemBlocks } from "./problems.ts";
import { leadingGate, suiteTitle, type Title, tally } from "./verdict.ts";

export function heading({ mark, line }: Title): Block {
  return { kind: "heading", line: [{ mark }, " ", ...line] };
}

/** All about one suite. What a passing one has beyond its first lines is folded. */
export function suiteBlocks(suite: SuiteReport, report: Report, detail: Detail, aside: Line): Block[] {
  const figures = [...summaryTable(suite), ...agentTable(suite)];
  const byTag = tagTable(suite);
  return [
    ...suiteLead(suite, report, detail),
    ...paragraph(aside),
    ...(suite.verdict === "fail" ? figures : []),
    ...remarks(suite),
    ...trendBlocks(suite),
    ...(suite.verdict === "fail" ? fold("By tag", byTag) : fold(figuresTitle(suite), [...figures, ...byTag])),
    ...changelog(suite, report, detail),
    ...acceptance(suite, report),
  ];
}

const figuresTitle = ({ verdict }: SuiteReport) => (verdict === "error" ? "Figures so far" : "Figures");

/** The consequence, its cause and every gate that did not pass. */
export function suiteLead(suite: SuiteReport, report: Report, detail: Detail): Block[] {
  const leading = leadingGate(suite);
  const others = suite.gates
    .filter((gate) => gate.status !== "pass" && gate !== leading)
    .map(({ name, status, message }): Line => {
      const mark = status === "fail" && suite.accepted ? "accepted" : status;
      return [{ mark }, " ", message, " · ", code(name)];
    });
  const problems = problemBlocks(suite.problems, detail);
  return [
    heading(suiteTitle(suite, report)),
    ...(suite.verdict === "error" ? problems : []),
    ...paragraph(tally(suite), missingCases(suite), losingStage(suite)),
    ...blameBlocks(suite),
    ...list(others),
    ...(suite.verdict === "error" ? [] : problems),
  ];
}

export function remarks({ notes, edits }: SuiteReport): Block[] {
  const lines = (sentences: string[]) => sentences.map((sentence) => [sentence]);
  return [...paragraph(...lines(notes)), ...list(lines(edits), "Changes to the evaluation itself")];
}

/** The way forward from a failure. A run that could not evaluate has none but to run again. */
export function acceptance(suite: SuiteReport, { verdict, run }: Report): Block[] {
  if (verdict === "error") return [];
  if (suite.accepted) {
    return paragraph([
      code(run.config),
      " accepts this failure as ",
      code(suite.fingerprint),
      ". That lapses with the suite's next edit.",
    ]);
  }
  if (suite.verdict !== "fail") return [];
  const place = suite.dropped ? ["at the top level of "] : ["to the suite ", code(suite.name), " in "];
  return [
    ...paragraph([
      "If this is intended, add this line ",
      ...place,
      code(run.config),
      ". It lapses with the suite's next edit.",
    ]),
    { kind: "code", language: "yaml", text: `accept: ${suite.fingerprint}` },
  ];
}
