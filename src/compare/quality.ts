import { type AskedCase, askedOnce, askUpTo, MOST_DRAWS } from "./draws.ts";
import { findingOf, type Measure, statusOf } from "./finding.ts";
import { isNoisy, isPlainlyBroken, mayHaveBrokenCases, mayHaveThinDrop, suspectsOf } from "./looks.ts";
import { exceeds, total } from "./statistics.ts";
import type { AskAgain, CaseTrend, Finding, Observation, QualityFindings, Sides } from "./types.ts";

/** In points; `false` is off. */
interface Limits {
  passRate: number | false;
  score: number | false;
}

type WeightedCase = AskedCase<Observation> & { weight: number };

const FIRST_LOOK_DRAWS = [1, 2, 4, MOST_DRAWS];
const SECOND_LOOK_ROUNDS = 4;
/** From here on, one case is worth no more than the default limit. */
const ENOUGH_CASES = 50;
/** How far a case's share of passes must move for it to be broken or fixed rather than flaky. */
const CLEAR_SHIFT = 2 / 3;

/** Tells a drop in pass rate or score from noise, asking again where it has to. docs/noise.md explains how. */
export async function compareQuality(
  cases: { weight: number; first: Sides<Observation> }[],
  limits: Limits,
  askAgain: AskAgain<Observation>,
): Promise<QualityFindings> {
  const asked = cases.map(({ weight, first }, index) => ({ weight, ...askedOnce(first, index) }));
  await lookForBrokenCases(asked, limits, askAgain);
  await lookForThinDrop(asked, limits, askAgain);
  const [passes, scores] = measuresOf(asked, limits);
  const [passRate, score] = [findingOf(passes), findingOf(scores)];
  const blindSpot = [passRate, score].some(({ status }) => status === "fail")
    ? undefined
    : (tooNoisy("pass rate", passes, passRate) ?? tooNoisy("score", scores, score) ?? tooSmall(passes));
  return { passRate, score, trends: asked.map(trendOf), ...(blindSpot && { blindSpot }) };
}

async function lookForBrokenCases(cases: WeightedCase[], limits: Limits, askAgain: AskAgain<Observation>) {
  const chosen = measuresOf(cases, limits).map(suspectsOf);
  const suspects = cases.filter(({ index }) => chosen.some((isSuspect) => isSuspect[index]));
  if (suspects.length === 0) return;
  for (const draws of FIRST_LOOK_DRAWS) {
    await askUpTo(draws, suspects, askAgain);
    const open = measuresOf(cases, limits).filter(mayHaveBrokenCases);
    // One fresh answer is too few to tell a broken case from a flaky one.
    if (open.length === 0 || (draws > 1 && open.every(isPlainlyBroken))) return;
  }
}

async function lookForThinDrop(cases: WeightedCase[], limits: Limits, askAgain: AskAgain<Observation>) {
  for (let rounds = 0; rounds < SECOND_LOOK_ROUNDS; rounds++) {
    const measures = measuresOf(cases, limits);
    if (measures.some((measure) => statusOf(measure).status === "fail")) return;
    if (!measures.some((measure) => mayHaveThinDrop(measure, rounds))) return;
    await askUpTo(rounds + 1, cases, askAgain);
  }
}

/** The pass rate, in which every case counts alike, and the weighted score. */
function measuresOf(cases: WeightedCase[], limits: Limits): [Measure, Measure] {
  const measure = (name: keyof Limits, valueIn: (answer: Observation) => number) => ({
    limit: limits[name] === false ? Infinity : limits[name] / 100,
    samples: cases.map(({ weight, first, fresh }) => ({
      weight: name === "score" ? weight : 1,
      first: { base: valueIn(first.base), head: valueIn(first.head) },
      fresh: { base: fresh.base.map(valueIn), head: fresh.head.map(valueIn) },
    })),
  });
  return [measure("passRate", passOf), measure("score", ({ score }) => score)];
}

function passOf({ pass }: Observation): number {
  return Number(pass);
}

function trendOf({ first, fresh }: WeightedCase): CaseTrend {
  const shareOfPasses = (side: keyof Sides<number>) =>
    (passOf(first[side]) + total(fresh[side], passOf)) / (1 + fresh[side].length);
  const [base, head] = [shareOfPasses("base"), shareOfPasses("head")];
  if (exceeds(base - head, CLEAR_SHIFT)) return "broken";
  if (exceeds(head - base, CLEAR_SHIFT)) return "fixed";
  return Number.isInteger(base) && Number.isInteger(head) ? "steady" : "flaky";
}

function tooNoisy(name: string, measure: Measure, { interval: [lower, upper] }: Finding): string | undefined {
  const margin = (upper - lower) / 2;
  if (!isNoisy(measure) || !exceeds(margin, measure.limit)) return undefined;
  return `The model's answers vary enough to move the ${name} by ${points(margin)} either way, so a drop of ${points(measure.limit)} could go unseen; more cases or \`repeats\` would narrow that.`;
}

function tooSmall({ samples: { length }, limit }: Measure): string | undefined {
  if (length === 0 || length >= ENOUGH_CASES || limit === 0 || !exceeds(1 / length, limit)) return undefined;
  return `Each case is worth ${points(1 / length)} of the pass rate, so this suite is too small to show a drop of ${points(limit)}; that takes ${Math.ceil(1 / limit)} cases.`;
}

function points(share: number): string {
  const rounded = Number((share * 100).toFixed(1));
  return `${rounded} ${rounded === 1 ? "point" : "points"}`;
}
