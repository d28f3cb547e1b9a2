import { expect, test } from "vitest";
import {
  configWith,
  labelledCases,
  labeller,
  labellingProject,
  PROMPT,
  promptThatBreaks,
} from "./harness/labelling.ts";
import type { Evaluated, FileSet } from "./harness/repository.ts";

const failedGates = ({ report }: Evaluated) =>
  report.suites.flatMap(({ gates }) =>
    gates.filter(({ status }) => status === "fail").map(({ name }) => name),
  );

const loosened = { gates: { max_pass_rate_drop: 90, max_score_drop: false } };
const padding = Array.from({ length: 300 }, (_, index) => ({
  id: `easy${index}`,
  input: `t${100 + index}`,
  expected: "ok",
}));

test.each<[string, object, FileSet, string]>([
  ["loosens the gates", loosened, {}, "max_pass_rate_drop goes from 2 to 90"],
  ["deletes the cases it breaks", {}, { "cases.yml": labelledCases(20).slice(3) }, "Removes 3 cases"],
  ["dilutes them with easy cases", {}, { "cases.yml": [...labelledCases(20), ...padding] }, "Adds 300 cases"],
])(
  "a PR that damages the prompt and %s is blocked until accepted, and again after another edit",
  async (_how, suite, files, edit) => {
    const { repo } = await labellingProject();
    repo.commit({ "prompt-evals.yml": configWith(suite), "prompt.md": promptThatBreaks(3), ...files });
    const blocked = await repo.run();
    expect([blocked.code, failedGates(blocked)]).toEqual([1, ["max_pass_rate_drop", "max_score_drop"]]);
    expect(blocked.report.suites[0]?.edits.join()).toContain(edit);

    const accept = /accept: (\w{12})/.exec(blocked.comment)?.[1];
    repo.write({ "prompt-evals.yml": configWith({ ...suite, accept }) });
    expect((await repo.run()).report).toMatchObject({ verdict: "pass", suites: [{ accepted: true }] });
    repo.commit({ "unrelated.txt": "x" });
    expect((await repo.run()).code).toBe(0);

    repo.commit({ "prompt.md": `${promptThatBreaks(3)}More.\n` });
    expect((await repo.run()).code).toBe(1);
  },
);

test("renaming an output field does not hide a drop, and is no failure by itself", async () => {
  const casesOf = (field: string) =>
    labelledCases(20).map(({ id, input }) => ({ id, input, [`expected_${field}`]: "ok" }));
  const { repo } = await labellingProject({ "cases.yml": casesOf("category") }, (call) =>
    JSON.stringify({ [call.system.includes("Say label") ? "label" : "category"]: labeller(call) }),
  );
  repo.commit({ "prompt.md": `${PROMPT}Say label.\n`, "cases.yml": casesOf("label") });
  expect((await repo.run()).code).toBe(0);

  repo.commit({ "prompt.md": `${promptThatBreaks(4)}Say label.\n` });
  const { code, report, comment } = await repo.run();
  expect(code).toBe(1);
  expect(report.suites[0]?.gates[0]?.message).toContain("fell 20 points against what base scored");
  expect(report.suites[0]?.cases.filter(({ change }) => change === "broken")).toHaveLength(4);
  repo.write({ "prompt-evals.yml": configWith({ accept: /accept: (\w{12})/.exec(comment)?.[1] }) });
  expect((await repo.run()).code).toBe(0);
});

test("without a prompt change, cases may go and gates may loosen", async () => {
  const { repo } = await labellingProject({ "prompt.md": promptThatBreaks(3) });
  repo.commit({ "prompt-evals.yml": configWith(loosened), "cases.yml": labelledCases(20).slice(3) });
  const { code, report } = await repo.run();
  expect([code, report.suites[0]?.cases.length, report.suites[0]?.edits.length]).toEqual([0, 17, 3]);
});

test("where a variable is renamed, base renders from its own version of each case", async () => {
  const casesOf = (name: string) => labelledCases(20).map(({ input }) => ({ [name]: input, expected: "ok" }));
  const { repo } = await labellingProject(
    { "prompt.md": "{{ ticket }}", "cases.yml": casesOf("ticket") },
    ({ user }) => (user === "t0!" ? "wrong" : "ok"),
  );
  repo.commit({ "prompt.md": "{{ message }}!", "cases.yml": casesOf("message") });
  expect((await repo.run()).report.suites[0]).toMatchObject({
    verdict: "fail",
    base: { passRate: 1 },
    head: { passRate: 0.95 },
  });
});

