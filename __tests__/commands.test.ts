import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { labelledCases } from "./harness/labelling.ts";
import { scratchFolder } from "./harness/process.ts";
import { type FileSet, TestRepository } from "./harness/repository.ts";

/** A long-lived command; `reply` is an expression over `id` and `n`, the case's number. */
function app(reply: string, boot = ""): string {
  return `const fs = require("fs");
    fs.appendFileSync(process.env.BOOTS, process.pid + " " + process.cwd() + "\\n");
    ${boot}
    console.log("booting"); console.log(JSON.stringify({ level: "info" }));
    require("readline").createInterface({ input: process.stdin }).on("line", (line) => {
      const { id, vars } = JSON.parse(line), n = Number(vars.input.slice(1));
      const reply = ${reply};
      if (reply) console.log(JSON.stringify({ id, ...reply }));
    });`;
}

const OK = '({ output: "ok" })';
const config = (suite: object = {}) => ({
  suites: { app: { command: "node app.cjs", dataset: "cases.yml", ...suite } },
});

function project(files: FileSet = {}) {
  const log = join(scratchFolder(), "boots");
  const repo = new TestRepository(
    { "prompt-evals.yml": config(), "app.cjs": app(OK), "cases.yml": labelledCases(30), ...files },
    { BOOTS: log },
  );
  const boots = () =>
    (existsSync(log) ? readFileSync(log, "utf8").trim().split("\n") : []).map(
      (line) => line.split(" ") as [string, string],
    );
  return { repo, boots };
}

function isRunning(pid: string): boolean {
  const stat = `/proc/${pid}/stat`;
  // Where nothing reaps orphans, a killed process lingers as a zombie.
  if (existsSync(stat) && / Z /.test(readFileSync(stat, "utf8"))) return false;
  try {
    return process.kill(Number(pid), 0);
  } catch {
    return false;
  }
}

test("each side runs its own code after setup, in a few processes, and the worktree is removed", async () => {
  const reads = '({ output: n < Number(fs.readFileSync("built", "utf8")) ? "wrong" : "ok" })';
  const { repo, boots } = project({
    "prompt-evals.yml": config({ setup: "cp source built" }),
    ".gitignore": "built",
    source: "0",
    "app.cjs": app(reads),
  });
  repo.commit({ source: "3" });
  expect((await repo.run()).report.suites[0]).toMatchObject({
    verdict: "fail",
    base: { passRate: 1 },
    head: { passRate: 0.9 },
  });
  const started = boots().length;
  expect(started).toBeLessThan(30);
  const folders = [...new Set(boots().map(([, folder]) => folder))];
  expect(folders.map(existsSync).sort()).toEqual([false, true]);
  expect(repo.git("worktree", "list").split("\n")).toHaveLength(1);

  expect((await repo.run()).report.spend.calls).toBe(0);
  expect(boots()).toHaveLength(started);
});

test("answers are cached by the whole tree, not by `watch`", async () => {
  const { repo } = project({
    "prompt-evals.yml": config({ watch: "app.cjs" }),
    "app.cjs": app('({ output: fs.readFileSync("word", "utf8") })'),
    word: "ok",
  });
  expect((await repo.run(["--all"])).report.spend.calls).toBe(30);
  repo.write({ word: "wrong" });
  expect((await repo.run()).report.suites).toEqual([]);
  expect((await repo.run(["--all"])).code).toBe(1);
});

test.each([
  [
    "answers one line and exits",
    app(`(setImmediate(process.exit), global.done ? null : (global.done = ${OK}))`),
  ],
  [
    "reads to the end of its input",
    'const { id } = JSON.parse(require("fs").readFileSync(0)); console.log(JSON.stringify({ id, output: "ok" }))',
  ],
])("a script that %s works too", async (_how, script) => {
  const { repo } = project({ "app.cjs": script, "cases.yml": labelledCases(8) });
  expect((await repo.run(["--all"])).report.suites[0]).toMatchObject({
    verdict: "pass",
    head: { passRate: 1 },
  });
});

