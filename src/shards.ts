import { mkdir, readFile, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import type { Revisions } from "./git/revision.ts";
import { digest, type Json } from "./json.ts";
import type { Spend } from "./models/types.ts";
import type { RunOptions } from "./options.ts";
import type { SuitePlan } from "./plan/suite-plan.ts";
import { EvaluationError, mapOrReportAll, type Problem } from "./problem.ts";
import type { Report } from "./report/types.ts";
import { run } from "./run.ts";

export interface Shard {
  index: number;
  total: number;
}

/** The first line of a shard's file; each further line is one stored answer. */
interface Header extends Shard {
  version: 1;
  /** Equal for runs with the same suites, files and options. */
  plan: string;
  entries: number;
  spend: Spend;
}

export function parseShard(text: string): Shard {
  const [, index = 0, total = 0] = (/^(\d+)\/(\d+)$/.exec(text) ?? []).map(Number);
  if (index >= 1 && index <= total) return { index, total };
  throw new EvaluationError({ message: `"${text}" is not a shard.`, help: "Write I/N, such as 1/3." });
}

/** Gets the first answers and grades of every Nth case. It reaches no verdict; no problems means that they are in. */
export async function runShard(
  revisions: Revisions,
  options: RunOptions,
  shard: Shard,
  folder: string,
): Promise<Problem[]> {
  const file = join(folder, `shard-${shard.index}-of-${shard.total}.jsonl`);
  await mkdir(folder, { recursive: true });
  await rm(file, { force: true });
  const write = (plans: SuitePlan[], spend: Spend, entries: Json[]) => {
    const header: Header = {
      version: 1,
      ...shard,
      plan: planDigest(plans, options),
      entries: entries.length,
      spend,
    };
    return writeFile(file, [header, ...entries].map((line) => `${JSON.stringify(line)}\n`).join(""));
  };

  let affected = false;
  const { problems } = await run(revisions, options, async (selection) => {
    affected = true;
    const { withPlans } = await import("./evaluate/selection.ts");
    const { takeFirstLook } = await import("./evaluate/first-look.ts");
    const { budget_usd } = selection.config;
    const config = { ...selection.config, budget_usd: budget_usd && budget_usd / shard.total };
    return withPlans({ ...selection, config }, options, async (session, plans) => {
      const isOurs = (_: unknown, index: number) => index % shard.total === shard.index - 1;
      const looks = await Promise.all(
        plans.map((plan) => takeFirstLook(session, { ...plan, cases: plan.cases.filter(isOurs) })),
      );
      const problems = looks.flatMap((look) => look.problems);
      if (problems.length === 0) await write(plans, session.caller.spend(), session.caller.handOver());
      return { problems };
    });
  });
  if (!affected && problems.length === 0) await write([], { calls: 0, cached: 0, usd: 0 }, []);
  return problems;
}

/** Runs as a single job would, with the shards' answers in hand. */
export function mergeShards(revisions: Revisions, options: RunOptions, files: string[]): Promise<Report> {
  return run(revisions, options, async (selection) => {
    const { evaluatePlans, withPlans } = await import("./evaluate/selection.ts");
    const shards = await mapOrReportAll(files, readShard);
    const spent = shards.map(({ header }) => header.spend).reduce(addSpend, { calls: 0, cached: 0, usd: 0 });
    const { budget_usd } = selection.config;
    const config = {
      ...selection.config,
      budget_usd: budget_usd && Math.max(0, budget_usd - (spent.usd ?? 0)),
    };
    return withPlans({ ...selection, config }, options, async (session, plans) => {
      refuseIncomplete(
        shards.map(({ header }) => header),
        planDigest(plans, options),
      );
      for (const { entries } of shards) session.caller.adopt(entries);
      const findings = await evaluatePlans(session, plans, selection, options);
      const own = session.caller.spend();
      // To this job, what the shards paid for came from the cache.
      return {
        ...findings,
        spend: { ...addSpend(spent, own), cached: Math.max(0, own.cached - spent.calls) },
      };
    });
  });
}

function planDigest(plans: SuitePlan[], { tier, model, judge, plumbing }: RunOptions): string {
  return digest([plans.map(({ fingerprint }) => fingerprint), tier, model, judge, plumbing]);
}

async function readShard(file: string): Promise<{ header: Header; entries: Json[] }> {
  try {
    const [header, ...entries] = (await readFile(file, "utf8"))
      .trimEnd()
      .split("\n")
      .map((line) => JSON.parse(line));
    if (header.version === 1 && header.entries === entries.length) return { header, entries };
  } catch {
    // Reported below, like a file that was cut short.
  }
  throw new EvaluationError({ message: `${file} is not a whole shard file.`, help: "Run that shard again." });
}

function refuseIncomplete(headers: Header[], plan: string): void {
  const total = headers[0]?.total ?? 0;
  const problems: Problem[] = headers
    .filter((header) => header.plan !== plan || header.total !== total)
    .map((header) => ({
      message: `Shard ${header.index}/${header.total} does not match this run.`,
      help: "Run every shard and the merge on the same commits, with the same options and number of shards.",
    }));
  for (let index = 1; index <= Math.max(total, 1); index++) {
    if (headers.some((header) => header.index === index)) continue;
    const message = total > 0 ? `Shard ${index}/${total} is missing.` : "Every shard is missing.";
    problems.push({ message, help: "See why that job failed, and run it again." });
  }
  if (problems.length > 0) throw new EvaluationError(problems);
}

function addSpend(a: Spend, b: Spend): Spend {
  return {
    calls: a.calls + b.calls,
    cached: a.cached + b.cached,
    usd: a.usd === null || b.usd === null ? null : a.usd + b.usd,
  };
}
