import { join } from "node:path";
import { info, summary } from "@actions/core";
import { type Api, connect, isRefusal, withRetries } from "../github/api.ts";
import { putComment } from "../github/comment.ts";
import { putStatus, type Status } from "../github/status.ts";
import { renderComment } from "../report/comment.ts";
import { headline } from "../report/headline.ts";
import { renderTerminal } from "../report/terminal.ts";
import type { Report } from "../report/types.ts";
import { writeReport } from "../report/write.ts";
import { annotateProblem, annotateReport, onlyWarn } from "./annotations.ts";
import type { Job } from "./job.ts";
import { setOutputs } from "./outputs.ts";

/** Shows the report everywhere. No place that fails keeps it from the others or changes the verdict. */
export async function publish(job: Job, report: Report, isCancelled: boolean): Promise<void> {
  info(renderTerminal(report, { color: true }));
  if (report.verdict !== "pass") annotateProblem("error", { message: headline(report) });
  const reportPath = await onlyWarn("The report files could not be written", async () => {
    await writeReport(report, job.out);
    return join(job.out, "report.json");
  });
  setOutputs(report, reportPath);
  // A cancelled job has only seconds left.
  const isWorthUploading = job.inputs.upload && report.suites.length > 0 && !isCancelled;
  const markdown = renderComment(report, { pageUrl: isWorthUploading ? await uploadPage(job) : undefined });
  await Promise.all([
    onlyWarn("The job summary could not be written", () => summary.addRaw(markdown, true).write()),
    postComment(job, report, markdown),
    postStatus(job, report.verdict, headline(report)),
  ]);
  annotateReport(report);
}

export async function postStatus(job: Job, verdict: Status["verdict"], description: string): Promise<void> {
  const { trigger, checkName } = job;
  if (!trigger) return;
  await writeToGitHub(job, `The ${verdict} status`, "statuses: write", (api) =>
    putStatus(api, { commit: trigger.commit, checkName, verdict, description }),
  );
}

async function postComment(job: Job, report: Report, markdown: string): Promise<void> {
  const { trigger, checkName } = job;
  if (trigger?.kind !== "pull_request") return;
  const isWorthPosting = report.verdict !== "pass" || report.suites.length > 0;
  await writeToGitHub(job, "The comment", "pull-requests: write", (api) =>
    putComment(api, { pullRequest: trigger.number, checkName, markdown, isWorthPosting }),
  );
}

function writeToGitHub(job: Job, what: string, permission: string, write: (api: Api) => Promise<void>) {
  const { token } = job.inputs;
  return onlyWarn(`${what} could not be written`, async () => {
    if (!token) throw new Error('the input "github-token" is empty.');
    await withRetries(() => write(connect(token))).catch((error) => {
      if (!isRefusal(error)) throw error;
      throw new Error(
        `${error.message}. The token needs "${permission}", which a fork's run never has. The job summary has the report.`,
      );
    });
  });
}

function uploadPage({ checkName, out }: Job): Promise<string | undefined> {
  return onlyWarn('report.html could not be uploaded ("upload: false" turns this off)', async () => {
    const { uploadArtifact } = await import("../github/artifact.ts");
    return uploadArtifact(checkName, join(out, "report.html"));
  });
}
