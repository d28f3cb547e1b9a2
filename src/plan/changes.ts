import type { SuiteConfig } from "../config/types.ts";
import type { Revision } from "../git/revision.ts";
import { canonical, digest } from "../json.ts";
import { isGlob, matcherOf } from "../suite/globs.ts";
import { type Reach, reachOf } from "../suite/reach.ts";

/** The two revisions and the paths in which they differ, the config aside: it is compared by what it means. */
export interface TreeDiff {
  base: Revision;
  head: Revision;
  changed: string[];
}

export interface SuiteChanges {
  /** Empty where the suite is not affected. */
  reasons: string[];
  /** The prompt, its variables, model or params changed, or the command's code did. */
  subjectChanged: boolean;
  /** Whether the two sides' cases or checks can differ. If not, base's datasets need no parsing. */
  yardstickChanged: boolean;
  /** The changed files that this suite accounts for. */
  files: string[];
}

const SUBJECT_KEYS = [
  "prompt",
  "syntax",
  "command",
  "setup",
  "model",
  "ownModel",
  "params",
  "ownParams",
  "vars",
  "varFiles",
] as const satisfies (keyof SuiteConfig)[];

export async function diffTrees(base: Revision, head: Revision, configPath: string): Promise<TreeDiff> {
  const inBase = new Set(base.paths);
  const changed: string[] = [];
  for (const path of head.paths) {
    if (!inBase.delete(path) || (await differs({ base, head }, path))) changed.push(path);
  }
  return { base, head, changed: [...changed, ...inBase].filter((path) => path !== configPath) };
}

/** For a dropped suite, pass base's config as `head` too. */
export async function changesOf(
  base: SuiteConfig,
  head: SuiteConfig,
  trees: TreeDiff,
): Promise<SuiteChanges> {
  const [before, after] = [await reachOf(base, trees.base), await reachOf(head, trees.head)];
  async function changedIn(part: keyof Reach): Promise<string[]> {
    const lists = String(before[part]) === String(after[part]) ? [after[part]] : [before[part], after[part]];
    const found: string[][] = [];
    for (const patterns of lists) found.push(await changedAmong(patterns, trees, part !== "watch"));
    return [...new Set(found.flat())];
  }
  const prompt = await changedIn("prompt");
  const yardstick = await changedIn("yardstick");
  const watched = await changedIn("watch");

  const isYardstick = new Set(yardstick);
  const codeChanged = base.command !== undefined && watched.some((path) => !isYardstick.has(path));
  const differsIn = (key: keyof SuiteConfig) => JSON.stringify(base[key]) !== JSON.stringify(head[key]);
  const settingsChanged = base !== head && SUBJECT_KEYS.some(differsIn);
  const configChanged = settingsChanged || (base !== head && canonical(base) !== canonical(head));
  const files = [...new Set([...prompt, ...yardstick, ...watched])];
  return {
    reasons: [...(configChanged ? ["its config changed"] : []), ...describeFiles(files)],
    subjectChanged: settingsChanged || prompt.length > 0 || codeChanged,
    yardstickChanged: configChanged || yardstick.length + watched.length > 0,
    files,
  };
}

/** `named` paths are also looked up one by one: they may lie behind a symlink or be ignored by git. */
async function changedAmong(patterns: string[], trees: TreeDiff, named: boolean): Promise<string[]> {
  const found = trees.changed.length > 0 ? trees.changed.filter(matcherOf(patterns)) : [];
  for (const path of named ? patterns : []) {
    if (!isGlob(path) && (await differs(trees, path))) found.push(path);
  }
  return found;
}

async function differs({ base, head }: Omit<TreeDiff, "changed">, path: string): Promise<boolean> {
  return (await base.idOf(path)) !== (await head.idOf(path));
}

function describeFiles(files: string[]): string[] {
  const shown = files.slice(0, 3).map((path) => `${path} changed`);
  const rest = files.length - shown.length;
  return rest > 0 ? [...shown, `${rest} more ${rest === 1 ? "file" : "files"} changed`] : shown;
}

/** Covers each side's resolved config and the files that it reads or watches; never commits or answers. */
export async function fingerprintOf(
  sides: { suite: SuiteConfig | undefined; revision: Revision | null }[],
  configPath: string,
): Promise<string> {
  const covered: unknown[] = [];
  for (const { suite, revision } of sides) {
    covered.push(canonical(suite));
    const reaching = suite ?? sides.find((side) => side.suite)?.suite;
    if (!reaching || !revision) continue;
    const { prompt, yardstick, watch } = await reachOf(reaching, revision);
    const named = [...prompt, ...yardstick].filter((path) => !isGlob(path));
    const matched = [yardstick, watch].flatMap((patterns) => revision.paths.filter(matcherOf(patterns)));
    for (const path of [...new Set([...named, ...matched])].sort()) {
      if (path !== configPath) covered.push(path, await revision.idOf(path));
    }
  }
  return fingerprintFrom(covered);
}

/** Its leading letter keeps YAML from reading it as a number. */
export function fingerprintFrom(covered: unknown): string {
  const hex = digest(covered);
  return `${"abcdef"[Number.parseInt(hex.slice(-4), 16) % 6]}${hex.slice(0, 11)}`;
}
