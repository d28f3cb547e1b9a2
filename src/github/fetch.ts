import { existsSync } from "node:fs";
import { dirname } from "node:path";
import { context } from "@actions/github";
import { openRepository, type Repository } from "../git/repository.ts";
import { EvaluationError, problemsOf } from "../problem.ts";

const DEEPER = ["--deepen=64", "--deepen=512", "--deepen=4096", "--unshallow"];

/** The repository that `path` lies in, able to fetch also after `persist-credentials: false`. */
export async function openCheckout(path: string, token: string | undefined): Promise<Repository> {
  // The PR may have deleted the config's folder.
  if (!existsSync(dirname(path))) return openCheckout(dirname(path), token);
  const repository = await openRepository(dirname(path));
  // GitHub refuses a request with two Authorization headers.
  const settings = await repository.git(["config", "--list", "--name-only"]);
  if (!token || /^http\..*extraheader$/m.test(settings)) return repository;
  return openRepository(repository.root, [credentialsFrom(token)]);
}

/** Scoped to the forge, so that a remote elsewhere never sees the token. */
function credentialsFrom(token: string): string {
  const basic = Buffer.from(`x-access-token:${token}`).toString("base64");
  return `http.${new URL(context.serverUrl).origin}/.extraheader=AUTHORIZATION: basic ${basic}`;
}

/** Makes sure that the commit's files are here, and gives its id. */
export async function fetchCommit(repository: Repository, id: string): Promise<string> {
  if (await repository.resolve(id)) return id;
  // `--depth` would turn a full clone into a shallow one.
  await fetchFromOrigin(repository, (await isShallow(repository)) ? ["--depth=1"] : [], [id]);
  return id;
}

/** The commit that a branch or tag of origin stands on now, fetched. */
export async function fetchTip(repository: Repository, name: string): Promise<string | null> {
  const refs = [`refs/heads/${name}`, `refs/tags/${name}^{}`, `refs/tags/${name}`];
  const lines = (await attempt(repository, ["ls-remote", "origin", ...refs]))?.split("\n") ?? [];
  const [line] = refs.flatMap((ref) => lines.filter((listed) => listed.endsWith(`\t${ref}`)));
  return line ? fetchCommit(repository, line.slice(0, line.indexOf("\t"))) : null;
}

/** Read from the object itself: at depth 1, git's other commands say that there are none. */
export async function parentsOf(repository: Repository, id: string): Promise<string[]> {
  const [header = ""] = (await repository.git(["cat-file", "commit", id])).split("\n\n");
  return header.match(/(?<=^parent )\w+$/gm) ?? [];
}

/** The merge base, with as much history fetched as it takes to be sure of it. */
export async function forkPoint(repository: Repository, head: string, other: string): Promise<string> {
  for (const deeper of DEEPER) {
    if (!(await isShallow(repository))) break;
    const found = await attempt(repository, ["merge-base", head, other]);
    if (found && !(await isCutOffAbove(repository, found, [head, other]))) return found;
    await fetchFromOrigin(repository, [deeper], [head, other]);
  }
  const found = await attempt(repository, ["merge-base", head, other]);
  if (found) return found;
  throw new EvaluationError({
    message: `The commits ${head} and ${other} have no history in common.`,
    help: "Rebase the branch on its base.",
  });
}

/** Where history is cut off above a common ancestor, a later one may be out of sight. */
async function isCutOffAbove(repository: Repository, ancestor: string, tips: string[]): Promise<boolean> {
  return Boolean(await attempt(repository, ["rev-list", "--max-parents=0", ...tips, `^${ancestor}`]));
}

async function isShallow(repository: Repository): Promise<boolean> {
  return (await attempt(repository, ["rev-parse", "--is-shallow-repository"])) === "true";
}

async function fetchFromOrigin(repository: Repository, flags: string[], ids: string[]): Promise<void> {
  const nothingElse = ["--no-tags", "--no-recurse-submodules", "--no-auto-gc"];
  await repository.git(["fetch", ...nothingElse, ...flags, "origin", ...ids]).catch((error) => {
    throw new EvaluationError({
      message: `Could not fetch the history that the comparison needs. ${problemsOf(error)[0]?.message}`,
      help: 'Give the job the permission "contents: read", or check out with "fetch-depth: 0".',
    });
  });
}

/** Null where git answers with a non-zero exit. */
function attempt(repository: Repository, args: string[]): Promise<string | null> {
  return repository.git(args).then(
    (output) => output.trim(),
    () => null,
  );
}