test.each([
  ["crash", '(console.error("NoMethodError"), process.exit(3))', /exit code 3.*NoMethodError/s],
  [
    "hang",
    '(console.log("waiting for redis"), setInterval(() => {}, 1000), null)',
    /no answer within.*waiting for redis/s,
  ],
  ["malformed line", "(console.log(`{'id': '\" + id + \"'}`), null)", /malformed/],
  ["reported error", '({ error: "index is down" })', /index is down/],
  ["wrong usage", '({ output: "ok", usage: [{ tokens: 1 }] })', /usage/],
])(
  "a %s is an error that shows the case and the log, and no child outlives the run",
  async (_what, fault, message) => {
    const { repo, boots } = project({
      "prompt-evals.yml": config({ timeout: 4 }),
      "cases.yml": labelledCases(6),
    });
    const grandchild =
      'fs.appendFileSync(process.env.BOOTS, require("child_process").spawn("sleep", ["600"]).on("spawn", function () { this.unref(); }).pid + " -\\n");';
    repo.commit({ "app.cjs": app(`n === 5 ? ${fault} : ${OK}`, grandchild) });
    const { code, report } = await repo.run();
    const [problem] = report.suites[0]?.problems ?? [];
    expect([code, problem?.message]).toEqual([2, expect.stringContaining('"t5"')]);
    expect(`${problem?.message}${problem?.help}`).toMatch(message);
    expect(report.suites[0]?.cases.filter(({ head }) => head?.pass)).toHaveLength(5);
    await vi.waitFor(() => expect(boots().filter(([pid]) => isRunning(pid))).toEqual([]), 10_000);
  },
);

test.each(["SIGINT", "SIGKILL"] as const)("%s leaves no child behind", async (signal) => {
  const { repo, boots } = project();
  repo.commit({ "app.cjs": app("(setInterval(() => {}, 1000), null)") });
  const { child, finished } = repo.start(["run"], { env: { TMPDIR: scratchFolder() } });
  await vi.waitFor(() => expect(new Set(boots().map(([, folder]) => folder)).size).toBe(2), 60_000);
  child.kill(signal);
  expect((await finished).code).toBe(signal === "SIGINT" ? 2 : null);
  await vi.waitFor(() => expect(boots().filter(([pid]) => isRunning(pid))).toEqual([]), 10_000);
  if (signal === "SIGINT") expect(repo.git("worktree", "list").split("\n")).toHaveLength(1);
});

test("the command gets provider keys and the model, but no GitHub or Actions token", async () => {
  const names = "({ output: [...Object.keys(process.env), process.env.PROMPT_EVALS_MODEL] })";
  const { repo } = project({ "app.cjs": app(names), "cases.yml": labelledCases(1) });
  const token = "ghs_0123456789";
  const secret = {
    GITHUB_TOKEN: token,
    "INPUT_GITHUB-TOKEN": token,
    ACTIONS_RUNTIME_TOKEN: "runtime-token",
    GITHUB_ENV: "/env",
    RENAMED: token,
  };
  const { report } = await repo.run(["--all", "--model", "ollama:tiny"], {
    ...secret,
    OPENAI_API_KEY: "sk-0123456789",
  });
  const seen: string[] = JSON.parse(report.suites[0]?.cases[0]?.head?.answer ?? "");
  expect(seen).toEqual(expect.arrayContaining(["OPENAI_API_KEY", "ollama:tiny"]));
  expect(seen.filter((name) => name in secret)).toEqual([]);
});

test("a base whose setup fails does not block its repair, and `accept` holds though the whole tree is watched", async () => {
  const { repo } = project({ "prompt-evals.yml": config({ setup: "echo no such gem; exit 1" }) });
  repo.commit({ "prompt-evals.yml": config({ setup: "true" }) });
  const { report, comment } = await repo.run();
  expect(report.suites[0]).toMatchObject({
    verdict: "fail",
    head: { passRate: 1 },
    gates: expect.arrayContaining([expect.objectContaining({ name: "base_runs" })]),
  });
  expect(comment).toContain("no such gem");
  repo.commit({ "prompt-evals.yml": config({ setup: "true", accept: report.suites[0]?.fingerprint }) });
  expect((await repo.run()).code).toBe(0);
});

test("trails are kept with their reasoning cut, and a command that stops reporting usage fails", async () => {
  const trail = 'trail: { 1: { scorer: { reasoning: "x".repeat(500), kept: 3 } } }';
  const usage = 'usage: [{ model: "ollama:tiny", input_tokens: 5, output_tokens: 5 }]';
  const { repo } = project({ "app.cjs": app(`({ output: "ok", ${usage} })`) });
  repo.commit({ "app.cjs": app(`({ output: "ok", ${trail} })`) });
  const [suite] = (await repo.run()).report.suites;
  expect(suite?.cases[0]?.head?.agent?.trail).toEqual({
    1: { scorer: { reasoning: "x".repeat(200), kept: 3 } },
  });
  expect(suite?.gates[0]).toMatchObject({ name: "max_cost_increase", status: "fail" });
});
