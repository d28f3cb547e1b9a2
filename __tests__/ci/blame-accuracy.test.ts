import { expect, test } from "vitest";
import { seededRandom } from "../../src/compare/random.ts";
import { digest } from "../../src/json.ts";
import { blameProject, harmedBy } from "../harness/blame.ts";
import type { Call } from "../harness/model-server.ts";

test("blame names the one harmful edit among thirteen in 95 of 100 runs, with a tenth of the cases flaky", {
  timeout: 900_000,
}, async () => {
  let right = 0;
  for (let seed = 1; seed <= 100; seed++) {
    const random = seededRandom(seed);
    const line = 1 + Math.floor(random() * 13);
    const shuffled = Array.from({ length: 50 }, (_, n) => ({ n, rank: random() }))
      .sort((a, b) => a.rank - b.rank)
      .map(({ n }) => n);
    // Two of the six broken cases are among the five that answer by the toss of a coin.
    const [broken, flaky] = [shuffled.slice(0, 6), shuffled.slice(4, 9)];
    const tosses = new Map<string, () => number>();
    // A coin for each request, so that the order in which calls arrive does not matter.
    const toss = ({ text }: Call) => {
      if (!tosses.has(text))
        tosses.set(text, seededRandom(Number.parseInt(digest([seed, text]).slice(0, 7), 16)));
      return (tosses.get(text)?.() ?? 0) < 0.5;
    };
    const { repo } = await blameProject(
      (call, n) => (broken.includes(n) && harmedBy(call, line)) || (flaky.includes(n) && toss(call)),
      50,
    );
    const blame = (await repo.run()).report.suites[0]?.blame ?? [];
    if (blame.length === 1 && blame[0]?.line === line) right++;
  }
  console.log(`Blame named the right line, and no other, in ${right} of 100 runs.`);
  expect(right).toBeGreaterThanOrEqual(95);
});
