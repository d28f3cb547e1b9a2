import { warning } from "@actions/core";
import type { Repository } from "../git/repository.ts";
import { EvaluationError } from "../problem.ts";
import { fetchCommit, fetchTip, forkPoint, parentsOf } from "./fetch.ts";
import type { PullRequest, Trigger } from "./trigger.ts";

/** The commit to compare the checkout with, fetched. Null where there is none. */
export async function findBase(
  repository: Repository,
  trigger: Trigger,
  chosen: string | undefined,
): Promise<string | null> {
  const head = await repository.resolve("HEAD");
  if (!head) throw wrongCheckout("The checkout has no commit.");
  if (chosen) return forkPoint(repository, head, await chosenCommit(repository, chosen));
  switch (trigger.kind) {
    case "pull_request":
      return pullRequestBase(repository, head, trigger);
    case "merge_group":
      if (head === trigger.commit) return fetchCommit(repository, trigger.baseCommit);
      throw wrongCheckout(`The checkout (${head}) is not the merge group's commit (${trigger.commit}).`);
    case "push":
      return commitBeforePush(repository, trigger.before);
    default:
      return null;
  }
}

async function pullRequestBase(repository: Repository, head: string, pull: PullRequest): Promise<string> {
  if (head === pull.commit) {
    const tip = await fetchTip(repository, pull.baseBranch);
    const fork = tip && (await forkPoint(repository, head, tip));
    // Once the PR is merged the branch holds head itself, and a re-run would find nothing changed.
    if (fork && fork !== head) return fork;
    return forkPoint(repository, head, await fetchCommit(repository, pull.baseCommit));
  }
  const [mergedInto, merged] = await parentsOf(repository, head);
  if (mergedInto && merged === pull.commit) return fetchCommit(repository, mergedInto);
  throw wrongCheckout(
    `The checkout (${head}) is neither the pull request's head (${pull.commit}) nor its merge commit.`,
  );
}

async function commitBeforePush(repository: Repository, before: string): Promise<string | null> {
  const isNewBranch = /^0*$/.test(before);
  if (isNewBranch) return null;
  return fetchCommit(repository, before).catch(() => {
    warning("The commit before this push could not be fetched, so every suite runs, with no base.");
    return null;
  });
}

async function chosenCommit(repository: Repository, ref: string): Promise<string> {
  if (/^[0-9a-f]{40}$/.test(ref)) return fetchCommit(repository, ref);
  const commit =
    (await fetchTip(repository, ref.replace(/^origin\//, ""))) ?? (await repository.resolve(ref));
  if (commit) return commit;
  throw new EvaluationError({
    message: `The input "base" names "${ref}", which is neither in the checkout nor a branch or tag of origin.`,
    help: "Give a branch, a tag or a full commit id.",
  });
}

function wrongCheckout(message: string): EvaluationError {
  const help = 'Run actions/checkout without "ref", and do not commit or switch branches before this step.';
  return new EvaluationError({ message, help });
}
