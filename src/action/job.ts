import { mkdtempSync, realpathSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, posix, resolve } from "node:path";
import type { Revisions } from "../git/revision.ts";
import { repositoryPath } from "../git/working-tree.ts";
import { findBase } from "../github/base.ts";
import { openCheckout } from "../github/fetch.ts";
import { readTrigger, type Trigger } from "../github/trigger.ts";
import { historyOnBranch } from "../history/branch.ts";
import type { HistoryStore } from "../history/format.ts";
import { EvaluationError } from "../problem.ts";
import { checkNameOf } from "./check-name.ts";
import type { Inputs } from "./inputs.ts";

/** What one use of the Action knows before it evaluates. */
export interface Job {
  inputs: Inputs;
  /** Null where the event is refused: nothing is then written to GitHub. */
  trigger: Trigger | null;
  /** Relative to the repository root. */
  configPath: string;
  checkName: string;
  workspace: string;
  /** Our own folder, outside the checkout. */
  scratch: string;
  /** For the report files, or a shard's file. */
  out: string;
  /** Fetches the base. Throws whatever is wrong with the event, the inputs or the checkout. */
  revisions(): Promise<Revisions>;
  /** Where the input `history` is set. Throws where this run may not use it. */
  history(): Promise<HistoryStore | undefined>;
}

/** Does not throw: a job that cannot evaluate still has to replace an earlier green comment and status. */
export async function openJob(inputs: Inputs): Promise<Job> {
  const workspace = realpathSync.native(process.env.GITHUB_WORKSPACE ?? ".");
  const scratch = mkdtempSync(join(process.env.RUNNER_TEMP ?? tmpdir(), "prompt-evals-"));
  const configFile = resolve(workspace, inputs.config);
  const reading = Promise.resolve().then(readTrigger);
  const opening = openCheckout(configFile, inputs.token);
  const [trigger, repository] = await Promise.all([reading.catch(() => null), opening.catch(() => null)]);
  const configPath = repository
    ? repositoryPath(repository.root, configFile)
    : posix.normalize(inputs.config);

  async function revisions(): Promise<Revisions> {
    const [event, checkout] = [await reading, await opening];
    if (inputs.problems.length > 0) throw new EvaluationError(inputs.problems);
    const [head, base] = await Promise.all([
      checkout.workingTree({ untracked: false }),
      findBase(checkout, event, inputs.base).then((id) => (id ? checkout.commit(id) : null)),
    ]);
    return { head, base, configPath };
  }

  async function history(): Promise<HistoryStore | undefined> {
    if (!inputs.history) return undefined;
    const event = await reading;
    // Another branch's suite would become the reference.
    if ("isOnDefaultBranch" in event && event.isOnDefaultBranch)
      return historyOnBranch(await opening, inputs.history, configPath);
    throw new EvaluationError({
      message: 'The input "history" is for scheduled and manual runs on the default branch.',
      help: "Give the nightly run a workflow of its own: prompt-evals init --nightly",
    });
  }

  const checkName = checkNameOf(configPath, inputs, trigger);
  const out = inputs.out ? resolve(workspace, inputs.out) : join(scratch, "out");
  return { inputs, trigger, configPath, checkName, workspace, scratch, out, revisions, history };
}
