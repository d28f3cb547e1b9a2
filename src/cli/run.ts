import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { DEFAULT_CONFIG } from "../config/load.ts";
import { openRepository } from "../git/repository.ts";
import type { Revisions } from "../git/revision.ts";
import { historyOnBranch } from "../history/branch.ts";
import { postTrend } from "../history/slack.ts";
import type { RunOptions } from "../options.ts";
import { EvaluationError } from "../problem.ts";
import { renderTerminal } from "../report/terminal.ts";
import type { Report } from "../report/types.ts";
import { EXIT_CODES, reportOfFailure } from "../report-of-run.ts";
import { run as evaluate } from "../run.ts";
import { mergeShards, parseShard, runShard } from "../shards.ts";
import { optionsFrom, type RunFlags } from "./flags.ts";
import { endProgress, say, sayProblems, useColor } from "./output.ts";
import { revisionsFrom } from "./revisions.ts";

export function run(flags: RunFlags): Promise<number> {
  return flags.shard ? shard(flags.shard, flags) : reportOn(flags, evaluate);
}

/** `paths` are shard files, or folders that hold them at any depth. */
export function merge(paths: string[], flags: RunFlags): Promise<number> {
  return reportOn(flags, (revisions, options) =>
    mergeShards(revisions, options, paths.flatMap(shardFilesAt)),
  );
}

export async function publish(report: Report, out: string | undefined): Promise<number> {
  endProgress();
  process.stdout.write(`${renderTerminal(report, { color: useColor }).trimEnd()}\n`);
  if (out) await (await import("../report/write.ts")).writeReport(report, out);
  return EXIT_CODES[report.verdict];
}

async function reportOn(
  flags: RunFlags,
  work: (revisions: Revisions, options: RunOptions) => Promise<Report>,
) {
  const options = optionsFrom(flags);
  const report = await revisionsFrom(flags)
    .then(async (revisions) => {
      const history = flags.history
        ? historyOnBranch(await openRepository("."), flags.history, revisions.configPath)
        : undefined;
      return work(revisions, { ...options, history });
    })
    .catch((error) => reportOfFailure(error, flags.config ?? DEFAULT_CONFIG, options));
  if (options.scheduled) report.warnings.push(...(await postTrend(report, options.env)));
  return publish(report, flags.out);
}

async function shard(which: string, flags: RunFlags): Promise<number> {
  if (!flags.out) throw new EvaluationError({ message: "A shard needs --out, the folder for its answers." });
  const problems = await runShard(
    await revisionsFrom(flags),
    optionsFrom(flags),
    parseShard(which),
    flags.out,
  );
  if (problems.length > 0) sayProblems(problems);
  else say(`Shard ${which}: the answers are in ${flags.out}. \`prompt-evals merge\` gives the verdict.`);
  return problems.length > 0 ? EXIT_CODES.error : 0;
}

function shardFilesAt(path: string): string[] {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats?.isDirectory()) return stats ? [path] : [];
  const names = readdirSync(path, { recursive: true, encoding: "utf8" });
  return names.filter((name) => /shard-\d+-of-\d+\.jsonl$/.test(name)).map((name) => join(path, name));
}
