import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { withoutRepositoryVariables } from "../git/doorway.ts";
import { LIMITS } from "../limits.ts";
import type { Environment } from "../secrets.ts";

export interface Shell {
  send(line: string): void;
  endInput(): void;
  /** Kills the command and all that it started. */
  kill(): void;
  /** How it ended: "exit code 0", "SIGKILL". */
  ended: Promise<string>;
  logTail(): string;
}

export const CLEAN_EXIT = "exit code 0";
const LOG_TAIL_CHARS = 2000;
const LONGEST_LINE = 20 * LIMITS.answerChars;

// The watchdog kills the whole process group once our end of descriptor 3 closes, which happens even if we are
// killed outright.
const WITH_WATCHDOG = '(read -r _ <&3; kill -KILL 0) </dev/null >/dev/null 2>&1 & exec sh -c "$1" 3<&-';

/** `claim` sees each line of standard output; what it does not take is log. */
export function startShell(
  command: string,
  { cwd, env }: { cwd: string; env: Environment },
  claim: (line: string) => boolean = () => false,
): Shell {
  const stdio = ["pipe", "pipe", "pipe", "pipe"] as const;
  const child = spawn("sh", ["-c", WITH_WATCHDOG, "sh", command], {
    cwd,
    env,
    detached: true,
    stdio: [...stdio],
  });
  const kill = () => child.stdio[3]?.destroy();
  let log = "";
  const record = (text: string) => {
    log = (log + text).slice(-10 * LOG_TAIL_CHARS);
  };

  let unfinishedLine = 0;
  child.stdout.on("data", (chunk: Buffer) => {
    unfinishedLine = chunk.includes("\n") ? 0 : unfinishedLine + chunk.length;
    if (unfinishedLine <= LONGEST_LINE) return;
    record(`\nIt wrote a line of more than ${LONGEST_LINE} bytes.`);
    child.stdout.destroy();
    kill();
  });
  createInterface({ input: child.stdout }).on("line", (line) => claim(line) || record(`${line}\n`));
  child.stderr.setEncoding("utf8").on("data", record);
  // Writing to a command that has exited fails; `ended` reports that.
  child.stdin.on("error", () => {});
  child.on("exit", () => {
    kill();
    // A daemon that left the group, such as Rails' Spring, would hold the pipes open for ever.
    setTimeout(() => child.stdio.map((pipe) => pipe?.destroy()), 1000).unref();
  });

  return {
    send: (line) => child.stdin.write(`${line}\n`),
    endInput: () => child.stdin.end(),
    kill,
    ended: once(child, "close").then(
      ([code, signal]) => signal ?? `exit code ${code}`,
      (error: Error) => error.message,
    ),
    // Whole words only: half of a secret would escape redaction.
    logTail: () =>
      (log.length > LOG_TAIL_CHARS ? log.slice(-LOG_TAIL_CHARS).replace(/^\S*/, "…") : log).trim(),
  };
}

const JOB_POWERS =
  /^(ACTIONS_|INPUT_|GIT_CONFIG_|(GH|GITHUB)_(ENTERPRISE_)?TOKEN$|GITHUB_(ENV|PATH|OUTPUT|STATE|STEP_SUMMARY)$)/;

/** Provider keys pass. The job's tokens do not, under any name, nor the files through which a step steers the job. */
export function commandEnvironment(env: Environment, model: string | undefined): Environment {
  const entries = Object.entries(withoutRepositoryVariables(env));
  const tokens = entries.filter(([name, value]) => value && JOB_POWERS.test(name) && name.endsWith("TOKEN"));
  const kept = entries.filter(
    ([name, value]) => !JOB_POWERS.test(name) && !tokens.some(([, token]) => token === value),
  );
  return { PYTHONUNBUFFERED: "1", ...Object.fromEntries(kept), PROMPT_EVALS_MODEL: model };
}
