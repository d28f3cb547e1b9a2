import { existsSync, readdirSync, statSync } from "node:fs";
import { join, resolve } from "node:path";
import type { CacheEntry } from "../github/cache.ts";
import { digest } from "../json.ts";
import { onlyWarn } from "./annotations.ts";
import type { Job } from "./job.ts";

export interface KeptAnswers {
  cacheDir: string | null;
  restore(): Promise<void>;
  save(): Promise<void>;
}

/** Carries answers from run to run in the Actions cache, unless the workflow has a folder of its own. */
export function keepAnswers(job: Job): KeptAnswers {
  const { noCache, cacheDir: ownFolder } = job.inputs;
  if (noCache || ownFolder) {
    const cacheDir = ownFolder && !noCache ? resolve(job.workspace, ownFolder) : null;
    return { cacheDir, restore: async () => {}, save: async () => {} };
  }
  const entry = entryOf(job);
  const cacheDir = join(entry.folder, entry.name);
  // Stays undefined where nothing ran or the service is down: a save would then be useless, or slow.
  let restored: string | undefined;
  return {
    cacheDir,
    async restore() {
      restored = await onlyWarn("Earlier answers could not be restored, so all are asked for", async () => {
        const cache = await import("../github/cache.ts");
        if (await cache.isCached(entry)) await cache.restore(entry);
        return contentsOf(cacheDir);
      });
    },
    async save() {
      if (restored === undefined) return;
      await onlyWarn("The answers could not be kept for later runs", async () => {
        if (contentsOf(cacheDir) !== restored) await (await import("../github/cache.ts")).save(entry);
      });
    },
  };
}

/** Jobs that run side by side each prefer their own last save; a PR's first run takes main's. */
function entryOf({ configPath, checkName, inputs, scratch }: Job): CacheEntry {
  const ofConfig = `prompt-evals-answers-${digest(configPath).slice(0, 8)}-`;
  const ofCheck = `${ofConfig}${digest(checkName).slice(0, 8)}-`;
  const part = inputs.shard ? `${inputs.shard.index}-of-${inputs.shard.total}` : "whole";
  return { folder: scratch, name: "answers", prefixes: [`${ofCheck}${part}-`, ofCheck, ofConfig] };
}

/** Changes when an answer is added, whether by a call, a command or a shard. */
function contentsOf(folder: string): string {
  const names = existsSync(folder) ? readdirSync(folder, { recursive: true, encoding: "utf8" }) : [];
  return digest(names.sort().map((name) => [name, statSync(join(folder, name)).size]));
}