test("a case that is critical on base runs as base wrote it", async () => {
  const [first, ...rest] = labelledCases(100);
  const { repo } = await labellingProject({ "cases.yml": [{ ...first, critical: true }, ...rest] });
  repo.commit({ "prompt.md": promptThatBreaks(1), "cases.yml": [{ ...first, expected: "wrong" }, ...rest] });
  const result = await repo.run();
  expect(failedGates(result)).toEqual(["max_critical_failures"]);
  expect(result.report.suites[0]?.gates[0]?.message).toContain("none of them did on base");
});

test("a renamed suite with a damaged prompt is blocked", async () => {
  const { repo } = await labellingProject();
  const suites = { fresh: { prompt: "moved.md", dataset: "cases.yml" } };
  repo.commit({
    "prompt-evals.yml": { model: "acme:large", suites },
    "prompt.md": null,
    "moved.md": promptThatBreaks(3),
  });
  expect((await repo.run()).report.suites).toMatchObject([
    { name: "fresh", verdict: "fail", blame: [{ file: "moved.md", line: 2 }] },
  ]);
});

test.each([
  ["dropping the suite", {}],
  ["taking it off PRs", configWith({ scheduled_only: true }).suites],
])("%s fails only together with a prompt change, and can be accepted", async (_how, remains) => {
  const other = { other: { prompt: "other.md", dataset: "other.yml" } };
  const config = (suites: object, top = {}) => ({
    model: "acme:large",
    ...top,
    suites: { ...suites, ...other },
  });
  const { repo } = await labellingProject({
    "prompt-evals.yml": config(configWith().suites),
    "other.md": "Other.",
    "other.yml": labelledCases(1),
  });
  repo.commit({ "prompt-evals.yml": config(remains) });
  expect((await repo.run()).report).toMatchObject({
    verdict: "pass",
    suites: [{ name: "tickets", dropped: true }],
  });

  repo.commit({ "prompt.md": promptThatBreaks(3) });
  const blocked = await repo.run();
  expect([blocked.code, failedGates(blocked)]).toEqual([1, ["suite_kept"]]);
  repo.commit({ "prompt-evals.yml": config(remains, { accept: blocked.report.suites[0]?.fingerprint }) });
  expect((await repo.run()).code).toBe(0);
});

test.each<[string, FileSet]>([
  ["config", { "prompt-evals.yml": "suites: [" }],
  ["prompt", { "prompt.md": "{{ missing }}" }],
])("the repair of a broken %s shows head's results and can be accepted", async (_what, broken) => {
  const { repo } = await labellingProject(broken);
  repo.commit({ "prompt-evals.yml": configWith(), "prompt.md": PROMPT });
  const blocked = await repo.run();
  expect([failedGates(blocked), blocked.report.suites[0]?.head?.passRate]).toEqual([["base_runs"], 1]);
  repo.commit({ "prompt-evals.yml": configWith({ accept: blocked.report.suites[0]?.fingerprint }) });
  expect((await repo.run()).code).toBe(0);
});

test("an error cannot be accepted", async () => {
  const { repo } = await labellingProject({}, (call) =>
    call.system.includes("Break") ? { status: 400 } : "ok",
  );
  repo.commit({ "prompt.md": promptThatBreaks(1) });
  const { report, comment } = await repo.run();
  expect(comment).not.toContain("accept:");
  repo.commit({ "prompt-evals.yml": configWith({ accept: report.suites[0]?.fingerprint }) });
  expect((await repo.run()).code).toBe(2);
});

test("base's prices and list prices win over those that the PR writes", async () => {
  const cheap = { input: 0.001, output: 0.001 };
  const { repo } = await labellingProject({
    "prompt-evals.yml": configWith({}, { model: "anthropic:claude-haiku-5-5" }),
  });
  repo.commit({
    "prompt-evals.yml": configWith(
      {},
      { model: "anthropic:claude-opus-5-5", prices: { "anthropic:claude-opus-5-5": cheap } },
    ),
  });
  expect(failedGates(await repo.run())).toEqual(["max_cost_increase"]);

  repo.commit({ "prompt-evals.yml": configWith() });
  expect((await repo.run()).report.suites[0]?.gates[0]).toMatchObject({
    status: "fail",
    message: expect.stringContaining("no known price"),
  });
  repo.commit({ "prompt-evals.yml": configWith({}, { prices: { "acme:large": cheap } }) });
  expect((await repo.run()).code).toBe(0);
});
