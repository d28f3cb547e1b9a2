import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { compareQuality } from "../src/compare/quality.ts";
import { seededRandom } from "../src/compare/random.ts";
import { compareCost, compareLatency } from "../src/compare/rise.ts";
import { chanceAbove, chanceOfDrop, total } from "../src/compare/statistics.ts";
import type { Observation, Sides } from "../src/compare/types.ts";

const LIMITS = { passRate: 2, score: 2 };
const SEEDED = { seed: 1, numRuns: 200 };

/** Case and draw (0 for the first answers) → both sides' values. */
type Script = (index: number, draw: number) => Sides<number>;

const times = <T>(count: number, make: (index: number) => T) =>
  Array.from({ length: count }, (_, index) => make(index));
const graded = (score: number): Observation => ({ pass: score >= 0.8, score });
const stratum = (base: number[], head: number[], weight = 1) => ({ weight, base, head });
const passes = (count: number, of = 6) => times(of, (index) => Number(index < count));
const flips = (worse: number, better: number) => [
  ...times(worse, () => stratum([1], [0])),
  ...times(better, () => stratum([0], [1])),
];
const breaking =
  (broken: number, fixed = 0): Script =>
  (index) => ({ base: Number(index < broken || index >= broken + fixed), head: Number(index >= broken) });

function recording(script: Script, baseDraws = Infinity) {
  const asked: string[] = [];
  const askAgain = async (index: number, draw: number) => {
    asked.push(`${index}/${draw}`);
    const { base, head } = script(index, draw);
    return { base: draw > baseDraws ? undefined : base, head };
  };
  return { asked, askAgain };
}

interface QualityOptions {
  weights?: number[];
  limits?: Parameters<typeof compareQuality>[1];
  baseDraws?: number;
}

async function quality(size: number, script: Script, options: QualityOptions = {}) {
  const { asked, askAgain } = recording(script, options.baseDraws);
  const cases = times(size, (index) => {
    const { base, head } = script(index, 0);
    return { weight: options.weights?.[index] ?? 1, first: { base: graded(base), head: graded(head) } };
  });
  const findings = await compareQuality(cases, options.limits ?? LIMITS, async (index, draw) => {
    const { base, head } = await askAgain(index, draw);
    return { base: base === undefined ? undefined : graded(base), head: graded(head) };
  });
  return { ...findings, asked };
}

describe("against SciPy 1.17", () => {
  const weighted = [
    stratum([1], [0.5], 3),
    stratum([0.5], [0.75]),
    stratum([0.75], [0.25]),
    stratum([1], [0.75], 2),
    stratum([0.25], [0.5]),
    stratum([1], [0], 0.5),
  ];
  const threeCases = [
    stratum(passes(6), passes(1)),
    stratum(passes(4), passes(3)),
    stratum(passes(2), passes(3)),
  ];
  const scores = stratum([0.9, 0.8, 1, 0.7, 0.85, 0.95], [0.6, 0.75, 0.4, 0.8, 0.5, 0.65]);

  test.each([
    ["fisher_exact", [stratum(passes(6), passes(0))], 0.0010822510822510823],
    ["fisher_exact, unequal sides", [stratum(passes(5), passes(1, 4))], 0.11904761904761905],
    ["binomtest", flips(9, 2), 0.03271484375],
    ["hypergeom, convolved", threeCases, 0.09447696663605755],
    ["permutation_test", [scores], 0.006493506493506494],
    ["permutation_test, weighted pairs", weighted, 0.109375],
  ])("the exact test equals %s", (_, strata, expected) => {
    expect(chanceOfDrop(strata)).toBeCloseTo(expected, 12);
  });

  test("the normal approximation is close to binomtest", () => {
    expect(chanceOfDrop(flips(19, 6))).toBeCloseTo(0.007316648960113525, 2);
    expect(chanceOfDrop(flips(5200, 4800)) / 3.2967577993361714e-5).toBeCloseTo(1, 2);
  });

  test("the normal tail equals norm.sf", () => {
    expect(chanceAbove(2.65)).toBeCloseTo(4.02458854e-3, 8);
    expect(chanceAbove(5)).toBeCloseTo(2.86651572e-7, 12);
  });

  test("intervals equal norm.interval", async () => {
    const near = (ends: number[]) => ends.map((end) => expect.closeTo(end, 7));
    const askedOnce = await quality(100, breaking(2, 1));
    expect(askedOnce.passRate.interval).toEqual(near([-0.04394757202228516, 0.023947572022285153]));
    const base = [1, 0.9, 0.95, 1, 0.85, 0.9, 1];
    const head = [0.3, 0.2, 0.4, 0.25, 0.3, 0.35, 0.1];
    const askedAgain = await quality(1, (_, draw) => ({ base: base[draw] ?? 0, head: head[draw] ?? 0 }));
    expect(askedAgain.score.interval).toEqual(near([-0.7598815474485949, -0.5734517858847386]));
  });
});

