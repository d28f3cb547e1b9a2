import { EvaluationError } from "../problem.ts";
import type { Repository } from "./repository.ts";

const DEFAULT_BRANCHES = ["origin/HEAD", "origin/main", "origin/master", "main", "master"];

/** The first of the usual names of a default branch that this clone has. */
export async function defaultBranch(repository: Repository): Promise<string | undefined> {
  const found = await Promise.all(DEFAULT_BRANCHES.map(repository.resolve));
  return DEFAULT_BRANCHES.find((_, index) => found[index]);
}

/** The commit at which HEAD left `ref`. */
export async function mergeBase(repository: Repository, ref: string): Promise<string> {
  try {
    return (await repository.git(["merge-base", "--end-of-options", ref, "HEAD"])).trim();
  } catch {
    throw new EvaluationError(
      (await repository.resolve(ref))
        ? {
            message: `This clone holds no commit that HEAD shares with "${ref}".`,
            help: "If it is shallow, run `git fetch --unshallow`.",
          }
        : { message: `The base "${ref}" is not in this clone.`, help: "Fetch it, or pass another --base." },
    );
  }
}
