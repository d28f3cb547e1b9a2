import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test, vi } from "vitest";
import { parse } from "yaml";
import { actionProject } from "./harness/action.ts";
import { BOT, JOB_TOKEN } from "./harness/github-server.ts";
import { configWith, labelledCases, labeller, PROMPT, promptThatBreaks } from "./harness/labelling.ts";
import { TEST_KEY } from "./harness/model-server.ts";
import { PROJECT } from "./harness/process.ts";

const DAMAGE = { "prompt.md": promptThatBreaks(5) };
const HARMLESS = { "prompt.md": promptThatBreaks(0) };

describe("a verdict", () => {
  test("reaches the comment, the status, the summary, the outputs and the lines to look at", async () => {
    const lines = labelledCases(20).map((item) => `- ${JSON.stringify(item)}\n`);
    const { repo, runner, github } = await actionProject({ "cases.yml": lines.join("") });
    repo.commit(DAMAGE);
    const event = runner.pullRequest();

    const { code, outputs, summary, annotations } = await runner.run(event, { inputs: { model: "" } });

    expect(code).toBe(1);
    expect(outputs).toMatchObject({ verdict: "fail", "pass-rate": "0.75", "pass-rate-change": "-0.25" });
    expect(outputs["spend-usd"], "acme has no price").toBe("");
    const declared = readFileSync(join(PROJECT, "action.yml"), "utf8").split("\noutputs:")[1];
    for (const name of Object.keys(outputs)) expect(declared).toContain(`\n  ${name}:\n`);
    expect(summary).toContain("pass rate fell 25");
    expect(github.comments.map(({ body }) => body)).toEqual([expect.stringContaining(summary.trim())]);
    expect(github.statuses).toMatchObject([
      { sha: event.head, context: "prompt-evals", state: "pending" },
      { sha: event.head, state: "failure", description: expect.stringContaining("pass rate fell 25") },
    ]);
    const places = annotations.filter(({ file }) => file).map(({ file, line }) => `${file}:${line}`);
    expect(places).toEqual(["prompt.md:2", ...[1, 2, 3, 4, 5].map((line) => `cases.yml:${line}`)]);
  });

  test("with nothing affected needs no key and posts no comment, but corrects an earlier one", async () => {
    const { repo, runner, github, model, cache } = await actionProject();
    const env = { ACME_API_KEY: undefined, ACME_BASE_URL: undefined };
    const first = repo.commit({ "code.txt": "changed" });

    const { code, outputs } = await runner.run(runner.pullRequest(), { env });
    expect([code, outputs.verdict, outputs["pass-rate"]]).toEqual([0, "pass", ""]);
    expect([model.calls, github.comments, cache.lookups]).toEqual([[], [], []]);
    expect(github.statesOf(first)).toEqual({ "prompt-evals": "success" });

    repo.commit(DAMAGE);
    await runner.run();
    repo.commit({ "prompt.md": PROMPT });
    await runner.run();
    expect(github.comments.map(({ body }) => body)).toEqual([expect.stringContaining("✅")]);
  });

  test("on 500 long regressions fits in one comment and ten annotations", async () => {
    const { repo, runner, github } = await actionProject({ "cases.yml": labelledCases(500) }, (call) =>
      labeller(call) === "ok" ? "ok" : `${call.user} <b>`.padEnd(2000, " & `long`"),
    );
    repo.commit({ "prompt.md": promptThatBreaks(500) });

    const { annotations } = await runner.run();

    expect(github.comments).toHaveLength(1);
    expect(annotations.map(({ level }) => level)).toEqual(Array(10).fill("error"));
  });

  test("follows a repository that was renamed", async () => {
    const { repo, runner, github } = await actionProject();
    repo.commit(DAMAGE);
    const event = runner.pullRequest();
    await runner.run(event, { env: { GITHUB_REPOSITORY: "acme/old-name" } });
    expect([github.statesOf(event.head), github.comments.length]).toEqual([{ "prompt-evals": "failure" }, 1]);
  });

  test("that is an error or was cancelled replaces a green comment and status", async () => {
    let isHanging = false;
    const { repo, runner, github, model } = await actionProject({}, () => (isHanging ? undefined : "ok"));
    repo.commit(HARMLESS);
    const event = runner.pullRequest();
    const shown = () => [github.statesOf(event.head), github.comments.map(({ body }) => body.includes("✅"))];

    await runner.run(event);
    expect(shown()).toEqual([{ "prompt-evals": "success" }, [true]]);
    const mistyped = await runner.run(event, { inputs: { tier: "smok", all: "yes", shard: "4/3" } });
    expect([mistyped.code, mistyped.report.problems.length]).toEqual([2, 3]);
    expect(mistyped.log).toContain('Did you mean "smoke"?');
    expect(shown()).toEqual([{ "prompt-evals": "error" }, [false]]);

    await runner.run(event);
    isHanging = true;
    const callsBefore = model.calls.length;
    const { child, finished } = runner.start(event, { inputs: { "no-cache": "true" } });
    await vi.waitUntil(() => model.calls.length > callsBefore, 60_000);
    expect(github.statesOf(event.head)).toEqual({ "prompt-evals": "pending" });
    child.kill("SIGINT");
    expect((await finished).code).toBe(2);
    expect(shown()).toEqual([{ "prompt-evals": "error" }, [false]]);
  });
});

