// Run by `npm run test:live`, which serves the model. Each test prints the figures that docs/real-models.md quotes.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { parse } from "csv-parse/sync";
import { describe, expect, test } from "vitest";
import { exampleFiles } from "../harness/examples.ts";
import { PUBLIC_DATA } from "../harness/process.ts";
import { type FileSet, TestRepository } from "../harness/repository.ts";
import { DAMAGING, HARMLESS, INTENTS, PROMPT } from "./banking-edits.ts";

const MODEL = "ollama:smollm2:1.7b";

function project(files: FileSet): TestRepository {
  // A cache that outlives the test lets an interrupted run go on where it stopped.
  const { OLLAMA_HOST, LIVE_CACHE } = process.env;
  return new TestRepository(files, { OLLAMA_HOST, XDG_CACHE_HOME: LIVE_CACHE });
}

function bankingProject(perIntent: number, temperature: number, blame: boolean): TestRepository {
  const rows: { category: string }[] = parse(readFileSync(join(PUBLIC_DATA, "banking77/test.csv")), {
    columns: true,
  });
  const suite = {
    prompt: "intent.md",
    dataset: "cases.json",
    columns: { input: "text", expected: "category" },
    blame,
  };
  return project({
    "prompt-evals.yml": { model: MODEL, params: { temperature, max_tokens: 8 }, suites: { banking: suite } },
    "intent.md": PROMPT,
    "cases.json": INTENTS.flatMap((intent) =>
      rows.filter(({ category }) => category === intent).slice(0, perIntent),
    ),
  });
}

describe("on a real model", { timeout: 7_200_000 }, () => {
  test("a damaged prompt is blocked on 120 Banking77 messages", async () => {
    const repo = bankingProject(24, 0, true);
    repo.commit({
      "intent.md": PROMPT.replace(
        "For refunds and cancelling a purchase, output request_refund",
        "For refunds and cancelling a purchase, output terminate_account",
      ),
    });
    const { code, stdout } = await repo.run();
    console.log(stdout);
    expect(code).toBe(1);
  });

  test("at temperature 0.7, rewordings and damaging edits are told apart", async () => {
    const repo = bankingProject(8, 0.7, false);
    const blocked = { harmless: 0, damaging: 0 };
    for (const [kind, edits] of [
      ["harmless", HARMLESS],
      ["damaging", DAMAGING],
    ] as const) {
      for (const [from, to] of edits) {
        expect(PROMPT).toContain(from);
        const { report } = await repo.write({ "intent.md": PROMPT.replace(from, to) }).run();
        console.log(
          `${kind} | ${JSON.stringify(to)} | ${report.verdict} | ${report.suites[0]?.gates[0]?.message} | ${report.spend.calls} calls`,
        );
        expect(report.verdict).not.toBe("error");
        if (report.verdict === "fail") blocked[kind]++;
      }
    }
    expect(blocked.damaging).toBeGreaterThan(blocked.harmless);
  });

  test("the Ruby agent runs, and starved retrieval is named", async () => {
    const repo = project(exampleFiles("matcher"));
    repo.commit({ "match.rb": repo.read("match.rb").replace("RETRIEVE = 4", "RETRIEVE = 0") });
    const { report, stdout } = await repo.run();
    console.log(stdout);
    expect(report.suites[0]).toMatchObject({ verdict: "fail", agent: { losingStage: "retrieval" } });
  });

  test("audit finds guarded instructions in the example's prompt", async () => {
    const { stdout } = await project(exampleFiles("tickets")).cli(["audit", "--tier", "smoke"]);
    console.log(stdout);
    expect(stdout).toContain("guarded by");
  });
});
