import { getInput } from "@actions/core";
import { type Problem, problemsOf, suggestName } from "../problem.ts";
import type { Environment } from "../secrets.ts";
import { parseShard } from "../shards.ts";

export type Inputs = ReturnType<typeof readInputs>;

/** Bad values become `problems` rather than exceptions, so that the error can still be published. */
export function readInputs() {
  const problems: Problem[] = [];
  const flag = (name: string, usual = "false") => oneOf(name, ["true", "false"], usual, problems) === "true";
  return {
    config: text("config") ?? "prompt-evals.yml",
    base: text("base"),
    all: flag("all"),
    suites: (text("suite") ?? "")
      .split(/[,\n]/)
      .map((name) => name.trim())
      .filter(Boolean),
    tier: oneOf("tier", ["smoke", "full"] as const, "full", problems),
    model: text("model"),
    judge: text("judge"),
    plumbing: flag("plumbing"),
    offline: flag("offline"),
    batch: flag("batch"),
    shard: readShard(problems),
    merge: text("merge"),
    history: text("history"),
    out: text("out"),
    cacheDir: text("cache-dir"),
    noCache: flag("no-cache"),
    upload: flag("upload", "true"),
    token: text("github-token") ?? process.env.GITHUB_TOKEN,
    env: environmentWithKeys(),
    problems,
  };
}

function text(name: string): string | undefined {
  return getInput(name) || undefined;
}

function oneOf<T extends string>(name: string, allowed: readonly T[], usual: T, problems: Problem[]): T {
  const typed = text(name) ?? usual;
  const value = allowed.find((candidate) => candidate === typed.toLowerCase());
  if (value) return value;
  problems.push({ message: `The input "${name}" cannot be "${typed}".`, help: suggestName(typed, allowed) });
  return usual;
}

function readShard(problems: Problem[]) {
  const typed = text("shard");
  if (typed && text("merge")) {
    const help = "Merge in a job of its own, after the shards.";
    problems.push({ message: 'The inputs "shard" and "merge" cannot be used together.', help });
    return undefined;
  }
  try {
    return typed ? parseShard(typed) : undefined;
  } catch (error) {
    problems.push(...problemsOf(error));
    return undefined;
  }
}

function environmentWithKeys(): Environment {
  return {
    ...process.env,
    ANTHROPIC_API_KEY: text("anthropic-api-key") ?? process.env.ANTHROPIC_API_KEY,
    OPENAI_API_KEY: text("openai-api-key") ?? process.env.OPENAI_API_KEY,
  };
}
