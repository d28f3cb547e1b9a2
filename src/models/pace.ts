import pLimit, { type LimitFunction } from "p-limit";

const FIRST_SLOTS = 8;
const MOST_SLOTS = 256;
/** Each probe past a known limit costs one refusal, so this bounds the share of requests refused. */
const FEWEST_ANSWERS_BETWEEN_PROBES = 32;

/**
 * How many calls a provider gets at once. Slots double with each round of answers at first, and grow by a
 * quarter a round once there are many. A refusal takes one slot away, which leaves as many as were admitted.
 * From there one more is tried now and then, and each that is admitted halves the wait for the next.
 */
export class Pace {
  readonly queue: LimitFunction;
  readonly #isFixed: boolean;
  #answersSinceRaise = 0;
  #answersSinceChange = 0;
  #patience = 0;
  /** Slots that have not yet been through a round of answers. */
  #untried = FIRST_SLOTS;

  constructor(concurrency: "auto" | number, startsAlone: boolean) {
    this.#isFixed = concurrency !== "auto";
    this.queue = pLimit(concurrency === "auto" ? (startsAlone ? 1 : FIRST_SLOTS) : concurrency);
  }

  answered(wasBusy: boolean): void {
    const { concurrency: slots, pendingCount: waiting } = this.queue;
    if (++this.#answersSinceRaise > slots) this.#untried = 0;
    this.#answersSinceChange++;
    const due = Math.max(this.#patience, Math.min(slots / 16, 4));
    const mayRaise = !wasBusy || slots < FIRST_SLOTS;
    // A probe that is refused near the end would finish last.
    const isWorthIt = mayRaise && waiting > (this.#patience > 1 ? 2 * slots : 0);
    if (this.#isFixed || slots >= MOST_SLOTS || !isWorthIt || this.#answersSinceChange < due) return;
    this.queue.concurrency = slots + 1;
    this.#answersSinceChange = Math.min(this.#answersSinceChange - due, 1);
    this.#answersSinceRaise = 0;
    this.#untried++;
    this.#patience /= 2;
  }

  /** Says whether the call's slot was taken away. At a level that has held, a refusal may be chance. */
  refused(timesInARow: number): boolean {
    const slots = Math.min(this.queue.concurrency, this.queue.activeCount);
    const mayBeChance = timesInARow <= (slots > FIRST_SLOTS ? 1 : 2);
    if (this.#isFixed || slots === 1 || (this.#untried === 0 && mayBeChance)) return false;
    this.#untried = Math.max(0, this.#untried - 1);
    this.lowerTo(slots - 1);
    return true;
  }

  lowerTo(slots: number): void {
    if (this.#isFixed) return;
    this.queue.concurrency = slots;
    this.#answersSinceChange = 0;
    this.#patience = Math.max(FEWEST_ANSWERS_BETWEEN_PROBES, 2 * slots);
  }
}