describe("the comment", () => {
  test.each([BOT, { login: "an-app[bot]", type: "Bot" }, { login: "token-owner", type: "User" }])(
    "of $login is found as number 131 of 140, behind copies of its marker",
    async (author) => {
      const { repo, runner, github } = await actionProject();
      github.author = author;
      repo.commit(DAMAGE);
      await runner.run();
      const red = github.comments.pop()?.body ?? "";
      github.addComment(red, { login: "stranger", type: "User" });
      github.addComment(red, { login: "other[bot]", type: "Bot" });
      github.addComment(`> ${red}`);
      while (github.comments.length < 140) github.addComment(github.comments.length === 130 ? red : "Nice.");

      repo.commit(HARMLESS);
      await runner.run();

      expect(github.comments).toHaveLength(140);
      expect(github.comments.filter(({ body }) => body.includes("✅")).map(({ id }) => id)).toEqual([131]);
    },
  );

  test("and the status of a newer run outlast an older run", async () => {
    const { repo, runner, github } = await actionProject();
    repo.commit(HARMLESS);
    const older = runner.pullRequest();
    repo.commit(DAMAGE);
    const newer = runner.pullRequest();
    await runner.run(newer, { env: { GITHUB_RUN_ID: "10" } });

    await runner.run(older, { env: { GITHUB_RUN_ID: "9" } });
    await runner.run(newer, { env: { GITHUB_RUN_ID: "8" }, inputs: { tier: "mistyped" } });

    expect(github.comments.map(({ body }) => body)).toEqual([expect.stringContaining("pass rate fell")]);
    expect(github.statesOf(older.head)).toEqual({ "prompt-evals": "success" });
    expect(github.statesOf(newer.head)).toEqual({ "prompt-evals": "failure" });
  });

  test("is not posted twice when GitHub's reply is lost", async () => {
    const { repo, runner, github } = await actionProject();
    repo.commit(HARMLESS);
    github.repliesToLose = 1;

    expect((await runner.run()).annotations).toEqual([]);
    expect(github.comments).toHaveLength(1);
  });

  test("and the status are separate for each config and each weaker run", async () => {
    const { repo, runner, github } = await actionProject({
      "api/prompt-evals.yml": configWith(),
      "api/prompt.md": PROMPT,
      "api/cases.yml": labelledCases(20),
    });
    repo.commit({ ...HARMLESS, "api/prompt.md": promptThatBreaks(5) });
    const event = runner.pullRequest();
    const uses: Record<string, string>[] = [
      { all: "true" },
      { config: "./api/prompt-evals.yml" },
      { tier: "smoke", suite: "tickets" },
      { model: "acme:small", judge: "acme:large", plumbing: "True" },
    ];

    for (const inputs of uses) await runner.run(event, { inputs });

    expect(github.comments).toHaveLength(4);
    expect(github.statesOf(event.head)).toEqual({
      "prompt-evals": "success",
      "prompt-evals/api": "failure",
      "prompt-evals (smoke, suite tickets)": "success",
      "prompt-evals (plumbing, model acme:small, judge acme:large)": "success",
    });
  });
});

