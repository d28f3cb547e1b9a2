// The tables: base against head, by tag, by stage of an agent, and night by night.
import type { Sides } from "../../compare/types.ts";
import { type Block, code, type Line, paragraph, table } from "../document.ts";
import * as format from "../format.ts";
import type { AgentSummary, SuiteReport, Summary, TrendPoint } from "../types.ts";

interface Scale {
  show(value: Figure, limits?: number[]): string;
  change(base: number, head: number, limits?: number[]): string;
}

interface Measure extends Scale {
  name: string;
  gates: string[];
}

const points = (show: Scale["show"]): Scale => ({ show, change: format.pointsChange });
const relative = (show: Scale["show"]): Scale => ({ show, change: format.percentChange });

export const MEASURES: Record<keyof Summary, Measure> = {
  passRate: { name: "Pass rate", ...points(format.percent), gates: ["max_pass_rate_drop", "min_pass_rate"] },
  score: { name: "Score", ...points(format.score), gates: ["max_score_drop", "min_score"] },
  costPerCase: { name: "Cost per case", ...relative(format.dollars), gates: ["max_cost_increase"] },
  tokensPerCase: { name: "Tokens per case", ...relative(format.whole), gates: [] },
  p50LatencyMs: { name: "Latency p50", ...relative(format.milliseconds), gates: ["max_latency_increase"] },
  p95LatencyMs: { name: "Latency p95", ...relative(format.milliseconds), gates: ["max_p95_latency_ms"] },
};

type Figure = number | null | undefined;

function changeOf(scale: Scale, base: Figure, head: Figure, limits?: number[]): string {
  return typeof base === "number" && typeof head === "number"
    ? scale.change(base, head, limits)
    : format.UNKNOWN;
}

/** Rows are name, base, head, change. The columns of a side that did not run are left out. */
function comparison(title: string, sides: Sides<unknown>, rows: Line[][]): Block[] {
  const isShown = [true, sides.base, sides.head, sides.base && sides.head];
  const shown = <T>(row: T[]) => row.filter((_, column) => isShown[column]);
  return sides.base || sides.head ? table(shown([title, "Base", "Head", "Change"]), rows.map(shown)) : [];
}

function row(name: string, scale: Scale, { base, head }: Sides<Figure>, limits?: number[]): Line[] {
  return [
    [name],
    [scale.show(base, limits)],
    [scale.show(head, limits)],
    [changeOf(scale, base, head, limits)],
  ];
}

/** The limits that the gates' messages name. */
export function limitsOf({ gates }: SuiteReport): number[] {
  return gates.flatMap(({ message }) => /\((?:limit|at least) ([\d.]+)/.exec(message)?.[1] ?? []).map(Number);
}

export function summaryTable(suite: SuiteReport): Block[] {
  const rows = (Object.keys(MEASURES) as (keyof Summary)[]).map((key) => {
    const measure = MEASURES[key];
    const cells = row(
      measure.name,
      measure,
      { base: suite.base?.[key], head: suite.head?.[key] },
      limitsOf(suite),
    );
    const range = key === "passRate" || key === "score" ? suite.intervals?.[key] : undefined;
    const gate = suite.gates.find(({ name, status }) => status !== "pass" && measure.gates.includes(name));
    if (range) cells.at(-1)?.push(` (${format.interval(range)})`);
    if (gate) cells[0]?.push(" ", { mark: suite.accepted ? "accepted" : gate.status });
    return cells;
  });
  return comparison("Measure", suite, rows);
}

/** "92% → 85% (−7 points)" */
export function movement(key: keyof Summary, { base, head }: Sides<Summary | null>): string {
  const measure = MEASURES[key];
  const change = changeOf(measure, base?.[key], head?.[key]);
  if (change === "none" || change === format.UNKNOWN) return measure.show(head?.[key]);
  return `${measure.show(base?.[key])} → ${measure.show(head?.[key])} (${change})`;
}

/** The tags that lost most come first. */
export function tagTable({ tags, head }: SuiteReport): Block[] {
  const gain = (tag: Sides<Summary | null>) => (tag.head?.passRate ?? 0) - (tag.base?.passRate ?? 0);
  const cost = head?.costPerCase ? "costPerCase" : "tokensPerCase";
  const keys = ["passRate", "score", cost, "p95LatencyMs"] as const;
  const rows = tags
    .toSorted((a, b) => gain(a) - gain(b))
    .map((tag) => [[tag.tag], [format.whole(tag.cases)], ...keys.map((key) => [movement(key, tag)])]);
  return table(["Tag", "Cases", ...keys.map((key) => MEASURES[key].name)], rows);
}

export function losingStage({ agent }: SuiteReport): Line {
  if (!agent?.losingStage) return [];
  const stage = agent.losingStage;
  const [base, head] = [agent.base, agent.head].map((side) => format.mean(countOf(side?.funnel, stage)));
  return ["First stage to lose ground: ", code(stage), `, from ${base} to ${head} per case.`];
}

function countOf(counts: Record<string, number> | undefined, key: string): number {
  return counts && Object.hasOwn(counts, key) ? (counts[key] ?? 0) : 0;
}

export function agentTable({ agent }: SuiteReport): Block[] {
  if (!agent) return [];
  const { base, head } = agent;
  const means: Scale = { show: format.mean, change: format.meanChange };
  const counts = (key: "funnel" | "stopReasons", name: (item: string) => string) =>
    Object.keys({ ...base?.[key], ...head[key] }).map((item) =>
      row(name(item), means, { base: countOf(base?.[key], item), head: countOf(head[key], item) }),
    );
  const single = (name: string, key: Exclude<keyof AgentSummary, "funnel" | "stopReasons">) =>
    (head[key] ?? base?.[key] ?? null) === null
      ? []
      : [row(name, means, { base: base?.[key], head: head[key] })];
  return comparison("Agent", agent, [
    ...counts("funnel", (stage) => `Stage ${stage}, per case`),
    ...single("p@5", "precisionAt5"),
    ...single("p@10", "precisionAt10"),
    ...single("Iterations per case", "iterations"),
    ...counts("stopReasons", (reason) => `Cases stopped by ${reason}`),
  ]);
}

export const TREND_MEASURES = ["passRate", "costPerCase", "p95LatencyMs"] as const;
const MOST_NIGHTS = 30;

/** One line for each measure, over the last nights. */
export function trendRows(trend: TrendPoint[]) {
  const reference = trend.findLast((night) => night.reference);
  return (trend.length > 0 ? TREND_MEASURES : []).map((key) => {
    const { name, show } = MEASURES[key];
    const values = trend.slice(-MOST_NIGHTS).map((night) => night[key]);
    return {
      name,
      line: format.sparkline(values),
      reference: show(reference?.[key]),
      latest: show(values.at(-1)),
    };
  });
}

export function trendBlocks({ trend = [] }: SuiteReport): Block[] {
  if (trend.length === 0) return [];
  const rows = trendRows(trend).map(({ name, line, reference, latest }) => [
    [name],
    [line],
    [reference],
    [latest],
  ]);
  const header = [
    "Trend",
    `Last ${format.counted(Math.min(trend.length, MOST_NIGHTS), "run")}`,
    "Reference",
    "Latest",
  ];
  const date = trend.findLast((night) => night.reference)?.date.slice(0, 10);
  return [...table(header, rows), ...paragraph(date ? [`The reference is the run of ${date}.`] : [])];
}
