import { setImmediate } from "node:timers/promises";
import { digest } from "../json.ts";
import { estimateTokens } from "./estimate.ts";
import type { ChatRequest } from "./types.ts";

/** Anthropic caches nothing shorter. Some models need more, and then ignore the mark at no cost. */
const SHORTEST_CACHED_TOKENS = 1024;

interface Prefix {
  messages: number;
  requests: number;
  warmed?: Promise<unknown>;
}

/** Finds the leading messages that requests share, so that Anthropic can read them from its prompt cache. */
export class SharedPrefixes {
  readonly #prefixes = new Map<string, Prefix>();

  /** Requests that are sent together would all miss the cache, so the first with each prefix goes alone. */
  async send<T>(request: ChatRequest, send: (sharedMessages: number) => Promise<T>): Promise<T> {
    const candidates = this.#count(request);
    // Lets the other requests of this moment be counted: writing a prefix that nobody reads costs extra.
    if (candidates.length > 0) await setImmediate();
    // The longer prefix, unless it belongs to a few cases only.
    const most = Math.max(...candidates.map(({ requests }) => requests));
    const prefix = candidates.findLast(({ requests }) => requests > 1 && requests > most / 2);
    if (!prefix) return send(0);
    if (prefix.warmed) return prefix.warmed.then(() => send(prefix.messages));
    const first = send(prefix.messages);
    prefix.warmed = first.catch(() => {});
    return first;
  }

  /** The system prompt, and then everything before the last message: examples, as a rule. */
  #count(request: ChatRequest): Prefix[] {
    const { model, messages, params } = request;
    if (estimateTokens(request) < SHORTEST_CACHED_TOKENS) return [];
    if (JSON.stringify(request).includes('"cache_control":')) return [];
    const lengths = new Set([messages.findIndex(({ role }) => role !== "system"), messages.length - 1]);
    return [...lengths].flatMap((length) => {
      const start = { model, params, messages: messages.slice(0, length) };
      if (length <= 0 || estimateTokens(start) < SHORTEST_CACHED_TOKENS) return [];
      const key = digest(start);
      const prefix = this.#prefixes.get(key) ?? { messages: length, requests: 0 };
      this.#prefixes.set(key, prefix);
      prefix.requests++;
      return [prefix];
    });
  }
}
