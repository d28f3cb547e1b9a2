import type { Store } from "../cache/store.ts";
import { digest } from "../json.ts";
import { type Connections, purchaseOf } from "./connections.ts";
import { estimateTokens } from "./estimate.ts";
import { Fault } from "./fault.ts";
import { gatherer, type Waiting } from "./gather.ts";
import type { Job } from "./lane.ts";
import type { Hold } from "./ledger.ts";
import type { BatchItem, Reply } from "./provider.ts";
import { CallError } from "./types.ts";

/** Undefined where the item has to be asked in the ordinary way. */
type Member = Waiting<BatchItem, Reply | undefined>;
type Order = Member & { hold: Hold };

/** Well inside both providers' limits: 25 million estimated tokens are 100 MB. */
const BOUNDS = {
  quietMs: 250,
  mostItems: 10_000,
  mostSize: 25_000_000,
  sizeOf: ({ request }: BatchItem) => estimateTokens(request),
};
const TRANSFER_SECONDS = 600;
const LONGEST_POLL_MS = 60_000;

/** Anthropic's and OpenAI's batch APIs. The cache remembers each request's batch until a run has finished with it. */
export class Batches {
  readonly #connections: Connections;
  readonly #store: Store;
  readonly #collected: string[] = [];
  readonly #gather = gatherer<BatchItem, Reply | undefined>(BOUNDS, (model, group) =>
    this.#send(model, group),
  );

  constructor(connections: Connections, store: Store) {
    this.#connections = connections;
    this.#store = store;
  }

  async ask(item: BatchItem): Promise<Reply | undefined> {
    const { provider } = this.#connections.endpoint(item.request.model);
    return provider === "anthropic" || provider === "openai"
      ? this.#gather(item.request.model, item)
      : undefined;
  }

  /** Only at the end, since a restarted run that asks afresh must still find its batch, and tomorrow's must not. */
  forget(): void {
    this.#store.put(this.#collected.map((id) => [receiptKey(id), null]));
  }

  async #send(model: string, group: Member[]): Promise<void> {
    const ledger = await this.#connections.ledger();
    const unsent: Member[] = [];
    const resumed = new Map<string, Order[]>();
    for (const member of group) {
      const batchId = this.#store.getEvenIfAfresh(receiptKey(member.item.id));
      if (typeof batchId === "string") {
        const orders = resumed.get(batchId) ?? [];
        const purchase = halfPrice(member);
        orders.push({ ...member, hold: ledger.reserveIfRoom(purchase) ?? ledger.hold(purchase) });
        resumed.set(batchId, orders);
      } else unsent.push(member);
    }
    const resuming = [...resumed].map(([batchId, orders]) => this.#fill(model, orders, batchId));
    await Promise.all([...resuming, this.#sendWithinBudget(model, unsent)]);
  }

  /** What the budget cannot cover at its dearest waits for the next batch. */
  async #sendWithinBudget(model: string, members: Member[]): Promise<void> {
    const ledger = await this.#connections.ledger();
    const orders: Order[] = [];
    const rest: Member[] = [];
    for (const member of members) {
      const hold = ledger.reserveIfRoom(halfPrice(member));
      if (hold) orders.push({ ...member, hold });
      else rest.push(member);
    }
    if (orders.length === 0) {
      for (const { resolve } of rest) resolve(undefined);
      return;
    }
    await this.#fill(model, orders);
    await this.#sendWithinBudget(model, rest);
  }

  async #fill(model: string, orders: Order[], resumedId?: string): Promise<void> {
    let batchId = resumedId;
    let replies = new Map<string, Reply>();
    let reason: string;
    try {
      batchId ??= await this.#submit(model, orders);
      replies = await this.#collect(model, batchId);
      reason = `${model} (batch ${batchId}) left requests unanswered.`;
    } catch (error) {
      // A batch that cannot be reached for now is still paid for: it is left for the next run.
      const failure = error instanceof CallError ? error.failure : "stopped";
      if (failure === "stopped" || (failure === "outage" && batchId)) {
        for (const { hold } of orders) hold.release();
        throw error;
      }
      reason = (error as CallError).message;
    }
    this.#deliver(orders, replies, reason);
  }

  #deliver(orders: Order[], replies: Map<string, Reply>, reason: string): void {
    for (const { item, hold, resolve } of orders) {
      const reply = replies.get(item.id);
      if (reply) hold.settle(reply.usage);
      else hold.release();
      this.#collected.push(item.id);
      resolve(reply);
    }
    const missing = orders.filter(({ item }) => !replies.has(item.id)).length;
    const help = `${missing} of ${orders.length} went as ordinary calls, at the full price.`;
    if (missing > 0) this.#connections.options.onWarning({ message: reason, help });
  }

  async #submit(model: string, orders: Order[]): Promise<string> {
    const items = orders.map(({ item }) => item);
    const batchId = await this.#call(model, "a new batch", (provider, signal) =>
      provider.submitBatch(items, signal).catch((error) => {
        // With no reply the batch may exist all the same, so it is not submitted again.
        throw error.status ? error : new Fault("rejected", error.message);
      }),
    );
    this.#store.put(items.map(({ id }) => [receiptKey(id), batchId]));
    return batchId;
  }

  async #collect(model: string, batchId: string): Promise<Map<string, Reply>> {
    for (let waitMs = 250; ; waitMs = Math.min(waitMs * 1.5, LONGEST_POLL_MS)) {
      const replies = await this.#call(model, `batch ${batchId}`, (provider, signal) =>
        provider.collectBatch(batchId, model, signal),
      );
      if (replies) return replies;
      await this.#connections.halt.sleep(waitMs);
    }
  }

  async #call<T>(model: string, batch: string, send: Job<T>["send"]): Promise<T> {
    const job = { target: `${model} (${batch})`, timeoutSeconds: TRANSFER_SECONDS, send };
    return (await this.#connections.lane(model).call(job)).value;
  }
}

function halfPrice({ item }: Member) {
  return { ...purchaseOf(item.request), share: 0.5 };
}

function receiptKey(id: string): string {
  return digest(["batch", id]);
}
