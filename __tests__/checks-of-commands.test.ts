import { expect, test } from "vitest";
import { gradingProject, problemsOfRun, resultsOf } from "./harness/grading.ts";
import { TestRepository } from "./harness/repository.ts";

/** A program that answers each JSON line with the value of `reply`. */
function lineProgram(reply: string): string {
  return `require("node:readline").createInterface({ input: process.stdin }).on("line", (line) => {
    const { id, vars, output, value } = JSON.parse(line);
    console.log(JSON.stringify({ id, ...${reply} }));
  });`;
}

/** Runs an agent that reports what each case's `reply` holds. */
async function gradeAgent(cases: Record<string, { reply: object; [key: string]: unknown }>) {
  const repo = new TestRepository({
    "prompt-evals.yml": {
      suites: { agent: { command: "node agent.cjs", dataset: "cases.json", workers: 1 } },
    },
    "agent.cjs": lineProgram('{ output: "done", ...vars.reply }'),
    "cases.json": Object.entries(cases).map(([id, keys]) => ({ id, ...keys })),
  });
  const results = Object.entries(resultsOf(await repo.run(["--all"])));
  return Object.fromEntries(results.map(([id, { pass, checks }]) => [id, `${pass}: ${checks[0]?.reason}`]));
}

test("trail asserts on each part of an agent's run, and fails where a part is missing", async () => {
  const reply = {
    stop_reason: "enough",
    funnel: { retrieved: 12, scored: 3 },
    trail: {
      1: { planner: { queries: ["Rails", "Ruby"] }, retriever: { tool: "search" } },
      2: { planner: { query: " rails" }, scorer: { tool_calls: [{ function: { name: "rank" } }] } },
    },
  };
  const on = (reply: object, options: object) => ({ reply, checks: [{ type: "trail", ...options }] });
  expect(
    await gradeAgent({
      met: on(reply, {
        min_iterations: 2,
        max_iterations: 2,
        stop_reason: ["enough", "limit"],
        min_count: { retrieved: 12 },
        tools: ["search", "rank"],
        max_repeated_queries: 1,
      }),
      early: on(reply, { min_iterations: 3, stop_reason: "limit" }),
      long: on(reply, { max_iterations: 1 }),
      starved: on(reply, { min_count: { retrieved: 5, scored: 5 } }),
      repeats: on(reply, { max_repeated_queries: 0 }),
      noStage: on(reply, { min_count: { reranked: 0 } }),
      noTrail: on({}, { max_iterations: 5 }),
      noTrailUnderNot: on({}, { tools: ["delete"], not: true }),
      noReason: on({}, { stop_reason: "limit", not: true }),
      noQueries: on({ trail: { 1: { a: { q: "x" } }, 2: { a: { q: "x" } } } }, { max_repeated_queries: 0 }),
    }),
  ).toEqual({
    met: expect.stringMatching(/^true/),
    early: 'false: iterations: 2 (at least 3); stopped for "enough", not "limit"',
    long: "false: iterations: 2 (at most 1)",
    starved: "false: scored: 3 (at least 5)",
    repeats: 'false: repeated queries: 1 (at most 0), such as "rails"',
    noStage: 'false: the funnel has no stage "reranked"',
    noTrail: "false: no trail was reported",
    noTrailUnderNot: "false: no trail was reported",
    noReason: "false: no stop reason was reported",
    noQueries: 'false: the trail has no "query" or "queries"',
  });
});

test("precision holds a ranking against the case's labels", async () => {
  const reply = { ranking: ["a", "x", "b", "a", "y", "c"] };
  const checks = (options: object) => [{ type: "precision", ...options }];
  expect(
    await gradeAgent({
      implied: { reply, relevant: ["a", "b", "c", "d"] },
      recall: { reply, relevant: "a, b", checks: checks({ metric: "recall", k: 3 }) },
      graded: { reply, relevant: { a: 1, b: 3, x: 0 }, checks: checks({ metric: "ndcg" }) },
      fewLabels: { reply, relevant: ["a"] },
      answer: { reply: { output: "[2, 1]" }, relevant: [1, 2], checks: checks({ k: 2 }) },
      field: {
        reply: { ...reply, output: '{"top": [{"id": 7}]}' },
        relevant: [7],
        checks: checks({ k: 1, field: "top" }),
      },
      noRanking: { reply: {}, relevant: ["a"], checks: checks({ min: 0 }) },
    }),
  ).toEqual({
    implied: "false: precision@5 0.4 (min 0.8), recall 0.50, ndcg 0.59",
    recall: "true: recall@3 1 (min 0.8), precision 0.67, ndcg 0.92",
    graded: "false: ndcg@5 0.689 (min 0.8), precision 0.40, recall 1.00",
    fewLabels: expect.stringContaining("these labels allow at most 0.20"),
    answer: expect.stringMatching(/^true: precision@2 1 /),
    field: expect.stringMatching(/^true: top: precision@1 1 /),
    noRanking: "false: there is no ranking, and the answer is not a JSON list",
  });
});

function scoredBy(reply: string) {
  return {
    suite: { watch: "score.cjs", checks: [{ type: "command", command: "node score.cjs" }] },
    files: { "score.cjs": lineProgram(reply) },
  };
}

test("a scorer gets the variables, the answer and the reference, and its score counts", async () => {
  const { repo } = await gradingProject(
    {
      high: { answer: '{"score": 0.9}', reference_output: "gold" },
      low: { answer: '{"score": 0.5}' },
      overruled: { answer: '{"score": 0.5, "pass": true}', expected: 7 },
    },
    scoredBy("{ ...JSON.parse(output), reason: JSON.stringify([vars.input, value]) }"),
  );
  expect(resultsOf(await repo.run(["--all"]))).toMatchObject({
    high: { pass: true, score: 0.9, checks: [{ reason: '["high","gold"]' }] },
    low: { pass: false, score: 0.5, checks: [{ reason: '["low",null]' }] },
    overruled: { pass: true, score: 0.5, checks: [{ reason: '["overruled",7]' }] },
  });
});

test("a scorer's error or unusable score is an error, never a score", async () => {
  const replies = [
    '{"error": "no checkpoint"}',
    '{"score": 7}',
    '{"score": "1"}',
    '{"score": 1, "pass": "no"}',
  ];
  const cases = Object.fromEntries(replies.map((answer, index) => [`c${index}`, { answer }]));
  const { repo } = await gradingProject(cases, scoredBy("JSON.parse(output)"));
  const run = await repo.run(["--all"]);
  expect(run.code).toBe(2);
  expect(problemsOfRun(run)).toEqual([
    expect.stringMatching(/"c0".*failed: no checkpoint/),
    expect.stringMatching(/"c1" and 2 more.*no usable score/),
  ]);
});
