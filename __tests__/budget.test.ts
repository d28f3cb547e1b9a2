import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "vitest";
import { configWith, labelledCases, labellingProject } from "./harness/labelling.ts";
import { problemsIn } from "./harness/outcomes.ts";

/** An answer of 10 tokens costs a cent. */
const prices = { "acme:large": { input: 0, output: 1000 } };
const budgetOf = (budget_usd: number, max_tokens: number) => ({
  "prompt-evals.yml": configWith({ params: { max_tokens } }, { prices, budget_usd }),
});

test("a run stops before it passes the budget, and the next one goes on from there", async () => {
  const { repo, model } = await labellingProject(budgetOf(0.125, 20));

  const stopped = await repo.run(["--all"]);
  expect([stopped.code, model.calls.length]).toEqual([2, 12]);
  expect(stopped.report.spend).toEqual({ calls: 12, cached: 0, usd: 0.12 });
  expect(problemsIn(stopped.report)).toContain("would pass budget_usd ($0.125)");

  expect((await repo.run(["--all"])).report).toMatchObject({
    verdict: "pass",
    spend: { calls: 8, usd: 0.08 },
  });
});

test("calls in flight count against the budget, even where they cost far more than estimated", async () => {
  const { repo, model } = await labellingProject(budgetOf(3.5, 1), () =>
    sleep(50, { text: "ok", outputTokens: 1000 }),
  );

  const { code, report } = await repo.run(["--all"]);

  expect([code, report.spend.usd, model.calls.length]).toEqual([2, 3, 3]);
});

test("a run that just fits is not refused because max_tokens is large", async () => {
  const { repo } = await labellingProject(budgetOf(0.2, 100_000));

  expect((await repo.run(["--all"])).report).toMatchObject({ verdict: "pass", spend: { usd: 0.2 } });
});

test("an ample budget leaves calls side by side, and a failed attempt gives its share back", async () => {
  const seen = { open: 0, most: 0 };
  const { repo, model } = await labellingProject(budgetOf(1, 10), async () => {
    if (model.calls.length === 1) return { status: 500 };
    seen.most = Math.max(seen.most, ++seen.open);
    await sleep(200);
    seen.open--;
    return "ok";
  });

  expect((await repo.run(["--all"])).report).toMatchObject({ verdict: "pass", spend: { usd: 0.2 } });
  expect(seen.most).toBeGreaterThan(3);
});

test("a budget with no price is an error before any call", async () => {
  const { repo, model } = await labellingProject({ "prompt-evals.yml": configWith({}, { budget_usd: 5 }) });

  const { code, report } = await repo.run(["--all"]);

  expect([code, model.calls.length]).toEqual([2, 0]);
  expect(problemsIn(report)).toMatch(/acme:large has no known price.*`prices`/);
});

test.each([20, 1])("a budget with no usage is an error after the first of %i calls", async (cases) => {
  const body = { choices: [{ message: { content: "ok" } }] };
  const files = { ...budgetOf(5, 10), "cases.yml": labelledCases(cases) };
  const { repo, model } = await labellingProject(files, () => ({ status: 200, body }));

  const { code, report } = await repo.run(["--all"]);

  expect([code, model.calls.length, report.spend.usd]).toEqual([2, 1, null]);
  expect(problemsIn(report)).toContain("reported no token usage");
});

test("what a command reports counts too", async () => {
  const script = `require("node:readline").createInterface({ input: process.stdin }).on("line", (line) => {
    const usage = [{ model: "large", input_tokens: 1, output_tokens: 10 }];
    console.log(JSON.stringify({ id: JSON.parse(line).id, output: "ok", usage }));
  });`;
  const suites = { agent: { command: "node agent.cjs", dataset: "cases.yml" } };
  const { repo } = await labellingProject({
    "agent.cjs": script,
    "prompt-evals.yml": { prices, budget_usd: 0.055, suites },
  });

  const { code, report } = await repo.run(["--all"]);

  expect([code, report.spend.calls, report.spend.usd]).toEqual([2, 5, 0.05]);
});
