// The script of report.html.
import { abridge, type Block, FULL_DETAIL } from "../document.ts";
import { agentTable, summaryTable, tagTable } from "../findings/figures.ts";
import { runLead, runRemarks } from "../findings/report.ts";
import { smallPrint } from "../findings/small-print.ts";
import { acceptance, remarks, suiteLead } from "../findings/suite.ts";
import { markOf, worstFirst } from "../findings/verdict.ts";
import type { Report, SuiteReport } from "../types.ts";
import { drawBlocks, drawMark } from "./blocks.ts";
import { confusionMatrices } from "./confusion.ts";
import { append, button, type Child, html, replace, section } from "./dom.ts";
import { CaseExplorer } from "./explorer.ts";
import { casePlots, trendPlots } from "./plots.ts";
import { promptDiffs } from "./prompt-diff.ts";

// The page has room for every problem, tag and stage.
const DETAIL = { ...FULL_DETAIL, items: 1000 };

const report = readReport();
const suites = worstFirst(report.suites);
const view = html("div", "");
const tabs = suites.map((suite) => button("chip", () => show(suite), drawMark(markOf(suite)), suite.name));
let explorer: CaseExplorer | undefined;

function readReport(): Report {
  const read: Report = JSON.parse(document.getElementById("report")?.textContent ?? "");
  for (const block of document.querySelectorAll<HTMLElement>("script[data-suite]")) {
    read.suites[Number(block.dataset.suite)]?.cases.push(...JSON.parse(block.textContent ?? ""));
    block.remove();
  }
  return read;
}

function card(blocks: Block[], kind = ""): Child {
  return blocks.length > 0 && html("div", `card ${kind}`, drawBlocks(abridge(blocks, DETAIL)));
}

function show(suite: SuiteReport): void {
  for (const [index, tab] of tabs.entries()) tab.ariaPressed = String(suites[index] === suite);
  const cases = new CaseExplorer(suite, report.run.private);
  explorer = cases;
  const lead = [...suiteLead(suite, report, DETAIL), ...remarks(suite), ...acceptance(suite, report)];
  replace(view, [
    html("div", "columns", card(lead, `verdict ${markOf(suite)}`), card(summaryTable(suite), "figures")),
    section("Stage by stage", "", [card(agentTable(suite), "figures")]),
    section("Trend", "plots", trendPlots(suite)),
    section("Cases", "", [suite.cases.length > 0 && cases.element]),
    section(
      "Prompt changes",
      "stack",
      promptDiffs(suite, (subset) => cases.showOnly(subset)),
    ),
    section("Base and head, case by case", "plots", casePlots(suite)),
    section(
      "Confusion",
      "columns",
      confusionMatrices(suite, (subset) => cases.showOnly(subset)),
    ),
    section("By tag", "", [card(tagTable(suite), "figures")]),
  ]);
}

function switchTheme(): void {
  const { dataset } = document.documentElement;
  const isDark = dataset.theme
    ? dataset.theme === "dark"
    : matchMedia("(prefers-color-scheme: dark)").matches;
  dataset.theme = isDark ? "light" : "dark";
}

append(document.body, [
  html(
    "header",
    "",
    html("strong", "", "prompt-evals"),
    html("nav", { "aria-label": "Suites" }, tabs.length > 1 && tabs),
    button("chip", switchTheme, "Light / dark"),
  ),
  html(
    "main",
    "",
    card(runLead(report, DETAIL), `verdict ${report.verdict}`),
    card(runRemarks(report, DETAIL)),
    view,
  ),
  html("footer", "", drawBlocks([smallPrint(report, suites)])),
]);
document.addEventListener("keydown", (event) => explorer?.onKey(event));
if (suites[0]) show(suites[0]);
