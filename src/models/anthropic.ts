import { Anthropic } from "@anthropic-ai/sdk";
import { isObject, type Json, type JsonObject } from "../json.ts";
import type { Environment } from "../secrets.ts";
import { type Endpoint, splitModel } from "./endpoint.ts";
import { DEFAULT_MAX_TOKENS } from "./estimate.ts";
import { Fault } from "./fault.ts";
import {
  answerText,
  type Provider,
  type Reply,
  repliesIn,
  SDK_SETTINGS,
  usageOf,
  withoutStreaming,
} from "./provider.ts";
import { abortedBy, leanFetch } from "./transport.ts";
import type { ChatRequest, Message } from "./types.ts";

const CUTS: Record<string, Reply["cut"]> = {
  max_tokens: "truncated",
  model_context_window_exceeded: "truncated",
  pause_turn: "truncated",
  refusal: "refused",
};

// Bodies go through `post`: they are the user's params as written, which the SDK's types do not all allow.
export function connect({ address, key }: Endpoint, env: Environment): Provider {
  // An explicit key also turns off the SDK's search for profiles, which can change the address.
  const client = new Anthropic({
    ...SDK_SETTINGS,
    apiKey: key,
    baseURL: address,
    fetch: leanFetch(address, env),
    openTelemetry: false,
  });
  return {
    async chat(request, signal, sharedMessages) {
      const body = bodyOf(request, sharedMessages);
      return replyOf(
        await client.post<Anthropic.Message>("/v1/messages", { body, ...abortedBy(signal) }),
        request.model,
      );
    },
    async embed() {
      throw new Fault("rejected", "Anthropic has no embeddings; name another provider's model");
    },
    async submitBatch(items, signal) {
      const body = {
        requests: items.map(({ id, request }) => ({ custom_id: id, params: bodyOf(request, 0) })),
      };
      return (await client.post<{ id: string }>("/v1/messages/batches", { body, ...abortedBy(signal) })).id;
    },
    async collectBatch(id, model, signal) {
      const batch = await client.messages.batches.retrieve(id, {}, abortedBy(signal));
      if (batch.processing_status !== "ended") return undefined;
      // Not `results_url`: behind a gateway it would take the key to another address.
      const path = `/v1/messages/batches/${encodeURIComponent(id)}/results`;
      const results = await client.get(path, abortedBy(signal)).asResponse();
      return repliesIn(await results.text(), ({ result }: { result?: unknown }) =>
        replyOf((result as Anthropic.Messages.MessageBatchSucceededResult).message, model),
      );
    },
  };
}

function bodyOf({ model, messages, params }: ChatRequest, sharedMessages: number): JsonObject {
  const marked = messages.map((message, index) => (index === sharedMessages - 1 ? cached(message) : message));
  const isSystem = ({ role }: Message) => role === "system" || role === "developer";
  const system = [params.system, ...marked.filter(isSystem).map(({ content }) => content)].filter(Boolean);
  return {
    max_tokens: DEFAULT_MAX_TOKENS,
    ...withoutStreaming(params),
    model: splitModel(model).name,
    ...(system[0] && { system: system.length === 1 ? system[0] : system.flatMap(blocksOf) }),
    messages: marked.filter((message) => !isSystem(message)),
  };
}

function cached(message: Message): Message {
  const blocks = blocksOf(message.content);
  const last = blocks.at(-1);
  if (!isObject(last)) return message;
  return { ...message, content: blocks.with(-1, { ...last, cache_control: { type: "ephemeral" } }) };
}

function blocksOf(content: Json | undefined): Json[] {
  if (Array.isArray(content)) return content;
  return content ? [{ type: "text", text: content }] : [];
}

function replyOf(message: Anthropic.Message | undefined, model: string): Reply {
  if (!Array.isArray(message?.content)) throw new Fault("passing", "the reply holds no message");
  const { content, stop_reason: stopReason, usage } = message;
  if (stopReason === "schema_enforcement_failed") throw new Fault("passing", "schema enforcement failed");
  const text = content.map((block) => (block.type === "text" ? block.text : "")).join("");
  const toolCalls = content.flatMap((block) =>
    block.type === "tool_use" ? [{ name: block.name, arguments: block.input }] : [],
  );
  const cacheRead = usage?.cache_read_input_tokens ?? 0;
  const cacheWrite = usage?.cache_creation_input_tokens ?? 0;
  const input = usage?.input_tokens + cacheRead + cacheWrite;
  return {
    text: answerText(text, toolCalls),
    cut: CUTS[stopReason ?? ""],
    usage: usageOf(model, { input, output: usage?.output_tokens, cacheRead, cacheWrite }),
  };
}
