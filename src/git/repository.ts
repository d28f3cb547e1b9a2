import { realpathSync } from "node:fs";
import { resolve } from "node:path";
import { EvaluationError } from "../problem.ts";
import { gitIn, withGitConfig } from "./doorway.ts";
import type { Revision } from "./revision.ts";
import { storedTree } from "./stored-tree.ts";
import { repositoryPath, type WorkingTreeOptions, workingTree } from "./working-tree.ts";

export interface Repository {
  root: string;
  git(args: string[], input?: string): Promise<string>;
  /** The commit's id, if this clone has it. */
  resolve(ref: string): Promise<string | null>;
  /** Turns a path relative to the folder that was opened into one relative to the root. */
  relative(path: string): string;
  commit(id: string): Promise<Revision>;
  workingTree(options: WorkingTreeOptions): Promise<Revision>;
  /** What `git commit` would record. */
  staged(): Promise<Revision>;
}

/** `gitConfig` holds `key=value` settings for every git call. */
export async function openRepository(folder: string, gitConfig: string[] = []): Promise<Repository> {
  const env = withGitConfig(process.env, gitConfig);
  const topLevel = await gitIn(folder, env)
    .text(["rev-parse", "--show-toplevel"])
    .catch((error: Error) => {
      const help = "Run this inside a git repository; in a workflow, after actions/checkout.";
      throw new EvaluationError({ message: error.message, help });
    });
  const root = realpathSync.native(topLevel.replace(/\n$/, ""));
  const git = gitIn(root, env);
  const resolveRef = (ref: string) =>
    git.text(["rev-parse", "--verify", "--end-of-options", `${ref}^{commit}`]).then(
      (id) => id.trim(),
      () => null,
    );

  return {
    root,
    git: git.text,
    resolve: resolveRef,
    relative: (path) => repositoryPath(root, resolve(realpathSync.native(folder), path)),
    commit: (id) => storedTree(git, root, id),
    workingTree: async (options) => workingTree(git, root, await resolveRef("HEAD"), options),
    async staged() {
      const commit = await resolveRef("HEAD");
      // Before the first commit there is nothing that a temporary worktree could stand on.
      if (!commit) return workingTree(git, root, null, { untracked: false });
      return storedTree(git, root, commit, (await git.text(["write-tree"])).trim());
    },
  };
}
