import { EventEmitter, once } from "node:events";
import { appendFileSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { indexLine, isIntact, valueIn, writeLine } from "../src/cache/line.ts";
import { configWith, labellingProject, PROMPT } from "./harness/labelling.ts";
import { serveModel } from "./harness/model-server.ts";
import { cacheFolder, filesIn, headAnswers, problemsIn, REWORDED, textIn } from "./harness/outcomes.ts";
import type { TestRepository } from "./harness/repository.ts";

const spendOf = async (repo: TestRepository, args = ["--all"], env = {}) => {
  const { calls, cached } = (await repo.run(args, env)).report.spend;
  return { calls, cached };
};

function editLines(repo: TestRepository, edit: (lines: string[]) => string[]): void {
  for (const path of filesIn(cacheFolder(repo))) {
    writeFileSync(path, edit(readFileSync(path, "utf8").trimEnd().split("\n")).join("\n"));
  }
}

function age(repo: TestRepository, days: number): void {
  const aged = (text: string) => {
    const { key, at, value } = JSON.parse(text);
    return writeLine(key, at - days * 86_400_000, value).text;
  };
  editLines(repo, (lines) => lines.map(aged));
}

test("a re-run is free, and any change to the request or its address is asked anew", async () => {
  const { repo } = await labellingProject();
  repo.commit(REWORDED);
  expect(await spendOf(repo, [])).toEqual({ calls: 40, cached: 0 });
  expect(await spendOf(repo, [])).toEqual({ calls: 0, cached: 40 });

  repo.commit({ "prompt-evals.yml": configWith({ params: { max_tokens: 5 } }) });
  expect(await spendOf(repo, [])).toEqual({ calls: 20, cached: 20 });

  const other = await serveModel(() => "ok");
  expect(await spendOf(repo, [], other.env)).toEqual({ calls: 40, cached: 0 });
  expect(textIn(cacheFolder(repo))).not.toMatch(new RegExp(`${PROMPT.trim()}|127\\.0\\.0\\.1`));
});

test("a failed cost gate fails again from the cache", async () => {
  const prices = { "acme:large": { input: 2, output: 8 } };
  const { repo } = await labellingProject(
    { "prompt-evals.yml": configWith({}, { prices }) },
    ({ system }) => ({
      text: "ok",
      inputTokens: system.includes("brief") ? 1000 : 100,
    }),
  );
  repo.commit(REWORDED);

  const first = await repo.run();
  const again = await repo.run();

  expect([first.code, again.code, again.report.spend.calls, again.report.spend.usd]).toEqual([1, 1, 0, 0]);
  expect(again.report.suites[0]?.gates[0]).toMatchObject({ name: "max_cost_increase", status: "fail" });
});

test("damage costs only the damaged entries", async () => {
  const { repo } = await labellingProject();
  await repo.run(["--all"]);
  editLines(repo, ([flipped = "", cut = "", ...rest]) => [
    flipped.replace('"ok"', '"oK"'),
    "\0\0\uFFFD not a line",
    ...rest.map((line) => `${line}\r`),
    cut.slice(0, -9),
  ]);

  const { report } = await repo.run(["--all"]);

  expect(report.spend).toMatchObject({ calls: 2, cached: 18 });
  expect(report.suites[0]?.head?.passRate).toBe(1);
});

test("a line gives back its value, and no change to one character goes unseen", () => {
  const property = fc.property(
    fc.jsonValue(),
    fc.nat(),
    fc.string({ minLength: 1, maxLength: 1 }),
    (value, where, char) => {
      const line = writeLine("0".repeat(32), 1234, value);
      expect(indexLine(line.text)).toEqual(line);
      expect(JSON.stringify(valueIn(line))).toBe(JSON.stringify(value));
      const at = where % line.text.length;
      const changed = indexLine(line.text.slice(0, at) + char + line.text.slice(at + 1));
      expect(changed !== undefined && isIntact(changed)).toBe(line.text[at] === char);
    },
  );
  fc.assert(property, { seed: 1, numRuns: 500 });
});

test("entries age out and are then deleted", async () => {
  const { repo } = await labellingProject();
  await repo.run(["--all"]);

  age(repo, 6);
  expect(await spendOf(repo)).toEqual({ calls: 0, cached: 20 });
  age(repo, 2);
  expect(await spendOf(repo)).toEqual({ calls: 20, cached: 0 });
  expect(textIn(cacheFolder(repo)).trimEnd().split("\n")).toHaveLength(20);
});

test("--offline replays an old Ollama recording with no server, writes nothing, and errors on a miss", async () => {
  const { repo, model } = await labellingProject({
    "prompt-evals.yml": configWith({ model: "ollama:small" }),
  });
  await repo.run(["--all"]);
  age(repo, 400);
  const recording = textIn(cacheFolder(repo));

  expect(await spendOf(repo, ["--all", "--offline"], { OLLAMA_HOST: undefined })).toEqual({
    calls: 0,
    cached: 20,
  });
  repo.commit(REWORDED);
  const missed = await repo.run(["--offline"]);

  expect(missed.code).toBe(2);
  expect(problemsIn(missed.report)).toContain("is not in the cache");
  expect(model.calls).toHaveLength(20);
  expect(textIn(cacheFolder(repo))).toBe(recording);
});

test("a scheduled run asks afresh, and its answers supersede the old", async () => {
  let answer = "ok";
  const { repo } = await labellingProject({}, ({ user }) => (user === "t0" ? answer : "ok"));
  await repo.run(["--all"]);
  answer = "newer";

  expect(await spendOf(repo, ["--all", "--scheduled"])).toEqual({ calls: 20, cached: 0 });

  const { report } = await repo.run(["--all"]);
  expect([report.spend.calls, headAnswers(report).t0]).toEqual([0, "newer"]);
});

test("a run keeps its answers while another compacts the folder, and other files are left alone", async () => {
  const events = new EventEmitter();
  const config = { "prompt-evals.yml": configWith({}, { concurrency: 1 }) };
  const { repo } = await labellingProject(config, ({ model, user }) => {
    if (model !== "large" || user !== "t10") return "ok";
    events.emit("paused");
    return once(events, "resumed").then(() => "ok");
  });
  const folder = cacheFolder(repo);
  const foreign = ["answers-v2-1-00000000.jsonl", "notes.jsonl"];
  const empty = Array.from({ length: 20 }, (_, index) => `answers-v1-${index}-00000000.jsonl`);
  mkdirSync(folder, { recursive: true });

  const slow = repo.run(["--all"]);
  await once(events, "paused");
  for (const name of [...foreign, ...empty]) appendFileSync(join(folder, name), "");
  await repo.run(["--all", "--model", "acme:other"]);
  expect(filesIn(folder).map((path) => basename(path))).toEqual([
    expect.stringMatching(/^answers-v1-/),
    ...foreign,
  ]);
  events.emit("resumed");

  expect((await slow).code).toBe(0);
  expect(await spendOf(repo)).toEqual({ calls: 0, cached: 20 });
  expect(await spendOf(repo, ["--all", "--model", "acme:other"])).toEqual({ calls: 0, cached: 20 });
});

test("a cache that cannot be used is a warning, and --no-cache neither reads nor writes", async () => {
  const { repo } = await labellingProject();
  const notAFolder = join(repo.home, "file");
  writeFileSync(notAFolder, "");

  const { code, report } = await repo.run(["--all", "--cache-dir", notAFolder]);
  expect([code, report.warnings.length]).toEqual([0, 1]);
  expect(report.warnings[0]?.message).toContain("The cache cannot be used");

  await repo.run(["--all"]);
  expect(await spendOf(repo, ["--all", "--no-cache"])).toEqual({ calls: 20, cached: 0 });
  expect(filesIn(cacheFolder(repo))).toHaveLength(1);
});
