import { describe, expect, test } from "vitest";
import { withBatches } from "./harness/batch-server.ts";
import { configWith, labeller, labellingProject, promptThatBreaks } from "./harness/labelling.ts";
import type { Call, Reply } from "./harness/model-server.ts";
import { headAnswers, problemsIn } from "./harness/outcomes.ts";

const NIGHTLY = ["--all", "--scheduled", "--batch"];

/** An ordinary answer costs a cent. */
async function batchProject(model: string, top = {}, intercept = (_: Call): Reply => undefined) {
  const server = withBatches(labeller);
  const config = configWith({}, { model, prices: { [model]: { input: 0, output: 1000 } }, ...top });
  const { repo } = await labellingProject(
    { "prompt-evals.yml": config },
    (call) => intercept(call) ?? server.reply(call),
  );
  return { repo, server };
}

describe.each(["anthropic:large", "openai:large"])("%s", (model) => {
  test("first answers come from one batch at half price; failed items and re-asks are ordinary calls", async () => {
    const { repo, server } = await batchProject(model);
    server.failing = ["t7"];
    repo.commit({ "prompt.md": promptThatBreaks(3) });

    const { code, report } = await repo.run(["--batch"]);

    expect(code).toBe(1);
    expect(report.warnings[0]?.help).toContain("2 of 40 went as ordinary calls");
    expect(server.batches.map((items) => items.length)).toEqual([40]);
    expect(new Set(server.ordinary)).toEqual(new Set(["t0", "t1", "t2", "t7"]));
    expect(report.spend.usd).toBeCloseTo(38 * 0.005 + server.ordinary.length * 0.01, 8);
    expect(headAnswers(report)).toMatchObject({ t0: "wrong", t2: "wrong", t3: "ok", t7: "ok", t19: "ok" });
    expect(report.suites[0]?.cases.find(({ id }) => id === "t19")?.head?.latencyMs).toBeNull();
    expect((await repo.run()).report.spend.calls).toBe(0);
  });

  test("a killed run picks its batch up, and the next night submits its own", async () => {
    const { repo, server } = await batchProject(model);
    const { child, finished } = repo.start(["run", "--base", "main", ...NIGHTLY]);
    server.isFinished = () => !child.kill("SIGKILL");
    await finished;
    let polls = 0;
    server.isFinished = () => ++polls > 1;

    expect((await repo.run(NIGHTLY)).report).toMatchObject({ verdict: "pass", spend: { usd: 0.1 } });
    expect([server.batches.length, server.ordinary.length]).toEqual([1, 0]);

    await repo.run(NIGHTLY);
    expect([server.batches.length, server.ordinary.length]).toEqual([2, 0]);
  });
});

test("other providers make ordinary calls", async () => {
  const { repo, server } = await batchProject("acme:large");

  expect((await repo.run(NIGHTLY)).report.spend.usd).toBe(0.2);
  expect([server.batches.length, server.ordinary.length]).toEqual([0, 20]);
});

test.each([/batches$/, /batch_0$/])("a 404 at %s is a warning, and the calls are ordinary", async (route) => {
  const { repo, server } = await batchProject("anthropic:large", {}, ({ path }) =>
    route.test(path) ? { status: 404 } : undefined,
  );

  const { code, report } = await repo.run(NIGHTLY);

  expect([code, server.ordinary.length]).toEqual([0, 20]);
  expect(report.warnings).toEqual([expect.objectContaining({ help: expect.stringContaining("full price") })]);
});

test("a batch is no way past the budget", async () => {
  const { repo, server } = await batchProject("anthropic:large", {
    budget_usd: 0.062,
    params: { max_tokens: 20 },
  });

  const { code, report } = await repo.run(NIGHTLY);

  expect(code).toBe(2);
  expect(problemsIn(report)).toContain("would pass budget_usd");
  expect(server.batches.flat()).toHaveLength(11);
  expect(report.spend.usd).toBe(0.055);
});
