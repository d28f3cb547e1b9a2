import { spawnSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { PROJECT } from "../harness/process.ts";
import { TestRepository } from "../harness/repository.ts";
import { ACTION, workflowsIn } from "./forge-runner.ts";

const read = (path: string) => readFileSync(join(PROJECT, path), "utf8");

function filesIn(folder: string, ending: RegExp): string[] {
  const path = join(PROJECT, folder);
  const names = existsSync(path) ? readdirSync(path, { recursive: true, encoding: "utf8" }) : [];
  return names.filter((name) => ending.test(name)).map((name) => join(folder, name));
}

/** actionlint checks inputs and outputs against action.yml only where the action is local. */
function lint(workflow: string) {
  const { root } = new TestRepository({
    "action.yml": read("action.yml"),
    "dist/index.js": "",
    ".github/workflows/shown.yml": workflow.replaceAll(ACTION, "./"),
  });
  const { status, stdout } = spawnSync("actionlint", { cwd: root, encoding: "utf8" });
  return { status, stdout };
}

const workflows = [
  ...["README.md", ...filesIn("docs", /\.md$/)].flatMap((file) =>
    workflowsIn(file).map((workflow) => ({ file, workflow })),
  ),
  ...filesIn(".github/workflows", /\.ya?ml$/).map((file) => ({ file, workflow: read(file) })),
];

test.each(workflows)("actionlint accepts workflow %# in $file", ({ workflow }) => {
  expect(lint(workflow)).toEqual({ status: 0, stdout: "" });
});

test("actionlint would notice an input that the Action does not have", () => {
  const sharded = workflows.find(({ workflow }) => workflow.includes("merge: 3"))?.workflow ?? "";
  expect(lint(sharded.replace("merge: 3", "marge: 3")).stdout).toContain('input "marge" is not defined');
});
