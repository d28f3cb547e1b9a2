import { Fault } from "./fault.ts";

/** Requests sent this close together may reach the server in any order. */
const SAME_MOMENT_MS = 250;
const ANSWERS_TO_BE_SURE = 3;
const ANSWERS_REMEMBERED = 32;
/** Below this, the gaps between answers are this process's own work. */
const SHORTEST_TURN_MS = 20;

export interface Timed<T> {
  value: T;
  latencyMs: number;
  /** The server takes one request at a time, and this one had to wait. */
  wasQueued: boolean;
}

interface Attempt {
  sentAt: number;
  /** When a request that may have been ahead of it was last answered. */
  movedUpAt: number;
  controller: AbortController;
}

/** Times one provider's attempts, and keeps the time spent in the server's own queue out of it. */
export class Stopwatch {
  readonly #open = new Set<Attempt>();
  readonly #recent: number[] = [];
  #lastAnswerAt = 0;
  #queuedInARow: number;
  readonly #mayReorder: boolean;

  constructor(stopped: AbortSignal, expectsQueue: boolean) {
    this.#queuedInARow = expectsQueue ? ANSWERS_TO_BE_SURE : 0;
    this.#mayReorder = expectsQueue;
    stopped.addEventListener("abort", () => {
      for (const { controller } of this.#open) controller.abort();
    });
  }

  async time<T>(timeoutSeconds: number, send: (signal: AbortSignal) => Promise<T>): Promise<Timed<T>> {
    const sentAt = performance.now();
    const attempt = { sentAt, movedUpAt: sentAt, controller: new AbortController() };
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
    return { value, latencyMs: Math.round(latencyMs), wasQueued };
  }

  /** In a queue, answers come in order, and each takes a whole turn after having waited at least one. */
  #wasQueued(attempt: Attempt, now: number): boolean {
    const waitedMs = this.#lastAnswerAt - attempt.sentAt;
    if (waitedMs <= 0) return false;
    const turnMs = Math.max(SHORTEST_TURN_MS, 0.75 * Math.min(...this.#recent));
    const isInOrder = this.#mayReorder || this.#open.values().next().value === attempt;
    const looksQueued = isInOrder && waitedMs >= turnMs && now - this.#lastAnswerAt >= turnMs;
    this.#queuedInARow = looksQueued ? this.#queuedInARow + 1 : 0;
    return this.#queuedInARow >= ANSWERS_TO_BE_SURE;
  }
}
