// Scheduled runs, night by night, as text.
import { type Block, paragraph, table } from "./document.ts";
import { MEASURES } from "./findings/figures.ts";
import { counted } from "./format.ts";
import type { TrendPoint } from "./types.ts";

export const TREND_MEASURES = ["passRate", "costPerCase", "p95LatencyMs"] as const;
const MOST_NIGHTS = 30;
const BARS = "▁▂▃▄▅▆▇█";

export const dayOf = (night?: TrendPoint) => night?.date.slice(0, 10) ?? "";

export function trendBlocks(trend: TrendPoint[]): Block[] {
  const header = [
    "Trend",
    `Last ${counted(Math.min(trend.length, MOST_NIGHTS), "run")}`,
    "Reference",
    "Latest",
  ];
  const rows = trendRows(trend).map(({ name, bars, reference, latest }) => [
    [name],
    [bars],
    [reference],
    [latest],
  ]);
  const night = referenceOf(trend);
  return [
    ...table(header, rows),
    ...paragraph(night ? [`The reference is the run of ${dayOf(night)}.`] : []),
  ];
}

/** For Slack, which has no tables. */
export function trendLines(trend: TrendPoint[]): string[] {
  return trendRows(trend).map(
    ({ name, bars, reference, latest }) => `${name} ${bars} ${latest} (reference ${reference})`,
  );
}

const referenceOf = (trend: TrendPoint[]) => trend.findLast(({ reference }) => reference);

function trendRows(trend: TrendPoint[]) {
  if (trend.length === 0) return [];
  return TREND_MEASURES.map((key) => {
    const { name, show } = MEASURES[key];
    const bars = sparkline(trend.slice(-MOST_NIGHTS).map((night) => night[key]));
    return { name, bars, reference: show(referenceOf(trend)?.[key]), latest: show(trend.at(-1)?.[key]) };
  });
}

/** From the least value to the greatest; an unknown one is a dot. */
function sparkline(values: (number | null)[]): string {
  const known = values.filter((value) => value !== null);
  const [low, high] = [Math.min(...known), Math.max(...known)];
  const level = (value: number) => (high - low < 1e-12 ? 0.5 : (value - low) / (high - low));
  return values.map((value) => (value === null ? "·" : BARS[Math.round(level(value) * 7)])).join("");
}
