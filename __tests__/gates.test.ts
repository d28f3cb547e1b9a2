import { expect, test } from "vitest";
import {
  configWith,
  labelledCases,
  labeller,
  labellingProject,
  PROMPT,
  promptThatBreaks,
} from "./harness/labelling.ts";
import type { Evaluated } from "./harness/repository.ts";

const statuses = ({ report }: Evaluated) =>
  Object.fromEntries(report.suites[0]?.gates.map(({ name, status }) => [name, status]) ?? []);

test("all failed gates are reported together, with figures overall and by tag", async () => {
  const cases = labelledCases(10).map((testCase, index) => ({
    ...testCase,
    critical: index === 0,
    weight: index === 1 ? 11 : 1,
    tags: [index < 4 ? "early" : "late"],
  }));
  const gates = { min_score: 0.9, min_pass_rate: 90, max_p95_latency_ms: 0 };
  const prices = { "acme:large": { input: 1, output: 10 } };
  const { repo } = await labellingProject(
    { "prompt-evals.yml": configWith({ gates }, { prices }), "cases.yml": cases },
    (call) => ({
      text: labeller(call),
      outputTokens: call.system.includes("Break") ? 30 : 10,
    }),
  );
  repo.commit({ "prompt.md": promptThatBreaks(2) });
  const result = await repo.run();
  expect(statuses(result)).toEqual({
    max_pass_rate_drop: "fail",
    max_score_drop: "fail",
    max_critical_failures: "fail",
    max_cost_increase: "fail",
    min_score: "fail",
    min_pass_rate: "fail",
    max_p95_latency_ms: "fail",
    max_schema_errors: "pass",
  });
  expect(result.report.suites[0]).toMatchObject({
    base: { passRate: 1, score: 1, costPerCase: expect.closeTo(0.0002, 8), tokensPerCase: 110 },
    head: { passRate: 0.8, score: 0.4, costPerCase: expect.closeTo(0.0004, 8), tokensPerCase: 130 },
    tags: [
      { tag: "early", cases: 4, head: { passRate: 0.5 } },
      { tag: "late", cases: 6, head: { passRate: 1 } },
    ],
  });
});

test.each([
  ["once", 1, {}, "warn"],
  ["once, under strict_schema", 1, { strict_schema: true }, "fail"],
  ["again and again", Infinity, {}, "fail"],
])("a schema that is broken %s", async (_how, times, gates, status) => {
  let broken = 0;
  const cases = labelledCases(100).map(({ id, input }) => ({
    id,
    input,
    expected_schema: { type: "object" },
  }));
  const { repo } = await labellingProject(
    { "prompt-evals.yml": configWith({ gates }), "cases.yml": cases },
    (call) => (labeller(call) === "wrong" && broken++ < times ? "Sure! {}" : "{}"),
  );
  repo.commit({ "prompt.md": promptThatBreaks(1) });
  const result = await repo.run();
  expect([statuses(result).max_schema_errors, result.code]).toEqual([status, status === "fail" ? 1 : 0]);
});

test("one failure of a critical case blocks, though the majority passes", async () => {
  let asked = 0;
  const { repo } = await labellingProject(
    {
      "prompt-evals.yml": configWith({ repeats: 3 }),
      "cases.yml": [{ input: "t0", expected: "ok", critical: true }],
    },
    ({ system }) => (system.includes("Thanks") && asked++ === 1 ? "leaked" : "ok"),
  );
  repo.commit({ "prompt.md": `${PROMPT}Thanks.\n` });
  const result = await repo.run();
  expect(statuses(result)).toMatchObject({ max_critical_failures: "fail", max_pass_rate_drop: "pass" });
  expect(result.report.suites[0]?.cases[0]?.head).toMatchObject({
    answer: "leaked",
    pass: false,
  });
});

test("--plumbing gates schemas and termination, and says that quality was not judged", async () => {
  let truncated = false;
  const { repo } = await labellingProject({}, () => ({ text: "nonsense", truncated }));
  repo.commit({ "prompt.md": promptThatBreaks(20) });
  const { code, comment } = await repo.run(["--plumbing"]);
  expect(code).toBe(0);
  expect(comment).toMatch(/quality was not judged/i);
  truncated = true;
  expect(statuses(await repo.run(["--plumbing", "--no-cache"])).termination).toBe("fail");
});
