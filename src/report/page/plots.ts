import { scoreChange } from "../cases.ts";
import { MEASURES, TREND_MEASURES } from "../findings/figures.ts";
import { counted, dollars, milliseconds, signed, whole } from "../format.ts";
import type { CaseReport, SuiteReport, TrendPoint } from "../types.ts";
import { type Child, html, svg } from "./dom.ts";

const [WIDTH, HEIGHT] = [360, 150];
const [LEFT, RIGHT, TOP, BOTTOM] = [52, 352, 10, 128];
const BINS = 20;

type Show = (value: number) => string;

/** Axis labels are spread evenly: `across` from the left, `up` from the bottom. */
function plot(title: string, caption: Child, axes: { across: string[]; up: string[] }, marks: Child): Child {
  const up = axes.up.map((text, index) => {
    const y = BOTTOM - ((BOTTOM - TOP) * index) / (axes.up.length - 1);
    return [
      svg("line", { x1: LEFT, x2: RIGHT, y1: y, y2: y }),
      svg("text", { x: LEFT - 6, y: y + 3, "text-anchor": "end" }, text),
    ];
  });
  const across = axes.across.map((text, index) => {
    const share = index / (axes.across.length - 1);
    const anchor = ["start", "middle", "end"][share * 2] ?? "middle";
    return svg("text", { x: LEFT + (RIGHT - LEFT) * share, y: HEIGHT - 6, "text-anchor": anchor }, text);
  });
  const picture = svg(
    "svg",
    { viewBox: `0 0 ${WIDTH} ${HEIGHT}`, role: "img", "aria-label": title },
    up,
    across,
    marks,
  );
  return html("figure", "card", html("h4", "", title), html("p", "muted", caption), picture);
}

interface Histogram {
  /** Class → values. */
  series: Record<string, number[]>;
  range: [number, number];
  show: Show;
  /** Series that share bins stand side by side. */
  paired: boolean;
}

function histogram(
  title: string,
  caption: Child,
  { series, range: [low, high], show, paired }: Histogram,
): Child {
  const at = (bin: number) => low + ((high - low) * bin) / BINS;
  const binned = Object.entries(series).map(([name, values]) => {
    const counts = new Array<number>(BINS).fill(0);
    for (const value of values) {
      const bin = Math.min(BINS - 1, Math.floor(((value - low) / (high - low)) * BINS));
      counts[bin] = (counts[bin] ?? 0) + 1;
    }
    return { name, counts };
  });
  const most = Math.max(1, ...binned.flatMap(({ counts }) => counts));
  const slot = (RIGHT - LEFT) / BINS;
  const width = (slot - 2) / (paired ? binned.length : 1);
  const bars = binned.map(({ name, counts }, place) =>
    counts.map((count, bin) => {
      const height = Math.max(1.5, ((BOTTOM - TOP) * count) / most);
      const x = LEFT + slot * bin + 1 + (paired ? place * width : 0);
      const tip = svg(
        "title",
        {},
        `${name}: ${counted(count, "case")}, ${show(at(bin))} to ${show(at(bin + 1))}`,
      );
      return count > 0 && svg("rect", { class: name, x, y: BOTTOM - height, width, height }, tip);
    }),
  );
  return plot(
    title,
    caption,
    { across: [0, BINS / 2, BINS].map((bin) => show(at(bin))), up: ["0", whole(most)] },
    bars,
  );
}

function scorePlot(cases: CaseReport[]): Child {
  const changes = cases.filter(({ base, head }) => base && head).map(scoreChange);
  if (changes.length === 0) return undefined;
  const series = {
    worse: changes.filter((change) => change < 0),
    better: changes.filter((change) => change > 0),
  };
  const same = changes.length - series.worse.length - series.better.length;
  const caption = [legend("worse", series.worse), legend("better", series.better), `${whole(same)} the same`];
  const show = (change: number) => signed(Number(change.toFixed(1)));
  return histogram("Change in score", caption, { series, range: [-1, 1], show, paired: false });
}

function legend(name: string, values?: number[]): Child {
  return html("span", `legend ${name}`, values ? `${whole(values.length)} ${name}` : name);
}

function sidesPlot(
  title: string,
  cases: CaseReport[],
  key: "latencyMs" | "usd" | "tokens",
  show: Show,
): Child {
  const sides = (["base", "head"] as const)
    .map((side) => [side, cases.flatMap((item) => item[side]?.[key] ?? [])] as const)
    .filter(([, values]) => values.length > 0);
  const high = sides.flatMap(([, values]) => values).reduce((a, b) => Math.max(a, b), 0);
  const caption = sides.map(([side]) => legend(side));
  return (
    high > 0 &&
    histogram(title, caption, { series: Object.fromEntries(sides), range: [0, high], show, paired: true })
  );
}

export function casePlots({ cases }: SuiteReport): Child[] {
  return [
    scorePlot(cases),
    sidesPlot("Latency", cases, "latencyMs", milliseconds),
    sidesPlot("Cost", cases, "usd", dollars) || sidesPlot("Tokens", cases, "tokens", whole),
  ];
}

export function trendPlots({ trend = [] }: SuiteReport): Child[] {
  return TREND_MEASURES.map((key) => {
    const { name, show } = MEASURES[key];
    const known = trend.flatMap((night, index) =>
      night[key] === null ? [] : [{ night, index, value: night[key] }],
    );
    if (known.length === 0) return undefined;
    const values = known.map(({ value }) => value);
    const [low, high] = [Math.min(...values), Math.max(...values)];
    const points = known.map(({ night, index, value }) => ({
      cx: LEFT + (RIGHT - LEFT) * (trend.length > 1 ? index / (trend.length - 1) : 0.5),
      cy: BOTTOM - (BOTTOM - TOP) * (high > low ? (value - low) / (high - low) : 0.5),
      night,
    }));
    const line = svg("polyline", { points: points.map(({ cx, cy }) => `${cx},${cy}`).join(" ") });
    const dots = points.map(({ night, ...at }) => {
      const look = night.reference ? { class: "reference", r: 4.5 } : { class: "head", r: 2.2 };
      return svg("circle", { ...at, ...look }, svg("title", {}, `${dayOf(night)}: ${show(night[key])}`));
    });
    const axes = {
      across: [dayOf(trend[0]), dayOf(trend.at(-1))],
      up: high > low ? [show(low), show(high)] : ["", show(low), ""],
    };
    return plot(name, [legend("reference"), `latest ${show(values.at(-1))}`], axes, [line, dots]);
  });
}

const dayOf = (night?: TrendPoint) => night?.date.slice(0, 10) ?? "";
