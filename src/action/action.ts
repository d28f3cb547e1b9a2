import { info, setSecret } from "@actions/core";
import { postTrend } from "../history/slack.ts";
import type { RunOptions } from "../options.ts";
import type { Problem } from "../problem.ts";
import type { Report } from "../report/types.ts";
import { EXIT_CODES, reportOfFailure } from "../report-of-run.ts";
import { run } from "../run.ts";
import { secretsIn } from "../secrets.ts";
import { mergeShards, runShard, type Shard } from "../shards.ts";
import { abortOnSignals } from "../signals.ts";
import { annotateProblem } from "./annotations.ts";
import { collectShards, handOver } from "./hand-over.ts";
import { readInputs } from "./inputs.ts";
import { type Job, openJob } from "./job.ts";
import { type KeptAnswers, keepAnswers } from "./kept-answers.ts";
import { postStatus, publish } from "./publish.ts";

const PROGRESS_EVERY_MS = 15_000;

/** Gives the step's exit code. */
export async function runAction(): Promise<number> {
  const signal = abortOnSignals();
  const inputs = readInputs();
  for (const secret of new Set(secretsIn(inputs.env))) setSecret(secret);
  const job = await openJob(inputs);
  const answers = keepAnswers(job);
  const options = optionsOf(job, answers, signal);
  try {
    return await (inputs.shard ? answerShard(job, options, inputs.shard) : giveVerdict(job, options));
  } finally {
    await answers.save();
  }
}

async function giveVerdict(job: Job, options: RunOptions): Promise<number> {
  let pending: Promise<void> | undefined;
  const beforeAsking = async () => {
    // A runner that dies halfway must not leave an earlier green status on this commit.
    pending = postStatus(job, "pending", "Evaluating");
    await Promise.all([pending, options.beforeAsking?.()]);
  };
  const report = await evaluate(job, { ...options, beforeAsking }).catch((error) =>
    reportOfFailure(error, job.configPath, options),
  );
  // A run that fails early could otherwise end as "pending".
  await pending;
  if (job.inputs.base) report.run.weakenedBy.push("base");
  if (options.scheduled) report.warnings.push(...(await postTrend(report, options.env)));
  await publish(job, report, options.signal.aborted);
  return EXIT_CODES[report.verdict];
}

async function evaluate(job: Job, options: RunOptions): Promise<Report> {
  const revisions = await job.revisions();
  const withHistory = { ...options, history: await job.history() };
  const { merge } = job.inputs;
  if (!merge) return run(revisions, withHistory);
  return mergeShards(revisions, withHistory, await collectShards(job, revisions, merge));
}

async function answerShard(job: Job, options: RunOptions, shard: Shard): Promise<number> {
  const problems = await shardProblems(job, options, shard).catch(
    (error) => reportOfFailure(error, job.configPath, options).problems,
  );
  for (const problem of problems) annotateProblem("error", problem);
  if (problems.length > 0) return EXIT_CODES.error;
  info(`Shard ${shard.index} of ${shard.total} is done. The merge job gives the verdict.`);
  return 0;
}

async function shardProblems(job: Job, options: RunOptions, shard: Shard): Promise<Problem[]> {
  const revisions = await job.revisions();
  let isAffected = false;
  const beforeAsking = async () => {
    isAffected = true;
    await options.beforeAsking?.();
  };
  const problems = await runShard(revisions, { ...options, beforeAsking }, shard, job.out);
  return isAffected && problems.length === 0 ? handOver(job, revisions, shard) : problems;
}

function optionsOf(job: Job, answers: KeptAnswers, signal: AbortSignal): RunOptions {
  const { all, suites, tier, model, judge, plumbing, offline, batch, env } = job.inputs;
  const event = job.trigger?.kind;
  return {
    ...{ all, suites, tier, model, judge, plumbing, offline, batch, env, signal },
    scheduled: event === "schedule" || event === "workflow_dispatch",
    afresh: event === "schedule" || Boolean(job.inputs.history),
    cacheDir: answers.cacheDir,
    beforeAsking: answers.restore,
    onProgress: progressInLog(),
  };
}

function progressInLog(): RunOptions["onProgress"] {
  let shownAt = Date.now();
  return (done, total) => {
    if (Date.now() - shownAt < PROGRESS_EVERY_MS) return;
    shownAt = Date.now();
    info(`${done} of ${total} cases graded`);
  };
}
