import { readdirSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { actionProject } from "./harness/action.ts";
import { serve } from "./harness/github-server.ts";
import { labeller, promptThatBreaks } from "./harness/labelling.ts";
import { scratchFolder } from "./harness/process.ts";
import { artifactEnvironment, serveArtifacts } from "./harness/runner-services.ts";

const DAMAGE = { "prompt.md": promptThatBreaks(5) };
const HARMLESS = { "prompt.md": promptThatBreaks(0) };

describe("the Actions cache", () => {
  test("is warmed by a push, kept after a failure, and not saved again by a run without calls", async () => {
    const { repo, runner, model, cache } = await actionProject();
    await runner.run({ name: "push", commit: repo.git("rev-parse", "main"), payload: {} });
    expect(model.calls.splice(0)).toHaveLength(20);

    repo.commit({ "prompt.md": `${promptThatBreaks(0)}Again.\n` });
    await runner.run();
    expect(model.calls.splice(0).map(({ system }) => system.includes("Again"))).toEqual(Array(20).fill(true));

    repo.commit(DAMAGE);
    expect((await runner.run()).code).toBe(1);
    model.calls.length = 0;
    expect((await runner.run()).code).toBe(1);
    expect([model.calls.length, cache.entries.length]).toEqual([0, 3]);
  });

  test("keeps the answers of a run that ended in an error", async () => {
    let isRejecting = true;
    const { repo, runner } = await actionProject({}, (call) =>
      isRejecting && call.user === "t19" && call.system.includes("Break") ? { status: 400 } : labeller(call),
    );
    repo.commit(HARMLESS);

    expect((await runner.run()).code).not.toBe(0);
    isRejecting = false;
    const { code, report } = await runner.run();

    expect([code, report.spend.calls]).toEqual([0, 1]);
  });

  test("is left alone with cache-dir or no-cache", async () => {
    const { repo, runner, cache } = await actionProject();
    repo.commit(HARMLESS);
    const event = runner.pullRequest();
    const own = { "cache-dir": scratchFolder() };

    await runner.run(event, { inputs: own });
    const offline = await runner.run(event, { inputs: { ...own, offline: "true" } });
    const uncached = await runner.run(event, { inputs: { ...own, "no-cache": "true" } });

    expect([offline.code, offline.report.spend.calls, uncached.report.spend.calls]).toEqual([0, 0, 40]);
    expect([cache.lookups, cache.entries]).toEqual([[], []]);
  });
});

describe("report.html", () => {
  test("is uploaded by default and linked from the comment", async () => {
    const { repo, runner, github } = await actionProject();
    const artifacts = await serveArtifacts();
    repo.commit(DAMAGE);

    await runner.run(runner.pullRequest(), { env: artifacts.env, inputs: { upload: "" } });

    expect(artifacts.names).toEqual([expect.stringMatching(/^prompt-evals-/)]);
    expect(Buffer.concat(artifacts.blocks).includes("report.html")).toBe(true);
    expect(github.comments[0]?.body).toContain("/acme/app/actions/runs/101/artifacts/77");
  });
});

test("cache and artifact services that never answer only warn", async () => {
  const { repo, runner, github } = await actionProject();
  const silent = await serve(() => {});
  repo.commit(HARMLESS);
  const env = { ...artifactEnvironment(silent), ACTIONS_CACHE_URL: `${silent}/` };

  const { code, annotations } = await runner.run(runner.pullRequest(), { env, inputs: { upload: "true" } });

  expect([code, github.comments.length]).toEqual([0, 1]);
  expect(annotations).toMatchObject([
    { level: "warning", message: expect.stringContaining("could not be restored") },
    { level: "warning", message: expect.stringContaining("could not be uploaded") },
  ]);
});

describe("shards", () => {
  const inRun = (id: number, inputs: Record<string, string>, attempt = 1) => ({
    inputs,
    env: { GITHUB_RUN_ID: String(id), GITHUB_RUN_ATTEMPT: String(attempt) },
  });

  test("publish nothing, and merge gives the verdict once a re-run has made the missing one", async () => {
    const { repo, runner, github } = await actionProject();
    repo.commit(DAMAGE);
    const event = runner.pullRequest();

    await runner.run(event, inRun(1, { shard: "2/2" }));
    const first = await runner.run(event, inRun(2, { shard: "1/2" }));
    expect(first).toMatchObject({ code: 0, summary: "", annotations: [] });
    expect([first.outputs, github.comments, github.statuses]).toEqual([{}, [], []]);

    const early = await runner.run(event, inRun(2, { merge: "2" }));
    expect(early.code, "another run's shard does not count").toBe(2);
    expect(github.statesOf(event.head)).toEqual({ "prompt-evals": "error" });

    await runner.run(event, inRun(2, { shard: "2/2" }, 2));
    const merged = await runner.run(event, inRun(2, { merge: "2" }, 2));
    expect([merged.code, merged.outputs["pass-rate"], github.comments.length]).toEqual([1, "0.75", 1]);
    expect(github.statesOf(event.head)).toEqual({ "prompt-evals": "failure" });
  });

  test("travel as files where there is no cache service", async () => {
    const { repo, runner, model } = await actionProject();
    repo.commit(HARMLESS);
    const event = runner.pullRequest();
    const env = { ACTIONS_CACHE_URL: undefined };
    const out = scratchFolder();

    expect((await runner.run(event, { env, inputs: { shard: "1/2" } })).code).toBe(2);
    model.calls.length = 0;
    for (const shard of ["1/2", "2/2"]) {
      expect((await runner.run(event, { env, inputs: { shard, out } })).code).toBe(0);
    }
    const { code, report } = await runner.run(event, { env, inputs: { merge: join(out, "*.jsonl") } });

    expect(readdirSync(out)).toEqual(["shard-1-of-2.jsonl", "shard-2-of-2.jsonl"]);
    expect([code, report.spend.calls, model.calls.length]).toEqual([0, 40, 40]);
  });

  test("and merge pass with nothing affected, even without a cache service", async () => {
    const { repo, runner } = await actionProject();
    repo.commit({ "code.txt": "changed" });
    const event = runner.pullRequest();
    const env = { ACTIONS_CACHE_URL: undefined };

    expect((await runner.run(event, { env, inputs: { shard: "1/2" } })).code).toBe(0);
    expect((await runner.run(event, { env, inputs: { merge: "2" } })).outputs.verdict).toBe("pass");
  });
});