describe("a fork", () => {
  test("whose token cannot write gets warnings, the summary and the evaluation's exit code", async () => {
    const { repo, runner, github } = await actionProject();
    github.isReadOnly = true;

    for (const [edit, expected] of [[HARMLESS, 0] as const, [DAMAGE, 1] as const]) {
      repo.commit(edit);
      const { code, summary, annotations } = await runner.run();
      expect(code).toBe(expected);
      expect(summary).toContain("tickets");
      const warnings = JSON.stringify(annotations.filter(({ level }) => level === "warning"));
      expect(warnings).toContain("pull-requests: write");
      expect(warnings).toContain("statuses: write");
    }
  });

  test("without a key is an error that says how a maintainer can run it", async () => {
    const { repo, runner } = await actionProject({
      "prompt-evals.yml": configWith({ model: "anthropic:claude-haiku-5-5" }),
    });
    repo.commit(HARMLESS);
    const event = runner.pullRequest();

    const { code, summary } = await runner.run(event, { env: { ANTHROPIC_API_KEY: "" } });

    expect(code).toBe(2);
    expect(summary).toContain("ANTHROPIC_API_KEY");
    expect(summary).toContain("a maintainer can run it");
  });
});

describe("the log", () => {
  test("has secrets masked, and a key input reaches only the provider", async () => {
    const key = "sk-input-0123456789";
    const secrets = [key, TEST_KEY, JOB_TOKEN, btoa(`x-access-token:${JOB_TOKEN}`)];
    const { repo, runner, github, model } = await actionProject(
      { "prompt-evals.yml": configWith({ model: "anthropic:claude-haiku-5-5" }) },
      (call) => (labeller(call) === "ok" ? "ok" : secrets.join(" ")),
    );
    repo.commit(DAMAGE);

    const result = await runner.run(runner.pullRequest(), { inputs: { "anthropic-api-key": key } });

    expect(JSON.stringify(model.calls[0]?.headers)).toContain(key);
    expect(Number(result.outputs["spend-usd"])).toBeGreaterThan(0);
    const published = JSON.stringify([result.log, result.summary, result.report, github]);
    for (const secret of secrets) {
      expect(result.stdout).toContain(`::add-mask::${secret}\n`);
      expect(published).not.toContain(secret);
    }
  });

  test("takes no command from an answer or a case id", async () => {
    const hostile = "x\n::notice::a\r  ::stop-commands::b ##[error]c \u001b[2J";
    const cases = [...labelledCases(20), { id: hostile, input: "t0", expected: "ok", critical: true }];
    const { repo, runner } = await actionProject({ "cases.yml": cases }, (call) =>
      labeller(call) === "ok" ? "ok" : hostile,
    );
    repo.commit(DAMAGE);

    const { code, log } = await runner.run();

    expect(code).toBe(1);
    expect(log).toContain("stop-commands");
    expect(log).not.toMatch(/^\s*::(notice|stop-commands)|##\[/m);
    expect(log).not.toContain("\u001b[2J");
  });
});

test("docs/github.md names every input and output of action.yml", () => {
  const read = (path: string) => readFileSync(join(PROJECT, path), "utf8");
  const { inputs, outputs } = parse(read("action.yml"));
  for (const name of Object.keys({ ...inputs, ...outputs }))
    expect(read("docs/github.md")).toContain(`\`${name}\``);
});
