import { type ChildProcess, spawn } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { onTestFinished } from "vitest";

export const PROJECT = fileURLToPath(new URL("../..", import.meta.url));
/** Public data that is not part of the project; only the tests in ci/ and live/ read it. */
export const PUBLIC_DATA = process.env.PUBLIC_DATA ?? join(PROJECT, "../shared/data");

export type Env = Record<string, string | undefined>;

export interface Finished {
  code: number | null;
  stdout: string;
  stderr: string;
  /** Both streams. */
  output: string;
}

/** A folder that is removed when the test ends. */
export function scratchFolder(): string {
  const folder = mkdtempSync(join(tmpdir(), "prompt-evals-test-"));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true, maxRetries: 3 }));
  return folder;
}

/** Starts a bundle with none of the developer's keys in its environment. */
export function startBundle(
  bundle: "cli.js" | "index.js",
  args: string[],
  { cwd, env, stdin = "" }: { cwd: string; env: Env; stdin?: string },
): { child: ChildProcess; finished: Promise<Finished> } {
  const child = spawn(process.execPath, [join(PROJECT, "dist", bundle), ...args], {
    cwd,
    env: { PATH: process.env.PATH, ...env },
  });
  child.stdin.on("error", () => {}).end(stdin);
  const text = { stdout: "", stderr: "" };
  for (const stream of ["stdout", "stderr"] as const) {
    child[stream].setEncoding("utf8").on("data", (chunk) => {
      text[stream] += chunk;
    });
  }
  const finished = new Promise<Finished>((resolve) =>
    child.on("close", (code) => resolve({ code, ...text, output: text.stdout + text.stderr })),
  );
  return { child, finished };
}
