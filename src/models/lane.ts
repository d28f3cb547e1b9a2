import type { Problem } from "../problem.ts";
import type { Redact } from "../secrets.ts";
import { type Endpoint, FORK_HELP, problemWithEndpoint } from "./endpoint.ts";
import { type Fault, faultOf } from "./fault.ts";
import type { Halt } from "./halt.ts";
import type { Hold } from "./ledger.ts";
import { Pace } from "./pace.ts";
import { loadProvider, type Provider } from "./provider.ts";
import { type Enqueue, samePromptFirst } from "./same-prompt-first.ts";
import { Stopwatch, type Timed } from "./stopwatch.ts";
import { type AskOptions, CallError, type CallerOptions, type Usage } from "./types.ts";

const MOST_STRIKES = 6;
/** A timeout has already taken long. A refusal while other calls are answered is only a wait for a turn. */
const STRIKES = { timeout: 2, waitingItsTurn: 0.25, other: 1 };
const FIRST_WAIT_MS = 250;
const MOST_MESSAGE_CHARS = 500;

export interface Job<T> {
  /** What is called, for messages. An outage or a 404 ends the calls that have the same target. */
  target: string;
  timeoutSeconds: number;
  prompt?: AskOptions["prompt"];
  send(provider: Provider, signal: AbortSignal): Promise<T>;
  /** For an attempt that costs money. */
  billing?: { reserve(): Promise<Hold>; usageOf(value: T): Usage[] | null };
}

interface Health {
  answers: number;
  strikesInARow: number;
  down?: CallError;
}

/** What one call has been through. */
interface Tries {
  count: number;
  strikes: number;
  refusalsInARow: number;
  answersSeen: number;
}

/** All calls to one provider: their queue, and the one retry policy. */
export class Lane {
  readonly #endpoint: Endpoint;
  readonly #halt: Halt;
  readonly #redact: Redact;
  readonly #provider: Promise<Provider>;
  readonly #pace: Pace;
  readonly #enqueue: Enqueue;
  readonly #stopwatch: Stopwatch;
  readonly #health = new Map<string, Health>();

  constructor(endpoint: Endpoint, options: CallerOptions, halt: Halt, redact: Redact) {
    const problem = problemWithEndpoint(endpoint);
    if (problem) throw halt.stop(problem);
    const servesOneAtATime = endpoint.provider === "ollama";
    this.#endpoint = endpoint;
    this.#halt = halt;
    this.#redact = redact;
    this.#provider = loadProvider(endpoint, options.env);
    this.#pace = new Pace(options.concurrency, servesOneAtATime);
    this.#enqueue = servesOneAtATime ? samePromptFirst(this.#pace.queue) : (work) => this.#pace.queue(work);
    this.#stopwatch = new Stopwatch(halt.signal, servesOneAtATime);
  }

  async call<T>(job: Job<T>): Promise<Timed<T>> {
    const health = this.#health.get(job.target) ?? { answers: 0, strikesInARow: 0 };
    this.#health.set(job.target, health);
    const tries = { count: 0, strikes: 0, refusalsInARow: 0, answersSeen: health.answers };
    for (;;) {
      const outcome = await this.#enqueue(() => this.#inSlot(job, health, tries), job.prompt);
      if (typeof outcome !== "number") return outcome;
      await this.#halt.sleep(outcome);
    }
  }

  /**
   * A call keeps its slot while it waits to retry, so that trouble slows the whole queue and an outage is met
   * by a few calls only. One whose slot is taken away gives the milliseconds to wait before queueing again.
   */
  async #inSlot<T>(job: Job<T>, health: Health, tries: Tries): Promise<Timed<T> | number> {
    const provider = await this.#provider;
    for (;;) {
      const outcome = await this.#attempt(job, provider, health);
      if (!(outcome instanceof Error)) return outcome;
      this.#giveUpIfHopeless(job.target, outcome, health, tries);
      const backoffMs = FIRST_WAIT_MS * 2 ** Math.max(0, tries.strikes - 1) * (0.5 + Math.random() / 2);
      const waitMs = Math.max(backoffMs, outcome.waitMs * (1 + Math.random() / 10));
      tries.refusalsInARow = outcome.kind === "busy" ? tries.refusalsInARow + 1 : 0;
      if (outcome.kind === "busy" && this.#pace.refused(tries.refusalsInARow)) return waitMs;
      await this.#halt.sleep(waitMs);
    }
  }

  async #attempt<T>(job: Job<T>, provider: Provider, health: Health): Promise<Timed<T> | Fault> {
    const hold = await job.billing?.reserve();
    try {
      this.#halt.check();
      if (health.down) throw health.down;
      const timed = await this.#stopwatch.time(job.timeoutSeconds, (signal) => job.send(provider, signal));
      hold?.settle(job.billing?.usageOf(timed.value) ?? null);
      health.answers++;
      health.strikesInARow = 0;
      if (timed.wasQueued) this.#pace.lowerTo(1);
      else this.#pace.answered(timed.wasBusy);
      return timed;
    } catch (error) {
      hold?.release();
      this.#halt.check();
      if (health.down) throw health.down;
      return faultOf(error);
    }
  }

  #giveUpIfHopeless(target: string, fault: Fault, health: Health, tries: Tries): void {
    const { kind } = fault;
    const problem = () => this.#describe(target, fault, tries.count);
    tries.count++;
    if (kind === "key" || kind === "quota" || kind === "address") throw this.#halt.stop(problem());
    if (kind === "rejected") throw new CallError("rejected", problem());
    if (kind === "model-gone") {
      health.down = new CallError("model-gone", problem());
      throw health.down;
    }
    const isTurn = kind === "busy" && health.answers > tries.answersSeen;
    const strikes = STRIKES[kind === "timeout" ? "timeout" : isTurn ? "waitingItsTurn" : "other"];
    tries.answersSeen = health.answers;
    tries.strikes += strikes;
    health.strikesInARow += strikes;
    if (tries.strikes < MOST_STRIKES) return;
    const outage = new CallError("outage", problem());
    // More failures in a row than one bad request can account for.
    if (health.strikesInARow >= 2 * MOST_STRIKES) health.down = outage;
    throw outage;
  }

  #describe(target: string, { kind, message }: Fault, attempts: number): Problem {
    const { addressVariable, key, keyVariable, provider } = this.#endpoint;
    const said = this.#redact(message).replace(/\s+/g, " ").slice(0, MOST_MESSAGE_CHARS).replace(/[. ]$/, "");
    const resume = "Answers so far are cached, so the next run pays only for the rest.";
    const unanswered = `gave no answer in ${attempts} attempts`;
    const pull = provider === "ollama" ? "`ollama pull` it, or check its name" : "Check the model's name";
    const [what, help] = {
      busy: [
        unanswered,
        `The provider is overloaded or your rate limit is used up: run again later. ${resume}`,
      ],
      passing: [unanswered, `Check that the server is up and ${addressVariable} is right. ${resume}`],
      timeout: [unanswered, `If the model is just slow, raise \`timeout\`. ${resume}`],
      rejected: ["rejected the request", "Check the prompt and `params`, which are sent as written."],
      "model-gone": ["is unknown or retired", `${pull}, and ${addressVariable} if you set it.`],
      key: ["denied access", key ? `Check ${keyVariable}.` : `Set ${keyVariable}. ${FORK_HELP}`],
      quota: ["is out of quota", `Add credit, or run again once the limit has reset. ${resume}`],
      address: ["is not served at this address", `Set ${addressVariable} to the API's final address.`],
    }[kind];
    return { message: `${target} ${what}: ${said}.`, help };
  }
}
