import { execFileSync } from "node:child_process";
import { expect, test } from "vitest";
import { seededRandom } from "../src/compare/random.ts";
import { configWith, labelledCases, labellingProject, PROMPT } from "./harness/labelling.ts";
import { serveModel } from "./harness/model-server.ts";
import { scratchFolder } from "./harness/process.ts";
import type { FileSet } from "./harness/repository.ts";

const FILE = "prompt-evals.yml.history.json";

async function nightly(files: FileSet = {}, fails = (_caseNumber: number) => false) {
  const state = { broken: 0 };
  const { repo, model } = await labellingProject(
    { "cases.yml": labelledCases(100), ...files },
    ({ user }) => {
      const n = Number(user.slice(1));
      return n < state.broken || fails(n) ? "wrong" : "ok";
    },
  );
  const origin = scratchFolder();
  execFileSync("git", ["init", "-q", "--bare", origin]);
  repo.git("remote", "add", "origin", origin);
  repo.git("push", "-q", "origin", "main");
  return {
    repo,
    model,
    state,
    night: (env = {}, branch = "history") => repo.cli(["run", "--history", branch], { env }),
    stored: () => JSON.parse(repo.git("--git-dir", origin, "show", `history:${FILE}`)),
  };
}

test("a slow slide is caught against the reference, and accepting it moves the reference", async () => {
  const { repo, state, night, stored } = await nightly();
  const slack = await serveModel(() => "ok");
  const codes = [];
  for (state.broken of [0, 1, 2]) codes.push((await night()).code);
  expect(codes).toEqual([0, 0, 0]);

  state.broken = 3;
  const failed = await night({ SLACK_WEBHOOK_URL: `${slack.url}/hook` });
  expect(failed.code).toBe(1);
  expect(failed.output).toContain("fell 3 points against the reference night");
  expect(slack.calls[0]?.body.text).toMatch(/fell 3 points.*97% \(reference 100%\)/s);

  repo.commit({ "prompt-evals.yml": configWith({ accept: /accept: (\w{12})/.exec(failed.output)?.[1] }) });
  expect((await night()).code).toBe(0);
  state.broken = 8;
  expect((await night()).code).toBe(1);
  expect(stored().suites[0].trend.map(({ reference }: { reference: boolean }) => reference)).toEqual([
    true,
    false,
    false,
    false,
    true,
    false,
  ]);
  expect(repo.git("status", "--porcelain")).toBe("");
});

test("a model that improves and then falls back is caught against the last nights", async () => {
  const { state, night } = await nightly();
  for (state.broken of [10, 0, 0, 0, 0, 0]) expect((await night()).code).toBe(0);
  state.broken = 10;
  expect(await night()).toMatchObject({
    code: 1,
    output: expect.stringContaining("against the last nights"),
  });
});

test("an unchanged noisy model passes, and a change to the suite moves the reference", async () => {
  const random = seededRandom(1);
  const { repo, state, night, stored } = await nightly({}, (n) => n >= 85 && random() < 0.5);
  for (let nights = 0; nights < 3; nights++) expect((await night()).code).toBe(0);
  repo.commit({ "prompt.md": `${PROMPT}Changed.\n` });
  state.broken = 20;
  expect((await night()).code).toBe(0);
  expect(stored().suites[0].nights).toEqual([]);
});

test("two runs at once are both recorded, in one commit, and private history holds no answer", async () => {
  const { repo, night, stored } = await nightly({
    "prompt-evals.yml": configWith({}, { private: true }),
    "cases.yml": labelledCases(5),
  });
  await night();
  expect((await Promise.all([night(), night()])).map(({ code }) => code)).toEqual([0, 0]);
  expect(stored().suites[0].trend).toHaveLength(3);
  expect(JSON.stringify(stored())).not.toContain('"ok"');
  repo.git("fetch", "-q", "origin");
  expect(repo.git("rev-list", "--count", "origin/history")).toBe("1");
});

test("unreadable, unreachable or foreign history is an error, and is left alone", async () => {
  const { repo, model, night } = await nightly();
  const main = repo.git("rev-parse", "main");
  expect(await night({}, "main")).toMatchObject({
    code: 2,
    output: expect.stringContaining("something other than history"),
  });
  expect(repo.git("ls-remote", "origin", "main")).toContain(main);

  repo.git("switch", "-q", "--orphan", "history");
  repo.commit({ [FILE]: '{"version":1,"suites":[{"name":' });
  repo.git("push", "-q", "origin", "history");
  repo.git("switch", "-q", "pr");
  expect(await night()).toMatchObject({ code: 2, output: expect.stringContaining("cannot be read") });

  repo.git("remote", "set-url", "origin", `${scratchFolder()}/gone`);
  expect((await night()).code).toBe(2);
  expect(model.calls).toEqual([]);
});
