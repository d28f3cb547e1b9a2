import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import type { Report } from "../src/report/types.ts";
import { serveModel } from "./harness/model-server.ts";
import { scratchFolder, startBundle } from "./harness/process.ts";

const demo = (args: string[], env = {}) =>
  startBundle("cli.js", ["demo", ...args], { cwd: scratchFolder(), env: { HOME: scratchFolder(), ...env } })
    .finished;

test("the demo needs no key, says that its answers are recorded, and blames the harmful line", async () => {
  const out = scratchFolder();
  const { code, stdout } = await demo(["--out", out]);
  const report: Report = JSON.parse(readFileSync(join(out, "report.json"), "utf8"));
  expect([code, report.verdict, report.spend.calls]).toEqual([0, "fail", 0]);
  expect(report.suites[0]?.blame[0]).toMatchObject({ file: "prompts/classify.md", line: 8 });
  expect(stdout).toContain("recorded");
});

test("with --model the demo asks that model", async () => {
  const model = await serveModel(() => '{"category":"billing","urgency":"normal"}');
  const { code, stdout } = await demo(["--model", "acme:large"], model.env);
  expect([code, model.calls.length]).toEqual([0, 60]);
  expect(stdout).not.toContain("recorded");
});
