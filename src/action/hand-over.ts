import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import pLimit from "p-limit";
import type { Revisions } from "../git/revision.ts";
import type { CacheEntry } from "../github/cache.ts";
import { thisRun } from "../github/trigger.ts";
import { digest } from "../json.ts";
import type { Problem } from "../problem.ts";
import type { Shard } from "../shards.ts";
import { onlyWarn } from "./annotations.ts";
import type { Job } from "./job.ts";

/** GitHub's limit on the jobs of a matrix. */
const MOST_SHARDS = 256;

/** Puts a shard's file where the merge job will look for it. */
export async function handOver(job: Job, revisions: Revisions, shard: Shard): Promise<Problem[]> {
  const entry = entryOf(job, revisions, shard, job.out);
  const isSaved = await onlyWarn("The shard's file could not be put in the Actions cache", async () =>
    (await import("../github/cache.ts")).save(entry),
  );
  // With `out`, the workflow can carry the file itself.
  if (isSaved || job.inputs.out) return [];
  const help = 'Run this job again, or set "out", carry the file as an artifact and give "merge" a glob.';
  return [{ message: "This shard's answers did not reach the merge job.", help }];
}

/** The files that `merge` stands for. Those that cannot be had are left out, and merging reports them. */
export async function collectShards(job: Job, revisions: Revisions, merge: string): Promise<string[]> {
  const total = Number(merge);
  if (!Number.isInteger(total) || total > MOST_SHARDS) {
    const { create } = await import("@actions/glob");
    return (await create(resolve(job.workspace, merge), { matchDirectories: false })).glob();
  }
  const entries = Array.from({ length: total }, (_, before) =>
    entryOf(job, revisions, { index: before + 1, total }, job.scratch),
  );
  await onlyWarn("The shards' files could not be fetched from the Actions cache", async () => {
    const cache = await import("../github/cache.ts");
    await pLimit(8).map(entries, cache.restore);
  });
  return entries.map(({ folder, name }) => join(folder, name)).filter(existsSync);
}

/** The key leaves out the attempt: after "Re-run failed jobs", the shards that passed are not run again. */
function entryOf(job: Job, { head }: Revisions, { index, total }: Shard, folder: string): CacheEntry {
  const name = `shard-${index}-of-${total}`;
  const comparison = digest([job.checkName, head.commit]).slice(0, 12);
  return { folder, name: `${name}.jsonl`, prefixes: [`prompt-evals-${thisRun()}-${comparison}-${name}-`] };
}
