import { context } from "@actions/github";
import { EvaluationError } from "../problem.ts";

export interface PullRequest {
  kind: "pull_request";
  /** The commit that gets the status. */
  commit: string;
  number: number;
  baseBranch: string;
  /** Can lag behind the branch. */
  baseCommit: string;
}

/** Why the workflow runs. */
export type Trigger =
  | PullRequest
  | { kind: "merge_group"; commit: string; baseCommit: string }
  | { kind: "push"; commit: string; before: string }
  | { kind: "schedule" | "workflow_dispatch"; commit: string; isOnDefaultBranch: boolean };

export function readTrigger(): Trigger {
  const { eventName: kind, payload, sha, ref } = context;
  const { pull_request: pull, merge_group: group } = payload;
  if (kind === "pull_request" && pull) {
    return {
      kind,
      commit: pull.head.sha,
      number: pull.number,
      baseBranch: pull.base.ref,
      baseCommit: pull.base.sha,
    };
  }
  if (kind === "merge_group" && group) return { kind, commit: group.head_sha, baseCommit: group.base_sha };
  if (kind === "push") return { kind, commit: sha, before: payload.before ?? "" };
  if (kind === "schedule" || kind === "workflow_dispatch") {
    const isOnDefaultBranch =
      kind === "schedule" || ref === `refs/heads/${payload.repository?.default_branch}`;
    return { kind, commit: sha, isOnDefaultBranch };
  }
  throw refusalOf(kind);
}

function refusalOf(event: string | undefined): EvaluationError {
  if (event === "pull_request_target" || event === "workflow_run") {
    return new EvaluationError({
      message: `prompt-evals does not run on ${event}: that event does not check the pull request out, and would hand your keys to a fork's code if it did.`,
      help: "Use the pull_request event.",
    });
  }
  return new EvaluationError({
    message: `prompt-evals cannot tell what to compare on the event "${event ?? ""}".`,
    help: "It runs on pull_request, merge_group, push, schedule and workflow_dispatch, with the event's payload.",
  });
}

/** The page of this workflow run. */
export function runUrl(): string {
  const { owner, repo } = context.repo;
  return `${context.serverUrl}/${owner}/${repo}/actions/runs/${thisRun()}`;
}

/** Run ids grow, so they tell an older run from a newer one. A re-run keeps its id. */
export function thisRun(): number {
  return context.runId || 0;
}
