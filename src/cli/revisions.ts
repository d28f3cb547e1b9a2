import { existsSync } from "node:fs";
import { join } from "node:path";
import { DEFAULT_CONFIG } from "../config/load.ts";
import { prefixesOf } from "../git/listing.ts";
import { defaultBranch, mergeBase } from "../git/merge-base.ts";
import { openRepository, type Repository } from "../git/repository.ts";
import type { Revisions } from "../git/revision.ts";
import { EvaluationError } from "../problem.ts";
import type { RunFlags } from "./flags.ts";

export async function revisionsFrom(flags: RunFlags, folder = process.cwd()): Promise<Revisions> {
  const repository = await openRepository(folder);
  const ignore = [flags.out, flags.cacheDir].flatMap((path) => (path ? [repository.relative(path)] : []));
  const [head, base] = await Promise.all([
    flags.staged ? repository.staged() : repository.workingTree({ untracked: true, ignore }),
    baseCommit(repository, flags).then((commit) => (commit ? repository.commit(commit) : null)),
  ]);
  return { head, base, configPath: locateConfig(repository, flags.config) };
}

async function baseCommit(
  repository: Repository,
  { base, staged, scheduled, all }: RunFlags,
): Promise<string | null> {
  if (base) return mergeBase(repository, base);
  if (scheduled) return null;
  if (staged) return repository.resolve("HEAD");
  const branch = await defaultBranch(repository);
  if (branch) return mergeBase(repository, branch);
  if (all || !(await repository.resolve("HEAD"))) return null;
  throw new EvaluationError({
    message: "This clone has no main or master branch to compare with.",
    help: "Pass --base REF, or --all to run every suite with no base.",
  });
}

/** The given file, or else the nearest config from here up to the root. */
export function locateConfig(repository: Repository, given: string | undefined): string {
  if (given) return repository.relative(given);
  const nearestFirst = prefixesOf(repository.relative(".")).filter(Boolean).reverse();
  const candidates = nearestFirst.map((folder) => `${folder}/${DEFAULT_CONFIG}`);
  return candidates.find((path) => existsSync(join(repository.root, path))) ?? DEFAULT_CONFIG;
}
