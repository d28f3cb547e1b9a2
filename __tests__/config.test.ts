import { expect, test } from "vitest";
import { configWith, labelledCases, labellingProject, PROMPT } from "./harness/labelling.ts";

test("every fault of a config is reported at once, with its line and the nearest valid name", async () => {
  const { repo } = await labellingProject();
  const lines = [
    "model: large",
    "gate: {}",
    "suites:",
    "  tickets:",
    "    prompt: prompt.md",
    "    dataset: cases.yml",
    "    checks:",
    "      - { type: regexp }",
    "      - { type: exact, ignorecase: true }",
  ];
  repo.write({ "prompt-evals.yml": lines.join("\n") });
  const { code, report, output } = await repo.run();
  expect(code).toBe(2);
  expect(report.problems.map(({ line, help }) => [line, help]).sort()).toEqual([
    [1, expect.stringContaining("provider:model")],
    [2, 'Did you mean "gates"?'],
    [8, 'Did you mean "regex"?'],
    [9, 'Did you mean "ignore_case"?'],
  ]);
  expect(output).not.toMatch(/\n\s+at /);
});

test.each([
  ["an unknown suite", configWith(), ["--suite", "ticket"], 'Did you mean "tickets"?'],
  ["a glob that matches nothing", configWith({ dataset: "evals/*.yml" }), [], "matches no file"],
  ["a watch that matches nothing", configWith({ watch: "ap/**" }), [], "matches no file"],
  ["no model", { suites: configWith().suites }, [], "has no model"],
  ["no suite", { suites: {} }, [], "no suite"],
  ["both prompt and command", configWith({ command: "true" }), [], "both"],
  ["a gate set to true", configWith({ gates: { min_score: true } }), [], "must be a number"],
])("%s is an error before any call", async (_name, config, args, message) => {
  const { repo, model } = await labellingProject();
  repo.write({ "prompt-evals.yml": config });
  const { code, output } = await repo.run(args);
  expect([code, model.calls]).toEqual([2, []]);
  expect(output.replace(/\s+/g, " ")).toContain(message);
});

test("a file that only a case names must be watched", async () => {
  const { repo } = await labellingProject({ "answer.json": { type: "number" } }, () => "1");
  repo.write({ "cases.yml": [{ input: "t1", expected_schema: "answer.json" }] });
  expect(await repo.run()).toMatchObject({ code: 2, output: expect.stringContaining("watch") });
  repo.write({ "prompt-evals.yml": configWith({ watch: "answer.json" }) });
  expect((await repo.run()).code).toBe(0);
});

test("a suite's own settings outrank front matter, which outranks the defaults", async () => {
  const { repo, model } = await labellingProject({
    "prompt-evals.yml": configWith({ params: { seed: 3 } }, { params: { seed: 1, top_p: 1, max_tokens: 9 } }),
    "prompt.md": `---\nmodel: acme:small\nparams: { seed: 2, top_p: 0.5 }\n---\n${PROMPT}`,
    "cases.yml": labelledCases(1),
  });
  await repo.run(["--all"]);
  expect(model.calls.map(({ body }) => body)).toMatchObject([
    { model: "small", seed: 3, top_p: 0.5, max_tokens: 9 },
  ]);
  const { report } = await repo.run(["--all", "--model", "ollama:tiny"]);
  expect([model.calls[1]?.model, report.run.weakenedBy]).toEqual(["tiny", ["model"]]);
});

test("a mistyped flag or command exits 2, and help exits 0", async () => {
  const { repo } = await labellingProject();
  const codes = [["run", "--bse", "main"], ["rnu"], [], ["run", "--tier", "quick"], ["--help"]].map(
    async (args) => (await repo.cli(args)).code,
  );
  expect(await Promise.all(codes)).toEqual([2, 2, 2, 2, 0]);
});
