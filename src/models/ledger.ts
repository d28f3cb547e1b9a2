import type { Problem } from "../problem.ts";
import type { Halt } from "./halt.ts";
import type { Pricing } from "./prices.ts";
import type { Spend, Usage } from "./types.ts";

/** Money set aside for a call in flight. */
export interface Hold {
  settle(usage: Usage[] | null): void;
  /** The call failed. */
  release(): void;
}

export interface Purchase {
  /** The model, or words for the team's command. */
  name: string;
  /** Estimated input and the most output allowed. Only worked out under a budget. */
  atMost?(): Usage;
  /** The share of the list price that is paid. */
  share?: number;
}

const ROUNDING_USD = 1e-9;

export function unpriced(model: string): Problem {
  return {
    message: `budget_usd cannot be counted: ${model} has no known price.`,
    help: `Add it to \`prices\`, as in "${model}": { input: 2, output: 8 } (USD per million tokens; 0 if free).`,
  };
}

/** Counts what is paid, and admits calls only while the budget has room for them. */
export class Ledger {
  readonly #pricing: Pricing;
  readonly #budget: number | undefined;
  readonly #halt: Halt;
  readonly #dearest = new Map<string, number>();
  /** Callers are admitted in turn, so that only the first of them waits for room. */
  #turn: Promise<unknown> = Promise.resolve();
  #onRoom = () => {};
  #calls = 0;
  #usd = 0;
  #isKnown = true;
  #held = 0;
  #inFlight = 0;

  constructor(pricing: Pricing, budget: number | undefined, halt: Halt) {
    this.#pricing = pricing;
    this.#budget = budget;
    this.#halt = halt;
    halt.signal.addEventListener("abort", () => this.#onRoom());
  }

  spend(): Omit<Spend, "cached"> {
    return { calls: this.#calls, usd: this.#isKnown ? Number(this.#usd.toFixed(10)) : null };
  }

  async reserve(purchase: Purchase): Promise<Hold> {
    if (this.#budget === undefined) return this.hold(purchase);
    const admitted = this.#turn.then(() => this.#admit(purchase));
    this.#turn = admitted.catch(() => {});
    return admitted;
  }

  /** Without waiting: for a batch, whose items cannot go one by one. */
  reserveIfRoom(purchase: Purchase): Hold | undefined {
    if (this.#budget === undefined) return this.hold(purchase);
    const { most } = this.#estimate(purchase);
    return this.#fits(most) ? this.hold(purchase, most) : undefined;
  }

  /** Whatever the budget says: for what is already ordered. */
  hold(purchase: Purchase, usd = 0): Hold {
    this.#held += usd;
    this.#inFlight++;
    const release = () => {
      this.#held -= usd;
      this.#inFlight--;
      this.#onRoom();
    };
    const settle = (usage: Usage[] | null) => {
      this.#record(purchase, usage);
      release();
    };
    return { release, settle };
  }

  /**
   * Calls go side by side while the budget covers the most that they can cost. Otherwise, and until one has
   * shown what it really costs, a call goes alone, and only if the budget covers what it is likely to cost.
   */
  async #admit(purchase: Purchase): Promise<Hold> {
    for (;;) {
      this.#halt.check();
      const { likely, most } = this.#estimate(purchase);
      if (this.#dearest.has(purchase.name) && this.#fits(most)) return this.hold(purchase, most);
      if (this.#inFlight === 0) {
        if (this.#fits(likely)) return this.hold(purchase, most);
        throw this.#halt.stop({
          message: `The run stopped at $${Number(this.#usd.toFixed(6))}: the next call would pass budget_usd ($${this.#budget}).`,
          help: "Raise budget_usd, or run again: answers so far are cached and cost nothing more.",
        });
      }
      await new Promise<void>((resolve) => {
        this.#onRoom = resolve;
      });
    }
  }

  #estimate({ name, atMost, share = 1 }: Purchase): { likely: number; most: number } {
    const seen = this.#dearest.get(name) ?? 0;
    const usage = atMost?.();
    const priceOf = (part: Usage) => {
      const usd = this.#pricing.listPrice([part]);
      if (usd === null) throw this.#halt.stop(unpriced(name));
      return Math.max(seen, usd) * share;
    };
    if (!usage) return { likely: seen, most: seen };
    return { likely: priceOf({ ...usage, output: 0 }), most: priceOf(usage) };
  }

  #fits(usd: number): boolean {
    return this.#usd + this.#held + usd <= (this.#budget ?? Infinity) + ROUNDING_USD;
  }

  #record({ name, share = 1 }: Purchase, usage: Usage[] | null): void {
    const usd = usage && this.#pricing.paid(usage);
    this.#calls++;
    if (usd !== null) {
      this.#usd += usd * share;
      this.#dearest.set(name, Math.max(usd, this.#dearest.get(name) ?? 0));
      return;
    }
    this.#isKnown = false;
    if (this.#budget === undefined) return;
    const unknown = usage?.find(({ model }) => !this.#pricing.isPriced(model));
    const uncounted = {
      message: `budget_usd cannot be counted: ${name} reported no token usage.`,
      help: "Have it report `usage`, or remove budget_usd.",
    };
    this.#halt.stop(unknown ? unpriced(unknown.model) : uncounted);
  }
}
