import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { type Behaviour, serveStandIn } from "./stand-in.ts";

/** A repository's files on main, and those that the PR changes. */
export interface Work {
  base: Record<string, string>;
  head: Record<string, string>;
  model?: Partial<Behaviour>;
  exitCode?: number;
  /** Every tool must get at least this many answers, or its time means nothing. */
  answers: number;
}

export interface Measured {
  seconds: number;
  megabytes: number;
  refusedShare: number;
}

/** Gives the command to time, and what it needs in its environment. */
export type Tool = (place: { repo: string; scratch: string; url: string }) => {
  command: string[];
  env?: object;
};

const RUNS = Number(process.env.RUNS ?? 3);
/** Short runs are repeated for this long, since their times scatter most. */
const QUICK_MS = 10_000;

export const cli: Tool = ({ scratch }) => ({
  command: ["node", resolve("dist/cli.js"), "run", "--base", "main", "--out", join(scratch, "out")],
});

/** promptfoo needs a newer Node than the CLI does, so the benchmark brings its own. */
export const cliOnOwnNode: Tool = (place) => ({
  command: cli(place).command.with(0, process.env.OWN_NODE ?? "node"),
});

export const action: Tool = ({ repo, scratch, url }) => {
  const [base, head] = ["main", "HEAD"].map((ref) => ({ sha: git(repo, "rev-parse", ref), ref }));
  const files = {
    GITHUB_EVENT_PATH: JSON.stringify({ number: 1, pull_request: { number: 1, base, head } }),
    GITHUB_OUTPUT: "",
    GITHUB_STEP_SUMMARY: "",
  };
  write(scratch, files);
  const env = {
    ...Object.fromEntries(Object.keys(files).map((name) => [name, join(scratch, name)])),
    GITHUB_EVENT_NAME: "pull_request",
    GITHUB_REPOSITORY: "acme/app",
    GITHUB_SHA: head?.sha,
    GITHUB_RUN_ID: "1",
    GITHUB_API_URL: url,
    GITHUB_SERVER_URL: url,
    GITHUB_WORKSPACE: repo,
    RUNNER_TEMP: scratch,
    "INPUT_GITHUB-TOKEN": "ghs_benchmark",
  };
  return { command: ["node", resolve("dist/index.js")], env };
};

export function promptfoo(...flags: string[]): Tool {
  const quiet = ["TELEMETRY", "UPDATE", "SHARING", "REMOTE_GENERATION"].map((name) => [
    `PROMPTFOO_DISABLE_${name}`,
    "1",
  ]);
  return ({ scratch }) => ({
    command: [
      process.env.PROMPTFOO ?? "promptfoo",
      "eval",
      "--no-table",
      "-o",
      join(scratch, "out.json"),
      ...flags,
    ],
    env: Object.fromEntries(quiet),
  });
}

/** Medians of whole processes, each with an empty cache and a model of its own. */
export async function measure(tool: Tool, work: Work): Promise<Measured> {
  const repo = mkdtempSync(join(tmpdir(), "bench-"));
  git(repo, "init", "-q", "-b", "main");
  for (const files of [work.base, work.head]) {
    write(repo, files);
    git(repo, "add", "-A");
    git(repo, "commit", "-q", "-m", "change");
    git(repo, "checkout", "-q", "-B", "pr");
  }
  const runs: Measured[] = [];
  const started = performance.now();
  const isQuick = () => performance.now() - started < QUICK_MS;
  while (runs.length < RUNS || runs.length % 2 === 0 || isQuick())
    runs.push(await measureOnce(tool, work, repo));
  rmSync(repo, { recursive: true });
  const median = (key: keyof Measured) =>
    runs.map((run) => run[key]).sort((a, b) => a - b)[runs.length >> 1] ?? Number.NaN;
  return { seconds: median("seconds"), megabytes: median("megabytes"), refusedShare: median("refusedShare") };
}

async function measureOnce(tool: Tool, work: Work, repo: string): Promise<Measured> {
  const scratch = mkdtempSync(join(tmpdir(), "bench-"));
  const { url, counts, close } = await serveStandIn(work.model ?? {});
  const { command, env } = tool({ repo, scratch, url });
  const keys = { OPENAI_BASE_URL: `${url}/v1`, OPENAI_API_KEY: "sk-benchmark" };
  const started = performance.now();
  const child = spawn("/usr/bin/time", ["-q", "-f", "%M", "-o", join(scratch, "peak"), ...command], {
    cwd: repo,
    env: { PATH: process.env.PATH, HOME: scratch, ...keys, ...env },
    stdio: "ignore",
  });
  const [code] = await once(child, "exit");
  const seconds = (performance.now() - started) / 1000;
  const megabytes = Number(readFileSync(join(scratch, "peak"), "utf8")) / 1024;
  close();
  rmSync(scratch, { recursive: true });
  if (code !== (work.exitCode ?? 0) || counts.answered < work.answers) {
    throw new Error(
      `${command.join(" ")} exited with ${code} after ${counts.answered} of ${work.answers} answers.`,
    );
  }
  return { seconds, megabytes, refusedShare: counts.refused / (counts.refused + counts.answered) };
}

function git(cwd: string, ...args: string[]): string {
  const identity = ["-c", "user.name=bench", "-c", "user.email=bench@example.invalid"];
  return execFileSync("git", [...identity, ...args], { cwd, encoding: "utf8" }).trim();
}

function write(folder: string, files: Record<string, string>): void {
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), text);
  }
}
