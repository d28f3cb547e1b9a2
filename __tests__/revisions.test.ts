import { mkdirSync, readdirSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import {
  configWith,
  labelledCases,
  labellingProject,
  PROMPT,
  promptThatBreaks,
} from "./harness/labelling.ts";
import { scratchFolder, startBundle } from "./harness/process.ts";

const twoSuites = {
  "prompt-evals.yml": {
    model: "acme:large",
    suites: {
      a: { prompt: "prompts/a.md", dataset: "cases.yml" },
      b: { prompt: "prompts/b.md", dataset: "b.yml" },
    },
  },
  "prompts/a.md": PROMPT,
  "prompts/b.md": `${PROMPT}B\n`,
  "b.yml": labelledCases(2),
};

test("an uncommitted bad edit is blocked, and the checkout is left as it was", async () => {
  const { repo } = await labellingProject();
  repo.write({ "prompt.md": promptThatBreaks(5) });
  const { code, report, out } = await repo.run();
  expect(code).toBe(1);
  expect(report.suites[0]).toMatchObject({
    reasons: ["prompt.md changed"],
    base: { passRate: 1 },
    head: { passRate: 0.75 },
  });
  expect(report.run.edited).toBe(true);
  expect(readdirSync(out).sort()).toEqual(["comment.md", "junit.xml", "report.html", "report.json"]);
  expect(repo.git("status", "--porcelain", "--ignored")).toBe("M prompt.md");
});

test("with nothing affected it passes with no key, and parses no dataset", async () => {
  const { repo, model } = await labellingProject({ "cases.yml": "[not: valid" });
  repo.commit({ "app.js": "1" });
  const { code, report } = await repo.run([], { ACME_API_KEY: undefined, ACME_BASE_URL: undefined });
  expect([code, report.suites, model.calls]).toEqual([0, [], []]);
});

test("what main changed after the fork is not the PR's, and one prompt is found among 350 files", async () => {
  const { repo } = await labellingProject(twoSuites);
  repo.git("checkout", "-q", "main");
  repo.commit({ "prompts/b.md": promptThatBreaks(2) });
  repo.git("checkout", "-q", "pr");
  const noise = Object.fromEntries(Array.from({ length: 350 }, (_, index) => [`app/${index}.js`, "x"]));
  repo.commit({ ...noise, "prompts/a.md": `${PROMPT}Thanks.\n`, "prompts/stray é.md": "Unconfigured." });
  const { code, report } = await repo.run();
  expect([code, report.suites.map(({ name }) => name)]).toEqual([0, ["a"]]);
  expect(report.warnings.map(({ file }) => file)).toEqual(["prompts/stray é.md"]);
});

test.each([
  ["cases/more.yml", [{ id: "new", input: "t1", expected: "ok" }]],
  ["answer.schema.json", { type: "string" }],
  ["policy.md", "Be brief."],
  ["app/agent.rb", "2"],
])("a change to %s alone affects the suite", async (path, content) => {
  const { repo } = await labellingProject({
    "prompt-evals.yml": configWith({
      dataset: "cases/*.yml",
      vars: { policy: { file: "policy.md" } },
      watch: "app",
      checks: [{ type: "schema", schema: "answer.schema.json", not: true }],
    }),
    "prompt.md": `${PROMPT}{{ policy }}`,
    "cases/first.yml": labelledCases(2),
    "answer.schema.json": { type: "object" },
    "policy.md": "Be kind.",
    "app/agent.rb": "1",
  });
  repo.commit({ [path]: content });
  expect((await repo.run()).report.suites[0]?.reasons).toEqual([`${path} changed`]);
});

test("a re-run makes no call, a second edit makes head's only, and an added case makes one", async () => {
  const { repo, model } = await labellingProject();
  const callsOfRun = async () => {
    expect((await repo.run()).code).toBe(0);
    return model.calls.splice(0).length;
  };
  repo.commit({ "prompt.md": `${PROMPT}One.\n` });
  expect([await callsOfRun(), await callsOfRun()]).toEqual([40, 0]);
  repo.commit({ "prompt.md": `${PROMPT}Two.\n` });
  expect(await callsOfRun()).toBe(20);
  repo.commit({ "prompt.md": PROMPT, "cases.yml": labelledCases(21) });
  expect(await callsOfRun()).toBe(1);
});

test("the PR that adds the config has no base, and fails only if no case passes", async () => {
  const { repo } = await labellingProject({ "prompt-evals.yml": "" });
  repo.git("checkout", "-q", "main");
  repo.commit({ "prompt-evals.yml": null });
  repo.git("checkout", "-q", "-B", "pr");
  repo.commit({ "prompt-evals.yml": configWith(), "prompt.md": promptThatBreaks(10) });
  const first = await repo.run();
  expect([first.code, first.report.suites[0]?.base, first.report.suites[0]?.head?.passRate]).toEqual([
    0,
    null,
    0.5,
  ]);
  repo.commit({ "prompt.md": promptThatBreaks(20) });
  expect((await repo.run()).report.suites[0]?.gates[0]).toMatchObject({
    name: "any_case_passes",
    status: "fail",
  });
});

test("a config in a subfolder is found from there, with paths relative to it", async () => {
  const { repo } = await labellingProject({
    "apps/web/prompt-evals.yml": configWith({ dataset: "../../cases.yml" }),
    "apps/web/prompt.md": PROMPT,
  });
  repo.write({ "apps/web/prompt.md": promptThatBreaks(3) });
  const { code, output } = await startBundle("cli.js", ["run"], {
    cwd: join(repo.root, "apps/web"),
    env: repo.env,
  }).finished;
  expect(code).toBe(1);
  expect(output).toContain("apps/web/prompt.md");
  expect((await repo.run()).report.suites).toEqual([]);
});

test("--staged evaluates the index, not the working tree", async () => {
  const { repo } = await labellingProject();
  repo.write({ "prompt.md": promptThatBreaks(5) }).git("add", "prompt.md");
  repo.write({ "prompt.md": PROMPT });
  expect((await repo.cli(["run", "--staged"])).code).toBe(1);
  expect((await repo.cli(["run"])).code).toBe(0);
});

test("a prompt behind a symlink in the repository is followed on both sides", async () => {
  const { repo } = await labellingProject({
    "prompt-evals.yml": configWith({ prompt: "live/prompt.md" }),
    "v1/prompt.md": PROMPT,
  });
  symlinkSync("v1", join(repo.root, "live"));
  repo.commit();
  repo.git("branch", "-f", "main");
  repo.write({ "v1/prompt.md": promptThatBreaks(4) });
  expect((await repo.run()).report.suites[0]).toMatchObject({ verdict: "fail", base: { passRate: 1 } });
});

test.each(["link", "../", ".git"])(
  "a file reached by %s is outside, and its content goes nowhere",
  async (way) => {
    const { repo, model } = await labellingProject();
    const outside = scratchFolder();
    for (const folder of [outside, join(repo.root, ".git")])
      writeFileSync(join(folder, "secret"), "TOP SECRET");
    symlinkSync(join(outside, "secret"), join(repo.root, "link"));
    const file = { link: "link", "../": `../${outside.split("/").at(-1)}/secret`, ".git": ".git/secret" }[
      way
    ];
    repo.commit({
      "prompt-evals.yml": configWith({ vars: { policy: { file } } }),
      "prompt.md": "{{ policy }} {{ input }}",
    });
    for (const { code, output, comment } of [await repo.run(), await repo.run(["--staged"])]) {
      expect([code, model.calls]).toEqual([2, []]);
      expect(output).toContain("out of the repository");
      expect(output + comment).not.toContain("TOP SECRET");
    }
  },
);

test("a deleted prompt, an unknown base and a shallow clone are errors, never 'nothing changed'", async () => {
  const { repo } = await labellingProject();
  repo.commit({ "prompt.md": null });
  expect(await repo.run()).toMatchObject({
    code: 2,
    output: expect.stringMatching(/prompt\.md.*no such file/s),
  });
  expect(await repo.cli(["run", "--base", "develop"])).toMatchObject({
    code: 2,
    output: expect.stringContaining("develop"),
  });

  const clone = join(scratchFolder(), "clone");
  mkdirSync(clone);
  repo.git("clone", "-q", "--depth=1", "--no-single-branch", `file://${repo.root}`, clone);
  const shallow = await startBundle("cli.js", ["run", "--base", "origin/main"], { cwd: clone, env: repo.env })
    .finished;
  expect(shallow).toMatchObject({ code: 2, output: expect.stringContaining("--unshallow") });
});
