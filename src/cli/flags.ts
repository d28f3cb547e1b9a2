import { homedir } from "node:os";
import { join } from "node:path";
import type { RunOptions } from "../options.ts";
import { abortOnSignals } from "../signals.ts";
import { progressLine } from "./output.ts";

/** Of every command that calls a model. */
export interface CallFlags {
  config?: string;
  model?: string;
  judge?: string;
  cacheDir?: string;
  cache?: boolean;
  offline?: boolean;
}

export interface RunFlags extends CallFlags {
  base?: string;
  all?: boolean;
  suite?: string[];
  tier?: "smoke" | "full";
  staged?: boolean;
  scheduled?: boolean;
  plumbing?: boolean;
  batch?: boolean;
  shard?: string;
  history?: string;
  out?: string;
}

export function optionsFrom(flags: RunFlags): RunOptions {
  const { env } = process;
  const defaultCache = join(env.XDG_CACHE_HOME || join(homedir(), ".cache"), "prompt-evals");
  return {
    all: flags.all ?? false,
    suites: flags.suite ?? [],
    tier: flags.tier ?? "full",
    scheduled: flags.scheduled ?? false,
    afresh: flags.scheduled ?? false,
    model: flags.model,
    judge: flags.judge,
    plumbing: flags.plumbing ?? false,
    offline: flags.offline ?? false,
    batch: flags.batch ?? false,
    cacheDir: flags.cache === false ? null : (flags.cacheDir ?? defaultCache),
    env,
    signal: abortOnSignals(),
    onProgress: progressLine(),
  };
}
