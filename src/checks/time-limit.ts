import { createContext, Script } from "node:vm";
import { EvaluationError } from "../problem.ts";

interface Job {
  name: string;
  run(): void;
  fail(error: unknown): void;
}

const LIMIT_MS = 1000;
const ranAway = new Set<string>();
let waiting: Job[] = [];
let sandbox: { script: Script; context: { work?: () => void } } | undefined;

/**
 * Stops a pattern that backtracks without end. Only node:vm can interrupt one, and it starts a thread each
 * time, so the work that is wanted at about the same moment shares one call.
 */
export function withinTimeLimit<T>(name: string, work: () => T): Promise<T> {
  return new Promise((resolve, fail) => {
    if (waiting.push({ name, run: () => resolve(work()), fail }) === 1) setImmediate(runWaiting);
  });
}

function runWaiting(): void {
  const jobs = waiting;
  waiting = [];
  let next = 0;
  while (next < jobs.length) {
    const first = next;
    try {
      interruptible(() => {
        for (let job = jobs[next]; job; job = jobs[++next]) {
          if (ranAway.has(job.name)) job.fail(runaway(job.name));
          else job.run();
        }
      });
    } catch (error) {
      const job = jobs[next];
      if ((error as NodeJS.ErrnoException).code !== "ERR_SCRIPT_EXECUTION_TIMEOUT") jobs[next++]?.fail(error);
      // A job is blamed only when it had the whole time to itself.
      else if (job && next === first) ranAway.add(job.name);
    }
  }
}

function interruptible(work: () => void): void {
  sandbox ??= { script: new Script("work()"), context: createContext({}) };
  sandbox.context.work = work;
  sandbox.script.runInContext(sandbox.context, { timeout: LIMIT_MS });
}

function runaway(name: string): EvaluationError {
  return new EvaluationError({
    message: `The ${name} took more than a second on one answer.`,
    help: "Rewrite the pattern without a repeat inside a repeat, such as (a+)+.",
  });
}
