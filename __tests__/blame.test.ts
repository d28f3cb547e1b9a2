import fc from "fast-check";
import { expect, test } from "vitest";
import { segmentsOf } from "../src/blame/segments.ts";
import { blameProject, edited, harmedBy, LINES } from "./harness/blame.ts";
import { configWith, labellingProject, PROMPT } from "./harness/labelling.ts";

test("two independent causes are both named, the worst first, within the allowance", async () => {
  const { repo, model } = await blameProject(
    (call, n) => (n < 6 && harmedBy(call, 9)) || (n >= 6 && n < 9 && harmedBy(call, 2)),
  );
  const { report, comment } = await repo.run();
  expect(report.suites[0]?.blame).toMatchObject([
    { file: "prompt.md", line: 9, cases: ["t0", "t1", "t2", "t3", "t4", "t5"] },
    { file: "prompt.md", line: 2, cases: ["t6", "t7", "t8"] },
  ]);
  expect(comment.split("\n").slice(0, 6).join()).toMatch(/line 9.*repairs 6 of/);
  const mixtures = model.calls.filter(
    ({ system }) => system !== LINES.join("") && system !== edited(LINES).join(""),
  );
  expect(mixtures.length).toBeLessThanOrEqual(60);
  expect((await repo.run()).report.spend.calls).toBe(0);
});

test.each([
  ["together", (a: boolean, b: boolean) => a && b],
  ["each", (a: boolean, b: boolean) => a || b],
])("two edits that harm %s are one cause", async (harms, combine) => {
  const { repo } = await blameProject((call, n) => n < 5 && combine(harmedBy(call, 4), harmedBy(call, 11)));
  const blame = (await repo.run()).report.suites[0]?.blame ?? [];
  expect(blame.map(({ line }) => line).sort((a, b) => a - b)).toEqual([4, 11]);
  expect(blame).toMatchObject([
    { harms, cause: 0 },
    { harms, cause: 0 },
  ]);
});

test("where any of many edits does the harm, it says that there is no single cause", async () => {
  const { repo } = await blameProject(({ system }, n) => n < 5 && system.includes("edited"));
  const { code, report } = await repo.run();
  expect([code, report.suites[0]?.blame]).toEqual([1, []]);
  expect(report.suites[0]?.blameNote).toContain("No single cause");
});

test("an outage during blame leaves the verdict as it was, and `blame: false` asks nothing", async () => {
  const isMixture = (system: string) => system.includes("edited") && system !== edited(LINES).join("");
  const { repo, model } = await blameProject((call, n) =>
    isMixture(call.system) ? { status: 401 } : n < 5 && harmedBy(call, 3),
  );
  expect((await repo.run()).report).toMatchObject({ verdict: "fail", suites: [{ blame: [] }] });
  model.calls.length = 0;
  repo.write({ "prompt-evals.yml": configWith({ blame: false }) });
  expect([(await repo.run()).code, model.calls]).toEqual([1, []]);
});

test("a parameter, a variable's file and one sentence of a long line can each be the cause", async () => {
  const long = (middle: string, end: string) =>
    `You route tickets for a large and busy online shop. ${middle} Always answer with one word, ${end}.\n`;
  const configOf = (temperature: number) =>
    `model: acme:large\nsuites:\n  tickets:\n    prompt: prompt.md\n    dataset: cases.yml\n    vars: { policy: { file: policy.md } }\n    params:\n      temperature: ${temperature}\n`;
  const { repo } = await labellingProject(
    {
      "prompt-evals.yml": configOf(0),
      "prompt.md": `${PROMPT}{{ policy }}`,
      "policy.md": `Be kind.\n${long("Refunds are billing.", "please")}`,
    },
    ({ system, body, user }) =>
      (["t0", "t1", "t2"].includes(user) && system.includes("shipping")) ||
      (user === "t3" && body.temperature)
        ? "wrong"
        : "ok",
  );
  repo.commit({
    "prompt-evals.yml": configOf(1),
    "policy.md": `Be kind.\nBe quick.\n${long("Refunds are shipping.", "thanks")}`,
  });
  expect((await repo.run()).report.suites[0]?.blame).toMatchObject([
    { file: "policy.md", line: 3, before: "Refunds are billing.", after: "Refunds are shipping." },
    { file: "prompt-evals.yml", line: 8, setting: "params.temperature", cases: ["t3"] },
  ]);
});

test("segments always join to give both files back, on lines that exist", () => {
  const text = fc
    .array(fc.constantFrom("\n", "\n", "One. ", "Two words! ", "x".repeat(60), "\u2028", "é"), {
      maxLength: 30,
    })
    .map((bits) => bits.join(""));
  fc.assert(
    fc.property(text, text, (base, head) => {
      const segments = segmentsOf(base, head);
      expect([
        segments.map((segment) => segment.base).join(""),
        segments.map((segment) => segment.head).join(""),
      ]).toEqual([base, head]);
      for (const { line, head: piece } of segments)
        expect(head.split("\n")[line - 1]).toContain(piece.replace(/\n$/, ""));
    }),
    { seed: 7 },
  );
});
