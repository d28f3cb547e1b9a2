import { join } from "node:path";
import { load } from "js-yaml";
import { expect, test } from "vitest";
import { configWith, labelledCases, labellingProject } from "./harness/labelling.ts";

const jsonLines = (entries: object[]) => entries.map((entry) => `${JSON.stringify(entry)}\n`).join("");

test("audit shows which instructions are guarded, and the dataset's faults", async () => {
  let flips = 0;
  const { repo } = await labellingProject(
    {
      "prompt.md":
        "---\nparams: { seed: 1 }\n---\nRefunds are billing.\n\nBe cheerful at all times.\nTicket: {{ input }}\n",
      "cases.yml": [...labelledCases(4), { id: "copy", input: " T3", expected: "ok", tags: ["edge"] }],
    },
    ({ user }) => {
      const isWrong =
        user.includes("t0") ||
        (user.includes("t1") && flips++ % 2 === 0) ||
        (user.includes("t2") && !user.includes("Refunds"));
      return isWrong ? "wrong" : "ok";
    },
  );
  const { code, stdout } = await repo.cli(["audit"]);
  expect(code).toBe(0);
  expect(stdout).toMatch(/^Estimate for 2 instructions and 5 cases: 25 calls/);
  expect(stdout).toMatch(/✓ +4 │ Refunds are billing\.\n.*guarded by t2 · about \d+ tokens/);
  expect(stdout).toMatch(/✗ +6 │ Be cheerful at all times\.\n.*not noticed by any case/);
  for (const line of ["Duplicates: t3 = copy", "Always failing: t0", "Flaky: t1", "tags: adversarial"])
    expect(stdout).toContain(line);
});

test("audit takes a message list apart by its messages' text", async () => {
  const prompt =
    '- role: system\n  content: |\n    Refunds are billing.\n    Be kind.\n- { role: user, content: "{{ input }}" }\n';
  const { repo } = await labellingProject(
    { "prompt-evals.yml": configWith({ prompt: "chat.yml" }), "chat.yml": prompt },
    ({ system }) => (system.includes("Refunds") ? "ok" : "wrong"),
  );
  expect((await repo.cli(["audit", "--tier", "smoke"])).stdout).toContain("1 of 2 instructions guarded");
});

test("generate writes marked variations without duplicates to a file of their own", async () => {
  let count = 0;
  const { repo, model } = await labellingProject(
    { "cases.yml": labelledCases(3) },
    () =>
      ["not JSON", '{"variation":"T1"}', '{"variation":"same"}', '{"variation":"same"}'][count++] ??
      JSON.stringify({ variation: `new: ${count}` }),
  );
  const before = repo.read("cases.yml");
  for (const _ of [1, 2])
    expect((await repo.cli(["generate", "--model", "acme:strong", "--count", "4"])).code).toBe(0);
  const rows = load(repo.read(".prompt-evals/generated/tickets.yml")) as {
    input: string;
    expected: string;
    tags: string[];
  }[];
  expect(new Set(rows.map(({ input }) => input)).size).toBe(8);
  expect(
    rows.filter(
      ({ input, expected, tags }) => input !== "T1" && expected === "ok" && tags[0] === "model-generated",
    ),
  ).toHaveLength(8);
  expect([repo.read("cases.yml"), model.calls[0]?.model]).toEqual([before, "strong"]);
  expect((await repo.cli(["generate", "--model", "acme:strong", "--out", "cases.yml"])).code).toBe(2);
});

