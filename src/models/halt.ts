import { setMaxListeners } from "node:events";
import { setTimeout } from "node:timers/promises";
import type { Problem } from "../problem.ts";
import { CallError } from "./types.ts";

/** Stops all of a run's calls. The first reason given is the one that every call reports. */
export class Halt {
  readonly #controller = new AbortController();
  readonly signal = this.#controller.signal;

  constructor() {
    setMaxListeners(0, this.signal);
  }

  stop(problem: Problem): CallError {
    this.#controller.abort(new CallError("stopped", problem));
    return this.signal.reason;
  }

  check(): void {
    this.signal.throwIfAborted();
  }

  async sleep(ms: number): Promise<void> {
    await setTimeout(ms, undefined, { signal: this.signal }).catch(() => this.check());
  }
}
