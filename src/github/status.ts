import { info } from "@actions/core";
import { context } from "@actions/github";
import type { Verdict } from "../report/types.ts";
import type { Api } from "./api.ts";
import { runUrl, thisRun } from "./trigger.ts";

export interface Status {
  commit: string;
  checkName: string;
  verdict: Verdict | "pending";
  description: string;
}

const STATES = { pass: "success", fail: "failure", error: "error", pending: "pending" } as const;

export async function putStatus(api: Api, status: Status): Promise<void> {
  if ((await lastWriter(api, status)) > thisRun()) {
    info("A newer run has set the commit status, so it stays as it is.");
    return;
  }
  await api.rest.repos.createCommitStatus({
    ...context.repo,
    sha: status.commit,
    context: status.checkName,
    state: STATES[status.verdict],
    // GitHub rejects four-byte characters here, as most emoji are.
    description: status.description.replace(/[\u{10000}-\u{10ffff}]/gu, ""),
    target_url: runUrl(),
  });
}

/** The id of the run that the current status links to; NaN where there is none. */
async function lastWriter(api: Api, { commit, checkName }: Status): Promise<number> {
  const current = await api.rest.repos
    .getCombinedStatusForRef({ ...context.repo, ref: commit, per_page: 100 })
    .then(({ data }) => data.statuses.find((status) => status.context === checkName))
    .catch(() => undefined);
  return Number(current?.target_url?.match(/\/actions\/runs\/(\d+)$/)?.[1]);
}
