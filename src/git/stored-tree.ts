import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join, posix } from "node:path";
import { digest } from "../json.ts";
import type { Git } from "./doorway.ts";
import { type Listing, listedId, prefixesOf, recordsOf, SYMLINK } from "./listing.ts";
import { isOutside, missingFile, outsideFile, refuseOversized } from "./refusals.ts";
import type { Revision } from "./revision.ts";

const MOST_LINKS = 40;

/** A revision read from git's objects: `commit` itself, or another `tree` that stands on it. */
export async function storedTree(git: Git, root: string, commit: string, tree = commit): Promise<Revision> {
  const listing: Listing = new Map();
  for (const [[mode = "", , id = ""], path] of recordsOf(await git.text(["ls-tree", "-r", "-z", tree]))) {
    listing.set(path, { mode, id });
  }

  async function followLinks(path: string, linksLeft = MOST_LINKS): Promise<string> {
    if (listing.has(path) && listing.get(path)?.mode !== SYMLINK) return path;
    const link = prefixesOf(path).find((prefix) => listing.get(prefix)?.mode === SYMLINK);
    if (!link || linksLeft === 0) return path;
    const target = String(await git.blob(listing.get(link)?.id ?? ""));
    if (posix.isAbsolute(target)) return target;
    return followLinks(posix.join(posix.dirname(link), target, path.slice(link.length)), linksLeft - 1);
  }

  return {
    commit,
    edited: tree !== commit,
    paths: [...listing.keys()],
    idOf: async (path) => listedId(listing, await followLinks(path)) ?? listedId(listing, path) ?? null,
    treeId: async () => digest([...listing].map(([path, { id }]) => `${id} ${path}`).sort()),
    async read(path) {
      const target = await followLinks(path);
      if (isOutside(target)) throw outsideFile(path);
      const entry = listing.get(target);
      if (!entry) throw missingFile(path);
      refuseOversized(path, Number(await git.text(["cat-file", "-s", entry.id])));
      return git.blob(entry.id);
    },
    checkOut: () => temporaryWorktree(git.elsewhere(root), commit, tree),
  };
}

async function temporaryWorktree(git: Git, commit: string, tree: string) {
  const root = await mkdtemp(join(tmpdir(), "prompt-evals-tree-"));
  async function remove() {
    await rm(root, { recursive: true, force: true, maxRetries: 3 });
    await git.text(["worktree", "remove", "--force", root]).catch(() => "it was never added");
  }
  try {
    // In two steps, so that no post-checkout hook runs.
    await git.text(["worktree", "add", "--detach", "--no-checkout", root, commit]);
    await git.elsewhere(root).text(["read-tree", "-u", "--reset", tree]);
  } catch (error) {
    await remove();
    throw error;
  }
  return { root, remove };
}
