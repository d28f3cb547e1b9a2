import { performance } from "node:perf_hooks";
import { Fault } from "./fault.ts";

/** Requests sent this close together may reach the server in any order. */
const SAME_MOMENT_MS = 250;
/** Answers in order count as a queue once the odds against chance are this long. */
const ODDS_TO_BE_SURE = 10_000;
const ANSWERS_REMEMBERED = 32;
/** Below this, the gaps between answers are this process's own work. */
const SHORTEST_TURN_MS = 20;

export interface Timed<T> {
  value: T;
  latencyMs: number;
  /** The server takes one request at a time, and this one had to wait. */
  wasQueued: boolean;
  /** This process was at work for nearly all of the time, so more calls at once would only wait for it. */
  wasBusy: boolean;
}

interface Attempt {
  sentAt: number;
  idleBefore: number;
  /** When a request that may have been ahead of it was last answered. */
  movedUpAt: number;
  controller: AbortController;
}

/** Times one provider's attempts, and keeps the time spent in the server's own queue out of it. */
export class Stopwatch {
  readonly #open = new Set<Attempt>();
  readonly #recent: number[] = [];
  #lastAnswerAt = 0;
  #odds: number;

  constructor(stopped: AbortSignal, expectsQueue: boolean) {
    this.#odds = expectsQueue ? ODDS_TO_BE_SURE : 1;
    stopped.addEventListener("abort", () => {
      for (const { controller } of this.#open) controller.abort();
    });
  }

  async time<T>(timeoutSeconds: number, send: (signal: AbortSignal) => Promise<T>): Promise<Timed<T>> {
    const sentAt = performance.now();
    const idleBefore = performance.nodeTiming.idleTime;
    const attempt = { sentAt, idleBefore, movedUpAt: sentAt, controller: new AbortController() };
    let timer: NodeJS.Timeout | undefined;
    const watch = () => {
      const leftMs = attempt.movedUpAt + timeoutSeconds * 1000 - performance.now();
      if (leftMs > 0) timer = setTimeout(watch, Math.min(Math.ceil(leftMs), 2 ** 31 - 1));
      else attempt.controller.abort();
    };
    watch();
    this.#open.add(attempt);
    try {
      return this.#answered(attempt, await send(attempt.controller.signal));
    } catch (error) {
      if (!attempt.controller.signal.aborted) throw error;
      throw new Fault("timeout", `no answer within ${timeoutSeconds} s`);
    } finally {
      clearTimeout(timer);
      this.#open.delete(attempt);
    }
  }

  #answered<T>(attempt: Attempt, value: T): Timed<T> {
    const now = performance.now();
    const wasQueued = this.#wasQueued(attempt, now);
    const latencyMs = now - (wasQueued ? this.#lastAnswerAt : attempt.sentAt);
    for (const other of this.#open) {
      if (attempt.sentAt < other.sentAt + SAME_MOMENT_MS) other.movedUpAt = now;
    }
    this.#lastAnswerAt = now;
    if (this.#recent.push(latencyMs) > ANSWERS_REMEMBERED) this.#recent.shift();
    const wasBusy = performance.nodeTiming.idleTime - attempt.idleBefore < latencyMs / 5;
    return { value, latencyMs: Math.round(latencyMs), wasQueued, wasBusy };
  }

  /** In a queue, answers come in order, and each takes a whole turn after having waited at least one. */
  #wasQueued(attempt: Attempt, now: number): boolean {
    const waitedMs = this.#lastAnswerAt - attempt.sentAt;
    if (waitedMs <= 0) return false;
    const fastestMs = Math.min(...this.#recent);
    const turnMs = now - this.#lastAnswerAt;
    const [oldest = attempt] = this.#open;
    const overtook = attempt.sentAt > oldest.sentAt + SAME_MOMENT_MS;
    const isPlausible = !overtook && waitedMs >= 0.75 * fastestMs && turnMs >= SHORTEST_TURN_MS;
    if (!isPlausible) this.#odds = 1;
    else if (turnMs < 0.6 * fastestMs) this.#odds = Math.max(1, this.#odds / 100);
    else if (attempt === oldest) this.#odds = Math.min(ODDS_TO_BE_SURE, this.#odds * this.#open.size);
    return this.#odds >= ODDS_TO_BE_SURE;
  }
}
