import { randomUUID } from "node:crypto";
import { isFeatureAvailable, restoreCache, saveCache } from "@actions/cache";
import { within } from "./deadline.ts";

const LOOKUP_SECONDS = 5;
const TRANSFER_SECONDS = 120;

/** A file or folder in the Actions cache. */
export interface CacheEntry {
  folder: string;
  /** Inside `folder`. */
  name: string;
  /** Key prefixes, the best first. The newest match is restored, and saves go under the first. */
  prefixes: [string, ...string[]];
}

/** Whether there is something to restore. Throws soon where the service is down. */
export async function isCached(entry: CacheEntry): Promise<boolean> {
  return within(LOOKUP_SECONDS, find(entry, { lookupOnly: true }));
}

export async function restore(entry: CacheEntry): Promise<boolean> {
  return within(TRANSFER_SECONDS, find(entry, {}));
}

/** False where the service refused; the client has then logged why. */
export async function save({ folder, name, prefixes }: CacheEntry): Promise<boolean> {
  workIn(folder);
  // Entries are immutable, so every save needs a new key.
  return (await within(TRANSFER_SECONDS, saveCache([name], `${prefixes[0]}${randomUUID()}`))) !== -1;
}

async function find({ folder, name, prefixes }: CacheEntry, options: { lookupOnly?: boolean }) {
  workIn(folder);
  return (await restoreCache([name], prefixes[0], prefixes, options)) !== undefined;
}

/**
 * The client makes an entry's path part of its identity and unpacks relative to the workspace. With our own
 * folder as the workspace, runners with different layouts share entries, and the checkout is left alone.
 */
function workIn(folder: string): void {
  if (!isFeatureAvailable()) throw new Error("this runner has no cache service");
  process.chdir(folder);
  process.env.GITHUB_WORKSPACE = folder;
}
