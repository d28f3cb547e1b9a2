import { execFile, execFileSync, spawnSync } from "node:child_process";
import { chmodSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { load } from "js-yaml";
import { expect, test } from "vitest";
import { labellingProject, PROMPT, promptThatBreaks } from "../harness/labelling.ts";
import { PROJECT, scratchFolder } from "../harness/process.ts";

const npm = (cwd: string, ...args: string[]) =>
  execFileSync("npm", [...args, "--silent"], { cwd, encoding: "utf8" }).trim();

const SOURCES = {
  "npm pack": (folder: string) => join(folder, npm(PROJECT, "pack", "--pack-destination", folder)),
  "a git URL": () => `git+file://${PROJECT}`,
};

test.each(Object.entries(SOURCES))("installed from %s, demo and run work", async (_name, sourceIn) => {
  const folder = scratchFolder();
  writeFileSync(join(folder, "package.json"), "{}");
  npm(folder, "install", "--no-audit", "--allow-git=all", sourceIn(folder));
  const bin = join(folder, "node_modules/.bin/prompt-evals");
  expect(spawnSync(bin, ["demo"], { cwd: folder, encoding: "utf8" })).toMatchObject({
    status: 0,
    stdout: expect.stringContaining("line 8"),
  });

  const { repo } = await labellingProject();
  repo.write({ "prompt.md": promptThatBreaks(3) });
  const running = promisify(execFile)(bin, ["run"], {
    cwd: repo.root,
    env: { PATH: process.env.PATH, ...repo.env },
  });
  await expect(running).rejects.toMatchObject({ code: 1, stdout: expect.stringContaining("fell 15 points") });
});

test("as a pre-commit hook it refuses a bad commit, and leaves the index of `commit -a` whole", async () => {
  const { repo } = await labellingProject();
  const { entry } =
    (load(readFileSync(join(PROJECT, ".pre-commit-hooks.yaml"), "utf8")) as { entry: string }[])[0] ?? {};
  const hook = join(repo.root, ".git/hooks/pre-commit");
  writeFileSync(hook, `#!/bin/sh\nexec ${PROJECT}/${entry}\n`);
  chmodSync(hook, 0o755);
  const identity = ["-c", "user.name=test", "-c", "user.email=test@example.invalid"];
  const commit = () =>
    promisify(execFile)("git", [...identity, "commit", "-am", "edit"], {
      cwd: repo.root,
      env: { PATH: process.env.PATH, ...repo.env },
    });

  repo.write({ "prompt.md": promptThatBreaks(3) });
  await expect(commit()).rejects.toMatchObject({ stderr: expect.stringContaining("smoke") });
  repo.write({ "prompt.md": `${PROMPT}Thanks.\n` });
  await commit();
  expect([repo.git("show", "HEAD:prompt.md"), repo.git("status", "--porcelain")]).toEqual([
    `${PROMPT}Thanks.`,
    "",
  ]);
});
