import { recordsOf } from "../git/listing.ts";
import type { Repository } from "../git/repository.ts";
import { EvaluationError } from "../problem.ts";
import { type HistoryStore, NO_HISTORY, parseHistory } from "./format.ts";

const SUFFIX = ".history.json";
const MOST_TRIES = 8;
const IDENTITY = ["-c", "user.name=prompt-evals", "-c", "user.email=prompt-evals@users.noreply.github.com"];

/**
 * History on a branch of `origin`: one file for each config, in a single commit that each night replaces, so
 * that the repository does not grow. The checkout is not touched.
 */
export function historyOnBranch({ git }: Repository, branch: string, configPath: string): HistoryStore {
  const ref = `refs/heads/${branch}`;
  const file = `${encodeURIComponent(configPath)}${SUFFIX}`;

  async function fetchTip() {
    const listed = (await git(["ls-remote", "origin", ref]))
      .split("\n")
      .find((line) => line.endsWith(`\t${ref}`));
    const tip = listed?.split("\t")[0] ?? "";
    if (!tip) return { tip, history: NO_HISTORY, others: [] };
    await git(["fetch", "--no-tags", "--no-write-fetch-head", "origin", ref]);
    const entries = [...recordsOf(await git(["ls-tree", "-z", tip]))];
    if (entries.length === 0 || entries.some(([, name]) => !name.endsWith(SUFFIX))) {
      throw new EvaluationError({
        message: `The branch "${branch}" holds something other than history, so it is left alone.`,
        help: "Give the history a branch of its own.",
      });
    }
    const others = entries.filter(([, name]) => name !== file);
    const text =
      others.length < entries.length ? await git(["cat-file", "blob", `${tip}:${file}`]) : undefined;
    const history = text === undefined ? NO_HISTORY : parseHistory(text, `the branch "${branch}"`);
    return { tip, history, others: others.map(([fields, name]) => `${fields.join(" ")}\t${name}\0`) };
  }

  async function replaceTip(change: Parameters<HistoryStore["update"]>[0]): Promise<void> {
    const { tip, history, others } = await fetchTip();
    const blob = await git(["hash-object", "-w", "--stdin"], `${JSON.stringify(change(history))}\n`);
    const tree = await git(["mktree", "-z"], [...others, `100644 blob ${blob.trim()}\t${file}\0`].join(""));
    const commit = await git([
      ...IDENTITY,
      "commit-tree",
      "--no-gpg-sign",
      "-m",
      "Record a night",
      tree.trim(),
    ]);
    // The lease fails where another run has written since we read.
    await git([
      "push",
      "--no-verify",
      `--force-with-lease=${ref}:${tip}`,
      "origin",
      `${commit.trim()}:${ref}`,
    ]);
  }

  return {
    read: () =>
      retrying(async () => (await fetchTip()).history, "read", "Check that the job can fetch from origin."),
    update: (change) =>
      retrying(() => replaceTip(change), "saved", 'The workflow needs the permission "contents: write".'),
  };
}

/** Another run may replace the branch between any two of our git calls. */
async function retrying<T>(work: () => Promise<T>, verb: string, help: string): Promise<T> {
  for (let tries = 1; ; tries++) {
    try {
      return await work();
    } catch (error) {
      if (!(error instanceof EvaluationError) || !error.message.startsWith("git ")) throw error;
      if (tries === MOST_TRIES)
        throw new EvaluationError({ message: `The history could not be ${verb}: ${error.message}`, help });
      await new Promise((resolve) => setTimeout(resolve, Math.random() * 100 * tries));
    }
  }
}
