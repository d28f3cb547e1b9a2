/** What git knows of one path. */
export interface Entry {
  mode: string;
  id: string;
}

export type Listing = Map<string, Entry>;

export const SYMLINK = "120000";
const SUBMODULE = "160000";

/** Splits the output of `ls-tree -z` or `ls-files -z -s` into each record's fields and path. */
export function* recordsOf(output: string): Generator<[fields: string[], path: string]> {
  for (const record of output.split("\0")) {
    const tab = record.indexOf("\t");
    if (tab >= 0) yield [record.slice(0, tab).split(" "), record.slice(tab + 1)];
  }
}

/** Every leading part of a path, shortest first, the path itself last. */
export function prefixesOf(path: string): string[] {
  return path.split("/").map((_, index, segments) => segments.slice(0, index + 1).join("/"));
}

/** A file in a submodule is pinned by the submodule's commit. */
export function listedId(listing: Listing, path: string): string | undefined {
  const entry = listing.get(path);
  if (entry) return entry.id;
  const submodule = prefixesOf(path).find((prefix) => listing.get(prefix)?.mode === SUBMODULE);
  return submodule && `${listing.get(submodule)?.id}:${path}`;
}