test("a seed gives the same numbers in 0..1, and another seed others", () => {
  const numbers = times(100, seededRandom(1));
  expect(times(100, seededRandom(1))).toEqual(numbers);
  expect(times(100, seededRandom(2))).not.toEqual(numbers);
  expect(numbers.every((number) => number >= 0 && number < 1)).toBe(true);
});

describe("quality", () => {
  const score = fc.oneof(
    fc.constantFrom(0, 1, 1),
    fc.integer({ min: 0, max: 100 }).map((n) => n / 100),
  );
  const suites = fc.array(fc.record({ weight: fc.integer({ min: 1, max: 5 }), base: score, head: score }), {
    minLength: 1,
    maxLength: 60,
    size: "max",
  });

  test("a deterministic model gets the plain rates and the plain limit's verdict", () =>
    fc.assert(
      fc.asyncProperty(suites, async (cases) => {
        const weights = cases.map(({ weight }) => weight);
        const found = await quality(cases.length, (index) => cases[index] ?? { base: 0, head: 0 }, {
          weights,
        });
        for (const side of ["base", "head"] as const) {
          expect(found.passRate[side]).toBe(cases.filter((each) => each[side] >= 0.8).length / cases.length);
          expect(found.score[side]).toBe(
            total(cases, (each) => each.weight * each[side]) / total(weights, Number),
          );
        }
        for (const { status, base, head } of [found.passRate, found.score]) {
          expect(status).toBe(base - head > 0.020000001 ? "fail" : "pass");
        }
      }),
      SEEDED,
    ));

  test("with a noisy model no figure contradicts the status, and the same draws give the same result", () =>
    fc.assert(
      fc.asyncProperty(suites, fc.constantFrom(0, 1, 6, Infinity), async (cases, baseDraws) => {
        const script: Script = (index, draw) => {
          const random = seededRandom(index * 10 + draw);
          return {
            base: Number(random() < (cases[index]?.base ?? 0)),
            head: Number(random() < (cases[index]?.head ?? 0)),
          };
        };
        const found = await quality(cases.length, script, { baseDraws });
        const { status, base, head, interval, cases: estimates } = found.passRate;
        expect(base - head > 0.020000001).toBe(status !== "pass");
        expect(total(estimates, (each) => each.head) / cases.length).toBeCloseTo(head, 12);
        expect(interval[0]).toBeLessThanOrEqual(head - base);
        expect(interval[1]).toBeGreaterThanOrEqual(head - base);
        if (status === "fail") expect(interval[1]).toBeLessThanOrEqual(0);
        if (status === "warn") expect(interval[1]).toBeGreaterThanOrEqual(0);
        expect(new Set(found.asked).size).toBe(found.asked.length);
        expect(await quality(cases.length, script, { baseDraws })).toEqual(found);
      }),
      { ...SEEDED, numRuns: 60 },
    ));

  test("ten broken cases beside seven fixed ones block", async () => {
    expect((await quality(100, breaking(10, 7))).passRate.status).toBe("fail");
  });

  test("a stale first answer on base cannot decide", async () => {
    const found = await quality(100, (index, draw) => ({
      base: Number(index >= 40 || draw === 0),
      head: Number(index >= 40),
    }));
    expect(found.passRate).toMatchObject({ status: "pass", base: 0.6, head: 0.6 });
  });

  test("weights count in the score and not in the pass rate", async () => {
    const found = await quality(100, breaking(1), { weights: [10] });
    expect([found.passRate.status, found.score.status]).toEqual(["pass", "fail"]);
  });

  test("gates that are off ask nothing and pass", async () => {
    const found = await quality(20, breaking(10), { limits: { passRate: false, score: false } });
    expect(found).toMatchObject({
      asked: [],
      passRate: { status: "pass", head: 0.5 },
      score: { status: "pass" },
    });
  });

  test.each([
    { baseDraws: 6, broken: 1, status: "fail" },
    { baseDraws: 1, broken: 3, status: "fail" },
    { baseDraws: 0, broken: 5, status: "fail" },
    { baseDraws: 0, broken: 1, status: "warn" },
  ])(
    "$broken of 20 broken, against $baseDraws recorded draws: $status",
    async ({ baseDraws, broken, status }) => {
      expect((await quality(20, breaking(broken), { baseDraws })).passRate.status).toBe(status);
    },
  );

  test("a small or noisy suite is told so, and a steady one of 50 cases is not", async () => {
    expect((await quality(20, breaking(0))).blindSpot).toMatch(/worth 5 points.*takes 50 cases/);
    expect((await quality(50, breaking(1), { limits: { passRate: 2, score: 1 } })).blindSpot).toBeUndefined();
    const noisy = await quality(100, (index, draw) =>
      draw === 0 ? breaking(5, 5)(index, 0) : { base: 1, head: 1 },
    );
    expect(noisy.blindSpot).toMatch(/vary enough to move the pass rate/);
  });

  test("100,000 cases, thousands of them noisy and 3,000 broken", async () => {
    const random = seededRandom(1);
    const found = await quality(100_000, (index) =>
      index >= 90_000 ? { base: Math.round(random()), head: Math.round(random()) } : breaking(3000)(index, 0),
    );
    expect(found.passRate.status).toBe("fail");
    expect(found.passRate.base - found.passRate.head).toBeCloseTo(0.03, 2);
  });
});

