import { Store } from "../cache/store.ts";
import { digest, type Json } from "../json.ts";
import { LIMITS } from "../limits.ts";
import { EvaluationError, type Problem } from "../problem.ts";
import { redactAll } from "../secrets.ts";
import { Batches } from "./batch.ts";
import { Connections, purchaseOf } from "./connections.ts";
import { embedder, vectorOf } from "./embeddings.ts";
import { addressInCacheKey, problemWithEndpoint } from "./endpoint.ts";
import { unpriced } from "./ledger.ts";
import type { Reply } from "./provider.ts";
import { SharedPrefixes } from "./shared-prefix.ts";
import {
  type Answer,
  type AskOptions,
  CallError,
  type Caller,
  type CallerOptions,
  type ChatRequest,
} from "./types.ts";

const INTERRUPTED = {
  message: "The run was interrupted.",
  help: "Run it again: answers so far are cached, so it pays only for the rest.",
};
const COMMAND = "the suite's command";

export async function openCaller(options: CallerOptions): Promise<Caller> {
  const store = new Store(options);
  const connections = new Connections(options);
  const { halt, redact } = connections;
  const batches = new Batches(connections, store);
  const prefixes = new SharedPrefixes();
  const embed = embedder(connections);
  /** Calls in flight, and those that failed: asking again would fail again. */
  const asked = new Map<string, Promise<unknown>>();
  let cached = 0;

  const interrupt = () => halt.stop(INTERRUPTED);
  if (options.signal.aborted) interrupt();
  options.signal.addEventListener("abort", interrupt);

  const keyAt = (model: string, ...parts: unknown[]) =>
    digest([model, addressInCacheKey(connections.endpoint(model)), ...parts]);
  const chatKey = ({ model, messages, params }: ChatRequest, sample: string) =>
    keyAt(model, messages, params, sample);
  const stored = <T>(key: string) => store.get(key) as T | undefined;

  async function once<T>(
    key: string,
    name: string,
    make: () => Promise<T>,
    isUsable?: (value: T) => boolean,
  ) {
    halt.check();
    const known = stored<T>(key);
    if (known !== undefined && (isUsable?.(known) ?? true)) {
      if (store.markUsed(key)) cached++;
      return known;
    }
    if (options.offline) throw notCached(name);
    const keep = (value: T) => {
      asked.delete(key);
      if (isUsable?.(value) ?? true) {
        store.put([[key, value]]);
        store.markUsed(key);
      }
      // This very answer may have stopped the run, by leaving the budget uncountable.
      halt.check();
      return value;
    };
    if (!asked.has(key)) asked.set(key, make().then(keep));
    return asked.get(key) as Promise<T>;
  }

  async function callModel(request: ChatRequest, key: string, asking: AskOptions): Promise<Answer> {
    const { model } = request;
    const batched = options.batch && asking.batchable && (await batches.ask({ id: key, request }));
    if (batched) return publishable({ ...batched, latencyMs: null }, model);
    const send = (sharedMessages: number) =>
      connections.lane(model).call<Reply>({
        target: model,
        timeoutSeconds: asking.timeoutSeconds,
        prompt: asking.prompt,
        send: (provider, signal) => provider.chat(request, signal, sharedMessages),
        billing: { reserve: () => connections.reserve(purchaseOf(request)), usageOf: ({ usage }) => usage },
      });
    const isAnthropic = connections.endpoint(model).provider === "anthropic";
    const { value, latencyMs } = await (isAnthropic ? prefixes.send(request, send) : send(0));
    return publishable({ ...value, latencyMs }, model);
  }

  async function callCommand(produce: (signal: AbortSignal) => Promise<Answer>): Promise<Answer> {
    const hold = await connections.reserve({ name: COMMAND });
    const answer = await produce(halt.signal).catch((error) => {
      hold.release();
      halt.check();
      if (error instanceof CallError && error.problems[0]) {
        throw new CallError(error.failure, redactAll(error.problems[0], redact));
      }
      throw error instanceof EvaluationError ? new EvaluationError(redactAll(error.problems, redact)) : error;
    });
    hold.settle(answer.usage);
    return publishable(redactAll(answer, redact), COMMAND);
  }

  function publishable(answer: Answer, name: string): Answer {
    if (answer.text.length <= LIMITS.answerChars) return { ...answer, text: redact(answer.text) };
    throw new CallError("rejected", {
      message: `An answer of ${name} is longer than the limit of ${LIMITS.answerChars.toLocaleString("en")} characters.`,
      help: "Limit its length, for a model with `max_tokens` in `params`.",
    });
  }

  async function problemsWith(model: string): Promise<Problem[]> {
    if (options.offline) return [];
    const problem = problemWithEndpoint(connections.endpoint(model));
    const isUncounted = options.budgetUsd !== undefined && !(await connections.pricing()).isPriced(model);
    return [...(problem ? [problem] : []), ...(isUncounted ? [unpriced(model)] : [])];
  }

  return {
    ask(request, asking) {
      const key = chatKey(request, asking.sample);
      return once(key, request.model, () => callModel(request, key, asking), asking.isUsable);
    },
    embed: (model, text, timeoutSeconds) =>
      once(keyAt(model, text), model, () => embed(model, { text, timeoutSeconds })).then(vectorOf),
    answerOnce: (key, produce) => once(commandKey(key), COMMAND, () => callCommand(produce)),
    peek: (request, sample) => stored(chatKey(request, sample)),
    peekOnce: (key) => stored(commandKey(key)),
    problemsWith,
    stop: (problem) => void halt.stop(problem),
    spend: () => {
      const { calls, usd } = connections.spend();
      return { calls, cached, usd };
    },
    handOver: () => store.handOver(),
    adopt: (entries) => store.adopt(entries),
    async close() {
      options.signal.removeEventListener("abort", interrupt);
      if (!halt.signal.aborted) batches.forget();
      halt.stop({ message: "The run has ended." });
      store.close();
    },
  };
}

function commandKey(key: Json): string {
  return digest({ command: key });
}

function notCached(name: string): CallError {
  return new CallError("not-cached", {
    message: `An answer of ${name} is not in the cache, and --offline makes no calls.`,
    help: "Run once without --offline, with the same --cache-dir.",
  });
}
