import { createHash } from "node:crypto";
import { createReadStream, existsSync, lstatSync, readlinkSync, realpathSync, statSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { join, relative, sep } from "node:path";
import { digest } from "../json.ts";
import type { Git } from "./doorway.ts";
import { type Listing, listedId, recordsOf, SYMLINK } from "./listing.ts";
import { isOutside, missingFile, outsideFile, refuseOversized } from "./refusals.ts";
import type { Revision } from "./revision.ts";

export interface WorkingTreeOptions {
  /** Whether globs and `watch` see files that git does not track. A file named outright is always read. */
  untracked: boolean;
  /** Folders that we write to ourselves. */
  ignore?: string[];
}

export function repositoryPath(root: string, absolute: string): string {
  return relative(root, absolute).split(sep).join("/");
}

/** The files on disk. Git's index gives the ids of those that were not touched. */
export async function workingTree(
  git: Git,
  root: string,
  commit: string | null,
  { untracked, ignore = [] }: WorkingTreeOptions,
): Promise<Revision> {
  const others = untracked ? ["--others", "--exclude-standard"] : [];
  const [status, staged] = await Promise.all([
    git.text(["ls-files", "-z", "-t", "--stage", "--modified", ...others]),
    // The branch line keeps the output from being empty, for which simple-git waits 50 ms.
    git.text(["status", "--porcelain", "--branch", "--untracked-files=no"]),
  ]);
  const clean: Listing = new Map();
  const touched = new Set<string>();
  for (const [[tag, mode = "", id = ""], path] of recordsOf(status)) {
    if (tag === "C" || tag === "M") touched.add(path);
    else clean.set(path, { mode, id });
  }
  for (const record of status.split("\0")) {
    const path = record.slice(2);
    if (record.startsWith("? ") && !ignore.some((folder) => path.startsWith(`${folder}/`))) touched.add(path);
  }
  for (const path of touched) clean.delete(path);
  const paths = [...clean.keys(), ...[...touched].filter((path) => existsSync(join(root, path)))];
  const algorithm = commit?.length === 64 ? "sha256" : "sha1";

  function followLinks(path: string): string {
    return existsSync(join(root, path)) ? repositoryPath(root, realpathSync.native(join(root, path))) : path;
  }

  async function idOf(path: string): Promise<string | null> {
    const entry = clean.get(path);
    if (entry && entry.mode !== SYMLINK) return entry.id;
    if (!entry && !existsSync(join(root, path))) return listedId(clean, path) ?? null;
    const target = followLinks(path);
    const isFile = !isOutside(target) && fileSize(join(root, target)) !== undefined;
    return ownId(isFile ? target : path);
  }

  async function ownId(path: string): Promise<string | null> {
    if (isOutside(path)) return null;
    return listedId(clean, path) ?? blobId(join(root, path), algorithm);
  }

  return {
    commit,
    edited: touched.size > 0 || staged.trim().includes("\n"),
    paths,
    idOf,
    async treeId() {
      const lines: string[] = [];
      for (const path of paths) lines.push(`${await ownId(path)} ${path}`);
      return digest(lines.sort());
    },
    async read(path) {
      if (isOutside(path) || isOutside(followLinks(path))) throw outsideFile(path);
      const size = fileSize(join(root, path));
      if (size === undefined) throw missingFile(path);
      refuseOversized(path, size);
      return readFile(join(root, path));
    },
    checkOut: async () => ({ root, remove: async () => {} }),
  };
}

function fileSize(absolute: string): number | undefined {
  const stats = existsSync(absolute) ? statSync(absolute) : undefined;
  return stats?.isFile() ? stats.size : undefined;
}

/** The id that git would give the file, without writing it to the repository. */
async function blobId(absolute: string, algorithm: string): Promise<string | null> {
  if (!existsSync(absolute)) return null;
  const stats = lstatSync(absolute);
  const hash = createHash(algorithm).update(`blob ${stats.size}\0`);
  if (stats.isSymbolicLink()) hash.update(readlinkSync(absolute));
  else if (stats.isFile()) for await (const chunk of createReadStream(absolute)) hash.update(chunk);
  return hash.digest("hex");
}
