import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import type { Report } from "../src/report/types.ts";
import {
  configWith,
  labelledCases,
  labellingProject,
  PROMPT,
  promptThatBreaks,
} from "./harness/labelling.ts";
import { scratchFolder } from "./harness/process.ts";

test("the smoke tier is the critical and smoke cases, filled to 20 by a stable sample over tags", async () => {
  const casesOf = (count: number) =>
    labelledCases(count).map((testCase, index) => ({
      ...testCase,
      critical: index === 50,
      smoke: index === 60,
      tags: [index === 70 ? "rare" : "common"],
    }));
  const { repo } = await labellingProject({ "cases.yml": casesOf(100) });
  const sample = async () => {
    const { report, comment } = await repo.run(["--all", "--tier", "smoke"]);
    expect(comment).toContain("smoke");
    return report.suites[0]?.cases.map(({ id }) => id) ?? [];
  };
  const first = await sample();
  expect(first).toHaveLength(20);
  expect(first).toEqual(expect.arrayContaining(["t50", "t60", "t70"]));
  repo.write({ "cases.yml": casesOf(101).reverse() });
  expect((await sample()).filter((id) => !first.includes(id)).length).toBeLessThanOrEqual(1);
});

test("a suite can be kept for scheduled runs, which ask afresh", async () => {
  const { repo, model } = await labellingProject({
    "prompt-evals.yml": configWith({ scheduled_only: true }),
  });
  repo.commit({ "prompt.md": `${PROMPT}Thanks.\n` });
  expect((await repo.run()).report.suites).toEqual([]);
  for (const calls of [20, 40]) {
    expect((await repo.cli(["run", "--scheduled"])).code).toBe(0);
    expect(model.calls).toHaveLength(calls);
  }
});

test("plan gives calls, cache hits and spend with no call and no key", async () => {
  const prices = { "acme:large": { input: 0, output: 1000 } };
  const { repo, model } = await labellingProject({ "prompt-evals.yml": configWith({}, { prices }) });
  await repo.run(["--all"]);
  repo.write({ "prompt.md": promptThatBreaks(1) });
  const { code, stdout } = await repo.cli(["plan"], { env: { ACME_API_KEY: undefined } });
  expect([code, model.calls.length]).toEqual([0, 20]);
  expect(stdout).toContain("tickets: prompt.md changed");
  expect(stdout).toContain("20 calls · 20 cached · about $0.20");
});

test("shards and merge give a single job's verdict for the same calls, and refuse a missing, cut or mismatched shard", async () => {
  const { repo, model } = await labellingProject({ "cases.yml": labelledCases(50) });
  repo.commit({ "prompt.md": promptThatBreaks(4) });
  const single = await repo.run(["--no-cache"]);
  const calls = model.calls.splice(0).length;

  const [shards, out] = [scratchFolder(), scratchFolder()];
  for (const shard of ["1/3", "2/3", "3/3"])
    expect((await repo.cli(["run", "--shard", shard, "--no-cache", "--out", shards])).code).toBe(0);
  expect(model.calls).toHaveLength(100);
  const merge = () => repo.cli(["merge", shards, "--no-cache", "--out", out]);
  expect((await merge()).code).toBe(1);
  const merged: Report = JSON.parse(readFileSync(join(out, "report.json"), "utf8"));
  const findings = ({ suites, spend }: Report) => [
    spend.calls,
    suites.map(({ gates, blame, cases }) => [gates, blame, cases.map(({ change }) => change)]),
  ];
  expect(findings(merged)).toEqual(findings(single.report));
  expect(model.calls).toHaveLength(calls);

  repo.write({ "prompt.md": promptThatBreaks(5) });
  expect(await merge()).toMatchObject({ code: 2, output: expect.stringContaining("does not match") });
  repo.write({ "prompt.md": promptThatBreaks(4) });
  const second = join(shards, "shard-2-of-3.jsonl");
  writeFileSync(second, readFileSync(second, "utf8").split("\n").slice(0, 5).join("\n"));
  expect(await merge()).toMatchObject({ code: 2, output: expect.stringContaining("not a whole shard") });
  rmSync(second);
  expect(await merge()).toMatchObject({ code: 2, output: expect.stringContaining("Shard 2/3 is missing") });
});