test("drift finds the traffic that no case resembles, and promote takes its representatives", async () => {
  const vectorOf = (text: string) =>
    text.startsWith("t")
      ? [1, Number(text.slice(1)) / 100, 0]
      : text.startsWith("crypto")
        ? [0, 1, 0]
        : [0, 0, 1];
  const traffic = ["t1", "t2", "t3", "t4", "t5", "t6", "crypto a", "crypto b", "crypto c", "weather"];
  const { repo } = await labellingProject(
    {
      "prompt-evals.yml": configWith({ embedding: "acme:embed" }),
      "log.jsonl": jsonLines(traffic.map((input, n) => ({ id: `r${n}`, input, user: 7 }))),
    },
    ({ body }) => ({ embeddings: body.input.map(vectorOf) }),
  );
  const { code, stdout } = await repo.cli(["drift", "log.jsonl", "--out", "new.jsonl"]);
  expect(code).toBe(0);
  expect(stdout).toMatch(/^40% of the traffic \(4 of 10\).*r6 +like 3 +crypto a.*r9 +like 1 +weather/s);
  await repo.cli(["promote", "new.jsonl", "--id", "r6", "--expected", "crypto"]);
  expect(JSON.stringify(load(repo.read("cases.yml")))).toContain(
    '{"id":"r6","input":"crypto a","expected":"crypto"}',
  );
});

const DATASET = "# Golden cases\n- id: first # keep\n  input: known\n  expected: ok\n";
const usual = {
  funnel: { retrieval: 20, scoring: 5 },
  trail: { 1: {}, 2: {}, 3: {} },
  ranking: ["a", "b"],
  output: "the model's",
};
const LOG = jsonLines([
  { id: "fine", input: "plain", ...usual },
  { id: "old", input: " Known", ...usual },
  { id: "short", input: "brief", ...usual, trail: { 1: {} }, stop_reason: "confident" },
  { id: "starved", input: "rare", ...usual, funnel: { retrieval: 1, scoring: 1 } },
  { id: "fixed", input: "007", ...usual, corrected: "a person's" },
]);

test("promote lists suspicious runs first, asks for the judgement, and keeps the file's layout", async () => {
  const { repo } = await labellingProject({
    "prompt-evals.yml": configWith({ prompt: undefined, command: "./agent" }),
    "cases.yml": DATASET,
    "log.jsonl": LOG,
  });
  const listed = await repo.cli(["promote", "log.jsonl", "--list"]);
  expect(listed.stdout).toMatch(
    /fixed.*corrected.*\n.*short.*stopped early.*\n.*starved.*retrieval starved.*\n.*fine[^[]*$/,
  );

  const replies = ["y", "b, c", "u", "right", "y", "", "n", "", "y", "", "u", "", "q"];
  await repo.cli(["promote", "log.jsonl"], { stdin: `${replies.join("\n")}\n` });
  expect(repo.read("cases.yml").startsWith(DATASET)).toBe(true);
  expect((load(repo.read("cases.yml")) as object[]).slice(1)).toEqual([
    { id: "fixed", input: "007", expected: "right", relevant: ["b", "c"] },
    { id: "short", input: "brief", checks: [{ type: "trail", min_iterations: 2 }] },
  ]);
});

test("promote makes the model's output the answer key only when told to, and never adds a case twice", async () => {
  const { repo } = await labellingProject({ "cases.yml": DATASET, "log.jsonl": LOG });
  await repo.cli(["promote", "log.jsonl", "--id", "fine"]);
  expect((await repo.cli(["promote", "log.jsonl", "--keep-output"])).code).toBe(2);
  expect(repo.read("cases.yml")).toBe(DATASET);
  for (const _ of [1, 2])
    await repo.cli(["promote", "log.jsonl", "--id", "fine", "--id", "old", "--keep-output"]);
  expect((load(repo.read("cases.yml")) as object[]).slice(1)).toEqual([
    { id: "fine", input: "plain", expected: "the model's" },
  ]);
});

test("promote takes cases from a report", async () => {
  const { repo } = await labellingProject({
    "prompt.md": "{{ ticket }} {{ lang }}",
    "cases.yml": [{ id: "tried", ticket: "t9", lang: "de", expected: "ok" }],
  });
  const { out } = await repo.run(["--all"]);
  repo.write({ "cases.yml": DATASET });
  await repo.cli([
    "promote",
    join(out, "report.json"),
    "--id",
    "tried",
    "--expected",
    '{"category":"billing"}',
  ]);
  expect((load(repo.read("cases.yml")) as object[])[1]).toEqual({
    id: "tried",
    ticket: "t9",
    lang: "de",
    expected_category: "billing",
  });
});
