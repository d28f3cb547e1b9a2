import pLimit, { type LimitFunction } from "p-limit";
import type { JsonObject } from "../json.ts";
import { CallError } from "../models/types.ts";
import type { Environment } from "../secrets.ts";
import { CLEAN_EXIT } from "./shell.ts";
import { type Line, type Outcome, Worker } from "./worker.ts";

export interface PoolOptions {
  command: string;
  cwd: string;
  env: Environment;
  size: number;
  timeoutSeconds: number;
}

export interface Replied {
  reply: JsonObject;
  latencyMs: number;
  /** The error to throw where the reply itself is wrong; it shows the end of the log. */
  reject(cause: string): CallError;
}

const GIVE_UP_AFTER = 8;

/**
 * Long-lived processes of one command. Some scripts answer only once their input ends, and nothing but a trial
 * tells them from slow ones: so the first process gets one case and its input closed, and its time to answer
 * says how long to wait before doing the same to a silent process.
 */
export class Pool {
  private readonly options: PoolOptions;
  private readonly limit: LimitFunction;
  private readonly idle: Worker[] = [];
  private readonly running = new Set<Worker>();
  private firstAnswerMs: Promise<number> | undefined;
  private kind: "unknown" | "long-lived" | "one-shot" = "unknown";
  private faultsInARow = 0;
  private givenUp: CallError | undefined;

  constructor(options: PoolOptions) {
    this.options = options;
    this.limit = pLimit(options.size);
  }

  /** `signal` is checked when a case's turn comes, so that a stopped run starts no more. */
  ask(line: Line, signal?: AbortSignal): Promise<Replied> {
    return this.limit(() => {
      if (signal?.aborted) throw stopped();
      return this.askNow(line);
    });
  }

  async close(): Promise<void> {
    this.givenUp = stopped();
    for (const worker of this.running) worker.shell.kill();
    await Promise.all([...this.running].map((worker) => worker.shell.ended));
  }

  private async askNow(line: Line): Promise<Replied> {
    if (this.givenUp) throw this.givenUp;
    const worker = this.idle.pop() ?? this.start();
    const started = performance.now();
    const outcome = await this.awaitOutcome(worker, line);
    const reject = (cause: string) => {
      const log = worker.shell.logTail();
      const help = log ? `The end of its log:\n${log}` : undefined;
      return new CallError("rejected", { message: `\`${this.options.command}\` ${cause}`, help });
    };

    if (outcome && "reply" in outcome) {
      this.faultsInARow = 0;
      if (!worker.inputEnded) {
        if (this.kind === "unknown") this.kind = "long-lived";
        this.idle.push(worker);
      }
      return { reply: outcome.reply, latencyMs: performance.now() - started, reject };
    }
    worker.shell.kill();
    if (outcome && "ended" in outcome && outcome.ended === CLEAN_EXIT && worker.answered > 0) {
      // It had finished before this case reached it.
      if (worker.answered === 1) this.kind = "one-shot";
      return this.askNow(line);
    }
    if (this.givenUp) throw this.givenUp;
    const error = reject(this.describeFault(outcome));
    if (++this.faultsInARow >= GIVE_UP_AFTER) this.givenUp = error;
    throw error;
  }

  /** Undefined where it timed out. */
  private async awaitOutcome(worker: Worker, line: Line): Promise<Outcome | undefined> {
    let timer: NodeJS.Timeout;
    const started = performance.now();
    const outcome = Promise.race([
      worker.ask(line),
      new Promise<undefined>((resolve) => {
        timer = setTimeout(resolve, this.options.timeoutSeconds * 1000, undefined);
      }),
    ]);

    if (!this.firstAnswerMs || this.kind === "one-shot") worker.endInput();
    else if (this.kind === "unknown") void this.firstAnswerMs.then((ms) => this.endInputIfSilent(worker, ms));
    this.firstAnswerMs ??= outcome.then(() => performance.now() - started);
    return outcome.finally(() => clearTimeout(timer));
  }

  private endInputIfSilent(worker: Worker, firstAnswerMs: number): void {
    const patienceMs = Math.min(2 * firstAnswerMs + 1000, (this.options.timeoutSeconds * 1000) / 3);
    setTimeout(() => {
      if (this.kind === "long-lived" || worker.answered > 0) return;
      this.kind = "one-shot";
      worker.endInput();
    }, patienceMs).unref();
  }

  private start(): Worker {
    const worker = new Worker(this.options.command, this.options);
    this.running.add(worker);
    void worker.shell.ended.then(() => this.running.delete(worker));
    return worker;
  }

  private describeFault(outcome: Exclude<Outcome, { reply: unknown }> | undefined): string {
    if (!outcome)
      return `gave no answer within ${this.options.timeoutSeconds} s. If it is only slow, raise "timeout".`;
    if ("ended" in outcome) return `ended (${outcome.ended}) without an answer.`;
    return `wrote a malformed line: it should be JSON with the case's "id", and "output" or "error".`;
  }
}

function stopped(): CallError {
  return new CallError("stopped", { message: "The run was stopped before the command answered." });
}
