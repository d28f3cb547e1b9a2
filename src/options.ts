import type { HistoryStore } from "./history/format.ts";
import type { Environment } from "./secrets.ts";

/** What the CLI's flags and the Action's inputs have in common. */
export interface RunOptions {
  /** Run suites that are not affected too. */
  all: boolean;
  /** Only these; empty means every suite. */
  suites: string[];
  tier: "smoke" | "full";
  /** Also runs the suites that are kept for scheduled runs. */
  scheduled: boolean;
  /** Ignore the answers of earlier runs. */
  afresh: boolean;
  model?: string;
  judge?: string;
  plumbing: boolean;
  offline: boolean;
  batch: boolean;
  /** Null is `--no-cache`. */
  cacheDir: string | null;
  /** Compare tonight with the nights recorded here, and add it. */
  history?: HistoryStore;
  env: Environment;
  /** Aborted by SIGINT and SIGTERM. */
  signal: AbortSignal;
  /** Cases answered and graded, of those known so far. */
  onProgress?(done: number, total: number): void;
  /** Awaited once, only when a suite is about to run: the moment to restore a cache. */
  beforeAsking?(): Promise<void>;
}
