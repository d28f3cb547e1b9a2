import { setTimeout as sleep } from "node:timers/promises";
import { describe, expect, test } from "vitest";
import { seededRandom } from "../src/compare/random.ts";
import {
  configWith,
  labelledCases,
  labellingProject,
  PROMPT,
  promptThatBreaks,
} from "./harness/labelling.ts";
import type { Call, Reply } from "./harness/model-server.ts";
import type { Evaluated } from "./harness/repository.ts";

const REWORDED = { "prompt.md": `${PROMPT}Please.\n` };

interface Question {
  isHead: boolean;
  index: number;
  /** How often this side was asked this case before. */
  before: number;
}

/** A model whose answers do not depend on the order in which cases arrive. */
function scripted(reply: (question: Question) => Reply | Promise<Reply>) {
  const counts = new Map<string, number>();
  return ({ system, user, text }: Call) => {
    const before = counts.get(text) ?? 0;
    counts.set(text, before + 1);
    return reply({ isHead: system.includes("Please"), index: Number(user.slice(1)), before });
  };
}

const label = (right: boolean) => (right ? "ok" : "wrong");
const gate = ({ report }: Evaluated, name: string) =>
  report.suites[0]?.gates.find((each) => each.name === name)?.status;
const changes = ({ report }: Evaluated) => report.suites[0]?.cases.map(({ change }) => change);

describe("a deterministic model", () => {
  test.each([
    { broken: 1, of: 20, code: 1 },
    { broken: 2, of: 100, code: 0 },
    { broken: 3, of: 100, code: 1 },
  ])("$broken of $of broken exits $code and shows the plain rates", async ({ broken, of, code }) => {
    const { repo } = await labellingProject({ "cases.yml": labelledCases(of) });
    repo.commit({ "prompt.md": promptThatBreaks(broken) });
    const run = await repo.run();
    expect(run.code).toBe(code);
    expect(gate(run, "max_pass_rate_drop")).toBe(code ? "fail" : "pass");
    expect(run.report.suites[0]).toMatchObject({
      base: { passRate: 1 },
      head: { passRate: (of - broken) / of },
    });
    expect(changes(run)?.filter((change) => change === "broken")).toHaveLength(broken);
  });

  test("a harmless PR costs no extra call", async () => {
    const { repo, model } = await labellingProject();
    repo.commit(REWORDED);
    const run = await repo.run();
    expect(run.code).toBe(0);
    expect(model.calls).toHaveLength(40);
    expect(run.report.suites[0]?.notes.join()).toMatch(/too small/);
  });
});

describe("a noisy model", () => {
  const coinFlip = ({ isHead, index, before }: Question) =>
    seededRandom(index * 100 + before * 2 + Number(isHead))() < 0.5;

  test("an unlucky head does not block, and the job run again makes no call", async () => {
    const unlucky = scripted((asked) =>
      label(asked.index >= 12 || (asked.before === 0 ? !asked.isHead : coinFlip(asked))),
    );
    const { repo, model } = await labellingProject({ "cases.yml": labelledCases(60) }, unlucky);
    repo.commit(REWORDED);
    const run = await repo.run();
    const calls = model.calls.length;
    expect(run.code).toBe(0);
    expect(calls).toBeGreaterThan(120);

    const again = await repo.run();
    expect(again.code).toBe(0);
    expect(again.report.suites[0]?.gates).toEqual(run.report.suites[0]?.gates);
    expect(model.calls).toHaveLength(calls);
  });

  test("broken, fixed and flaky cases are told apart, and running again cannot re-roll a failure", async () => {
    const mixed = scripted(({ isHead, index, before }) =>
      label([!isHead, !isHead, !isHead, isHead, (before + Number(isHead)) % 2 === 0][index] ?? true),
    );
    const { repo, model } = await labellingProject({}, mixed);
    repo.commit(REWORDED);
    const run = await repo.run();
    const calls = model.calls.length;
    expect(run.code).toBe(1);
    expect(changes(run)?.slice(0, 6)).toEqual(["broken", "broken", "broken", "fixed", "flaky", "unchanged"]);
    expect(run.report.suites[0]?.intervals?.passRate[1]).toBeLessThan(0);

    expect((await repo.run()).code).toBe(1);
    expect(model.calls).toHaveLength(calls);
  });

  test("a drop that asking again does not confirm is a warning", async () => {
    const mostOfTheTime = scripted(({ isHead, index, before }) =>
      label(!isHead || index > 0 || [3, 6].includes(before)),
    );
    const { repo } = await labellingProject({ "cases.yml": labelledCases(10) }, mostOfTheTime);
    repo.commit(REWORDED);
    const run = await repo.run();
    expect(run.code).toBe(0);
    expect(gate(run, "max_pass_rate_drop")).toBe("warn");
  });

  test("`repeats: 3` passes a case by majority", async () => {
    const wrongOfThree = [2, 1];
    const { repo } = await labellingProject(
      { "prompt-evals.yml": configWith({ repeats: 3 }), "cases.yml": labelledCases(50) },
      scripted(({ isHead, index, before }) => label(!isHead || before >= (wrongOfThree[index] ?? 0))),
    );
    repo.commit(REWORDED);
    const { report } = await repo.run();
    expect(report.suites[0]?.cases.slice(0, 3).map(({ head }) => head?.pass)).toEqual([false, true, true]);
    expect(report.suites[0]?.head?.passRate).toBe(0.98);
  });
});

