// Simulated PRs on noisy models, judged by the product's own gate.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { mean } from "simple-statistics";
import { compareQuality } from "../src/compare/quality.ts";
import { seededRandom } from "../src/compare/random.ts";
import { chanceOfDrop, exceeds } from "../src/compare/statistics.ts";
import type { Observation, Sides } from "../src/compare/types.ts";

type Random = () => number;

/** A model is the true mean score of each of a suite's cases, and how answers scatter around it. */
export interface Model {
  name: string;
  drawSuite(size: number, random: Random): number[];
  answer(level: number, random: Random): Observation;
}

/** Each PR turns base's true levels into head's. */
export const PULL_REQUESTS = {
  harmless: (levels: number[]) => levels,
  sixBroken(levels: number[]) {
    const best = [...levels.entries()].sort(([, a], [, b]) => b - a).slice(0, 6);
    return levels.map((level, index) => (best.some(([broken]) => broken === index) ? 0 : level));
  },
  tenPointsThinly(levels: number[]) {
    const kept = Math.max(0, 1 - 0.1 / mean(levels));
    return levels.map((level) => level * kept);
  },
};

const LIMIT_POINTS = 2;

/** `dataFolder` holds noise/gpt-4o.json: task → one string a case, a character a run, `1` for a pass. */
export function modelsFrom(dataFolder: string): Model[] {
  const runs: Record<string, string[]> = JSON.parse(
    readFileSync(join(dataFolder, "noise/gpt-4o.json"), "utf8"),
  );
  const tasks = Object.values(runs).map((cases) => cases.map((results) => mean([...results].map(Number))));
  const graded = (score: number) => ({ pass: score >= 0.8, score });
  return [
    {
      name: "recorded",
      drawSuite(size, random) {
        const task = pick(tasks, random);
        return times(size, () => pick(task, random));
      },
      answer: (level, random) => graded(Number(random() < level)),
    },
    {
      name: "judge",
      drawSuite: (size, random) => times(size, () => (random() < 0.5 ? 1 : 0.7 + 0.3 * random())),
      answer: (level, random) => graded(mean(times(6, () => Number(random() < level)))),
    },
    {
      name: "similarity",
      drawSuite: (size, random) => times(size, () => 0.75 + 0.2 * random()),
      answer: (level, random) => graded(level === 0 ? 0 : level + 0.1 * (random() - 0.5)),
    },
  ];
}

export interface Scenario {
  model: Model;
  size: number;
  edit: (levels: number[]) => number[];
  /** How many answers base has beyond its first, where it is a recorded night. */
  baseDraws?: number;
}

export type Outcome = Awaited<ReturnType<typeof tryOnce>>;

/** The mean outcome of `trials` PRs. */
export async function simulate(scenario: Scenario, trials: number): Promise<Outcome> {
  const random = seededRandom(scenario.size);
  const outcomes: Outcome[] = [];
  for (let trial = 0; trial < trials; trial++) outcomes.push(await tryOnce(scenario, random));
  const of = (key: keyof Outcome) => mean(outcomes.map((outcome) => outcome[key]));
  return {
    blocked: of("blocked"),
    warned: of("warned"),
    calls: of("calls"),
    covered: of("covered"),
    plainLimit: of("plainLimit"),
    mcNemar: of("mcNemar"),
  };
}

async function tryOnce({ model, size, edit, baseDraws = Infinity }: Scenario, random: Random) {
  const base = model.drawSuite(size, random);
  const head = edit(base);
  let pairs = 0;
  const ask = (index: number) => {
    pairs++;
    return { base: model.answer(base[index] ?? 0, random), head: model.answer(head[index] ?? 0, random) };
  };
  const firsts = base.map((_, index) => ask(index));
  const { passRate, score } = await compareQuality(
    firsts.map((first) => ({ weight: 1, first })),
    { passRate: LIMIT_POINTS, score: LIMIT_POINTS },
    async (index, draw) => ({ ...ask(index), ...(draw > baseDraws && { base: undefined }) }),
  );
  const statuses = [passRate.status, score.status];
  const truth = mean(head) - mean(base);
  return {
    blocked: Number(statuses.includes("fail")),
    warned: Number(statuses.includes("warn") && !statuses.includes("fail")),
    calls: pairs / size,
    covered: Number(!exceeds(score.interval[0], truth) && !exceeds(truth, score.interval[1])),
    plainLimit: Number(plainLimitBlocks(firsts)),
    mcNemar: Number(mcNemarBlocks(firsts)),
  };
}

function plainLimitBlocks(firsts: Sides<Observation>[]): boolean {
  return (["pass", "score"] as const).some((key) =>
    exceeds(100 * mean(firsts.map(({ base, head }) => Number(base[key]) - Number(head[key]))), LIMIT_POINTS),
  );
}

/** With one answer a side, the stratified test is McNemar's, one-sided. */
function mcNemarBlocks(firsts: Sides<Observation>[]): boolean {
  const pairs = firsts.map(({ base, head }) => ({
    weight: 1,
    base: [Number(base.pass)],
    head: [Number(head.pass)],
  }));
  return chanceOfDrop(pairs) < 0.05;
}

function times<T>(count: number, make: () => T): T[] {
  return Array.from({ length: count }, make);
}

function pick<T>(items: T[], random: Random): T {
  return items[Math.floor(random() * items.length)] as T;
}