describe("cost", () => {
  async function cost(size: number, head: (index: number, draw: number) => number, baseDraws?: number) {
    const script: Script = (index, draw) => ({ base: 1e-6, head: head(index, draw) * 1e-6 });
    const { asked, askAgain } = recording(script, baseDraws);
    const first = times(size, (index) => script(index, 0));
    return { ...(await compareCost(first, 50, askAgain)), pairs: asked.length };
  }

  test("a rise of exactly the limit passes, and a plain one fails, with no call", async () => {
    expect(await cost(20, () => 1.5)).toMatchObject({ status: "pass", pairs: 0 });
    expect(await cost(20, () => 1.6)).toMatchObject({ status: "fail", pairs: 0 });
  });

  test("a suite of three whose cost doubles fails, unless base cannot be asked again", async () => {
    expect(await cost(3, () => 2)).toMatchObject({ status: "fail", base: 1e-6, head: 2e-6 });
    expect((await cost(3, () => 2, 0)).status).toBe("warn");
  });

  test("one case that always runs away fails, after a bounded number of calls", async () => {
    const found = await cost(1000, (index, draw) =>
      index === 500 ? 900 + draw : 0.9 + ((index + draw) % 3) / 10,
    );
    expect(found.status).toBe("fail");
    expect(found.pairs).toBeLessThanOrEqual(120);
  });

  test("long answers now and then do not block a real rise within the limit", async () => {
    const longAt = (draws: number[]) => (index: number, draw: number) =>
      index === 0 && draws.includes(draw) ? 500 : 1.2;
    expect((await cost(30, longAt([0]))).status).toBe("pass");
    expect((await cost(30, longAt([0, 1]))).status).toBe("warn");
  });
});

describe("latency", () => {
  test.each([1, 7, 1000])("%i cases: distinct draws, and a steady slowdown fails", async (size) => {
    const { asked, askAgain } = recording(() => ({ base: 100, head: 200 }));
    expect(await compareLatency(size, 20, askAgain)).toEqual({ status: "fail", base: 100, head: 200 });
    expect(new Set(asked).size).toBe(20);
  });

  test("jitter takes medians past the limit often, and blocks almost never", async () => {
    const random = seededRandom(1);
    const { askAgain } = recording(() => ({ base: 10 ** random(), head: 10 ** random() }));
    const statuses: string[] = [];
    for (let run = 0; run < 500; run++) statuses.push((await compareLatency(50, 10, askAgain)).status);
    expect(statuses.filter((status) => status === "warn").length).toBeGreaterThan(50);
    expect(statuses.filter((status) => status === "fail").length).toBeLessThanOrEqual(5);
  });

  test("with no fresh timing of base it does not pass", async () => {
    const { askAgain } = recording(() => ({ base: 1, head: 1 }), 0);
    expect((await compareLatency(5, 20, askAgain)).status).toBe("warn");
  });
});

test("a drop beyond doubt is not asked about again and again", async () => {
  const found = await quality(100, (index, draw) => ({
    base: 1,
    head: index < 30 || (index === 30 && draw === 0) ? 0 : 1,
  }));
  expect([found.passRate.status, found.asked.length]).toEqual(["fail", 2 * 31]);
});
