import { execFileSync, spawn } from "node:child_process";
import { existsSync, mkdirSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { actionProject, gitAt } from "./harness/action.ts";
import { JOB_TOKEN, serve } from "./harness/github-server.ts";
import { configWith, PROMPT, promptThatBreaks } from "./harness/labelling.ts";
import { scratchFolder } from "./harness/process.ts";
import type { FileSet, TestRepository } from "./harness/repository.ts";

const DAMAGE = { "prompt.md": promptThatBreaks(5) };
const TWO_SUITES = {
  "other.md": PROMPT,
  "prompt-evals.yml": {
    ...configWith(),
    suites: { ...configWith().suites, other: { prompt: "other.md", dataset: "cases.yml" } },
  },
};

function commitOnMain(repo: TestRepository, files: FileSet): string {
  repo.git("checkout", "-q", "main");
  const commit = repo.commit(files);
  repo.git("checkout", "-q", "pr");
  return commit;
}

function addEmptyCommits(repo: TestRepository, branch: string, count: number): void {
  const commit = `commit refs/heads/${branch}\ncommitter test <test@example.invalid> 2000000000 +0000\ndata 0\n`;
  const input = `${commit}from refs/heads/${branch}^0\n${commit.repeat(count - 1)}`;
  execFileSync("git", ["fast-import", "--quiet"], { cwd: repo.root, input });
}

/** The repository over git's HTTP protocol, for the job's token alone. */
async function servePrivately(repo: TestRepository) {
  const credentials = `basic ${btoa(`x-access-token:${JOB_TOKEN}`)}`;
  const seen: string[] = [];
  const url = await serve((request, response) => {
    const sent = request.headersDistinct.authorization ?? [];
    seen.push(...sent);
    if (sent.join() !== credentials) return response.writeHead(401).end();
    const isFirst = request.method === "GET";
    response.setHeader(
      "content-type",
      `application/x-git-upload-pack-${isFirst ? "advertisement" : "result"}`,
    );
    const args = ["upload-pack", "--stateless-rpc", ...(isFirst ? ["--advertise-refs"] : []), repo.root];
    const git = spawn("git", args, { env: { PATH: process.env.PATH, GIT_PROTOCOL: "version=2" } });
    if (!isFirst) request.pipe(git.stdin);
    return git.stdout.pipe(response);
  });
  return { url, credentials, seen };
}

describe("a pull request", () => {
  test("at depth 1 is compared with what it was merged into, not the payload's stale base", async () => {
    const { repo, runner } = await actionProject(TWO_SUITES);
    const others = Array.from({ length: 350 }, (_, index) => [`code/${index}.txt`, "changed"]);
    repo.commit({ ...Object.fromEntries(others), ...DAMAGE });
    const main = commitOnMain(repo, { "other.md": "Edited on main.\n" });
    const event = runner.pullRequest({ baseCommit: "main~1" });
    const workspace = runner.checkOut(event.commit);

    const { code, report } = await runner.run(event, { workspace });

    expect([code, report.run.base]).toEqual([1, main]);
    expect(report.suites.map(({ name }) => name)).toEqual(["tickets"]);
    expect(gitAt(workspace, "status", "--porcelain", "--ignored")).toBe("");
    expect(gitAt(workspace, "rev-parse", "HEAD")).toBe(event.commit);
  });

  test("with its head checked out is compared with a fork point 400 commits back", async () => {
    const { repo, runner } = await actionProject(TWO_SUITES);
    const fork = commitOnMain(repo, { "other.md": "Edited before the fork.\n" });
    repo.git("merge", "-q", "main");
    repo.commit(DAMAGE);
    commitOnMain(repo, { "other.md": "Edited after the fork.\n" });
    for (const branch of ["main", "pr"]) addEmptyCommits(repo, branch, 400);
    const event = runner.pullRequest({ baseCommit: `${fork}~1` });

    const { code, report } = await runner.run({ ...event, commit: event.head });

    expect([code, report.run.base]).toEqual([1, fork]);
    expect(report.suites.map(({ name }) => name)).toEqual(["tickets"]);
  });

  test("keeps its verdict when it is run again after it was merged, and a full clone stays full", async () => {
    const { repo, runner } = await actionProject();
    repo.commit(DAMAGE);
    const event = runner.pullRequest();
    const workspace = scratchFolder();
    gitAt(workspace, "clone", "-q", repo.root, ".");
    repo.git("update-ref", "refs/heads/main", event.commit);

    expect((await runner.run(event, { workspace })).code).toBe(1);
    expect(gitAt(workspace, "rev-parse", "--is-shallow-repository")).toBe("false");
  });

  test("fetches with the token where the checkout kept none, and only from the forge", async () => {
    const { repo, runner } = await actionProject();
    repo.commit(DAMAGE);
    const event = runner.pullRequest();
    const remote = await servePrivately(repo);
    const checkOut = () => {
      const workspace = runner.checkOut(event.commit);
      gitAt(workspace, "remote", "set-url", "origin", `${remote.url}/acme/app`);
      return workspace;
    };
    const env = { GITHUB_SERVER_URL: remote.url };

    const elsewhere = await runner.run(event, { workspace: checkOut() });
    expect([elsewhere.code, remote.seen]).toEqual([2, []]);
    expect(elsewhere.log).toContain("contents: read");

    const bare = checkOut();
    expect((await runner.run(event, { workspace: bare, env })).code).toBe(1);
    expect(gitAt(bare, "config", "--local", "--list")).not.toContain("extraheader");

    const persisted = checkOut();
    gitAt(persisted, "config", `http.${remote.url}/.extraheader`, `AUTHORIZATION: ${remote.credentials}`);
    expect((await runner.run(event, { workspace: persisted, env })).code).toBe(1);
  });

  test("is an error with another commit checked out, or none", async () => {
    const { repo, runner, github } = await actionProject();
    repo.commit(DAMAGE);
    const event = runner.pullRequest();

    const onMain = await runner.run({ ...event, commit: repo.git("rev-parse", "main") });
    const empty = await runner.run(event, { workspace: scratchFolder() });

    expect([onMain.code, empty.code]).toEqual([2, 2]);
    expect(onMain.log).toContain("neither the pull request's head");
    expect(empty.log).toContain("actions/checkout");
    expect(github.statesOf(event.head)).toEqual({ "prompt-evals": "error" });
  });

  test("can be checked out below the workspace", async () => {
    const { repo, runner, github } = await actionProject();
    repo.commit(DAMAGE);
    const event = runner.pullRequest();
    const workspace = scratchFolder();
    mkdirSync(join(workspace, "app"));
    runner.checkOut(event.commit, join(workspace, "app"));

    await runner.run(event, { workspace, inputs: { config: "app/prompt-evals.yml", out: "results" } });

    expect(github.statesOf(event.head)).toEqual({ "prompt-evals": "failure" });
    expect(existsSync(join(workspace, "results/junit.xml"))).toBe(true);
  });

  test("compared with a base of the workflow's choice cannot write the required status", async () => {
    const { repo, runner, github } = await actionProject();
    const tagged = repo.commit(DAMAGE);
    repo.git("tag", "-m", "release", "v1");
    repo.commit({ "notes.txt": "more" });
    const event = runner.pullRequest();

    const { report } = await runner.run(event, { inputs: { base: "v1" } });
    const unknown = await runner.run(event, { inputs: { base: "v2" } });

    expect(report.run.base).toBe(tagged);
    expect(unknown.log).toContain('names "v2"');
    expect(github.statesOf(event.head)).toEqual({
      "prompt-evals (base v1)": "success",
      "prompt-evals (base v2)": "error",
    });
  });
});

describe("other events", () => {
  test("a merge group writes the required status on its own commit, and no comment", async () => {
    const { repo, runner, github } = await actionProject();
    const base_sha = repo.git("rev-parse", "main");
    repo.commit(DAMAGE);
    const commit = repo.commit();
    const event = { name: "merge_group", commit, payload: { merge_group: { base_sha, head_sha: commit } } };

    expect((await runner.run(event)).code).toBe(1);
    expect(github.statesOf(commit)).toEqual({ "prompt-evals": "failure" });
    expect((await runner.run({ ...event, commit: base_sha })).code).toBe(2);
    expect(github.comments).toEqual([]);
  });

  test("a push is compared with the commit before it; without one, every suite runs", async () => {
    const { repo, runner, github } = await actionProject(TWO_SUITES);
    const main = repo.git("rev-parse", "main");
    repo.commit(DAMAGE);
    const commit = repo.commit();
    const push = async (before: string) => {
      const { report } = await runner.run({ name: "push", commit, payload: { before } });
      return [report.verdict, report.run.base, report.suites.length];
    };

    expect(await push(main)).toEqual(["fail", main, 1]);
    expect(await push("0".repeat(40))).toEqual(["pass", null, 2]);
    expect(await push("1".repeat(40))).toEqual(["pass", null, 2]);
    expect(github.statesOf(commit)).toEqual({ "prompt-evals (push)": "success" });
  });

  test("a schedule asks every suite afresh; a manual run uses the cache", async () => {
    const { repo, runner, github, model } = await actionProject({
      "prompt-evals.yml": configWith({ scheduled_only: true }),
    });
    const commit = repo.git("rev-parse", "main");
    const callsAfter = async (name: string) => {
      await runner.run({ name, commit, payload: {} });
      return model.calls.length;
    };

    expect(await callsAfter("schedule")).toBe(20);
    expect(await callsAfter("workflow_dispatch")).toBe(20);
    expect(await callsAfter("schedule")).toBe(40);
    expect(github.statesOf(commit)).toEqual({
      "prompt-evals (schedule)": "success",
      "prompt-evals (workflow_dispatch)": "success",
    });
  });

  test.each(["pull_request_target", "workflow_run", "issue_comment"])("%s is refused", async (name) => {
    const { repo, runner, github, model } = await actionProject();
    repo.commit(DAMAGE);

    const { code, outputs, annotations } = await runner.run({ ...runner.pullRequest(), name });

    expect([code, outputs.verdict]).toEqual([2, "error"]);
    expect(annotations.map(({ message }) => message).join()).toContain(name);
    expect([model.calls, github.comments, github.statuses]).toEqual([[], [], []]);
  });
});

test("only scheduled and manual runs on the default branch may use the history", async () => {
  const { repo, runner } = await actionProject();
  repo.commit({ "notes.txt": "unrelated" });
  const step = { inputs: { history: "nights" } };
  const payload = { repository: { default_branch: "main" } };
  const manual = { name: "workflow_dispatch", payload, commit: repo.git("rev-parse", "main") };
  const onBranch = (branch: string) => ({ ...step, env: { GITHUB_REF: `refs/heads/${branch}` } });
  for (const refused of [await runner.run(undefined, step), await runner.run(manual, onBranch("pr"))]) {
    expect(refused).toMatchObject({ code: 2, log: expect.stringContaining("on the default branch") });
  }
  expect(repo.git("branch", "--list", "nights")).toBe("");
  expect((await runner.run(manual, onBranch("main"))).summary).toContain("Trend");
  expect(repo.git("ls-tree", "--name-only", "nights")).toBe("prompt-evals.yml.history.json");
});