describe("the cost gate", () => {
  async function costProject(size: number, isLong: (question: Question) => boolean, outputTokens: number) {
    const project = await labellingProject(
      {
        "prompt-evals.yml": configWith({}, { prices: { "acme:large": { input: 2, output: 8 } } }),
        "cases.yml": labelledCases(size),
      },
      scripted((asked) => (asked.isHead && isLong(asked) ? { text: "ok", outputTokens } : "ok")),
    );
    project.repo.commit(REWORDED);
    return project;
  }

  test("one answer that happens to run long does not block", async () => {
    const { repo } = await costProject(20, ({ index, before }) => index === 0 && before === 0, 4000);
    const run = await repo.run();
    expect([run.code, gate(run, "max_cost_increase")]).toEqual([0, "pass"]);
  });

  test.each([
    { what: "one case of 20 always runs away", size: 20, long: 1, outputTokens: 4000 },
    { what: "the cost of three cases doubles", size: 3, long: 3, outputTokens: 45 },
  ])("blocks when $what, and again from the cache", async ({ size, long, outputTokens }) => {
    const { repo, model } = await costProject(size, ({ index }) => index < long, outputTokens);
    const run = await repo.run();
    const calls = model.calls.length;
    expect([run.code, gate(run, "max_cost_increase")]).toEqual([1, "fail"]);
    expect((await repo.run()).code).toBe(1);
    expect(model.calls).toHaveLength(calls);
  });
});

describe("the relative latency gate", () => {
  async function runWithSlow(isSlow: (question: Question) => boolean) {
    const { repo } = await labellingProject(
      { "prompt-evals.yml": configWith({ gates: { max_latency_increase: 100 } }, { concurrency: 10 }) },
      scripted((asked) => sleep(isSlow(asked) ? 800 : 50, "ok")),
    );
    repo.commit(REWORDED);
    return repo.run();
  }

  test("blocks a head that is slow every time", async () => {
    const run = await runWithSlow(({ isHead }) => isHead);
    expect([run.code, gate(run, "max_latency_increase")]).toEqual([1, "fail"]);
  });

  test("does not go by first answers, which may be of different days", async () => {
    const run = await runWithSlow(({ isHead, before }) => isHead && before === 0);
    expect(run.code).toBe(0);
    expect(gate(run, "max_latency_increase")).toMatch(/pass|warn/);
  });
});

test.each([
  ["once", 0, (timesJudged: number) => timesJudged === 1],
  ["every time", 1, () => true],
])("a steady answer that the judge fails %s gives exit code %i", async (_name, code, fails) => {
  const judged = new Map<string, number>();
  const { repo } = await labellingProject(
    {
      "prompt-evals.yml": configWith(
        { checks: [{ type: "judge", criteria: ["agreement"] }] },
        { judge: "acme:judge" },
      ),
    },
    ({ model, system, user }) => {
      if (model !== "judge") return system === PROMPT ? "fine" : `reworded ${user}.`;
      judged.set(user, (judged.get(user) ?? 0) + 1);
      const isFailed = /reworded t[0-2]\./.test(user) && fails(judged.get(user) ?? 0);
      return JSON.stringify({ notes: "", agreement: isFailed ? 0 : 2 });
    },
  );
  expect((await repo.write({ "prompt.md": `${PROMPT}Reworded.` }).run()).code).toBe(code);
  expect(await repo.run()).toMatchObject({ code, report: { spend: { calls: 0 } } });
});
