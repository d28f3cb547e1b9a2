import { isObject, type Json, type JsonObject } from "../json.ts";
import type { Environment } from "../secrets.ts";
import type { Endpoint } from "./endpoint.ts";
import type { Answer, ChatRequest, Usage } from "./types.ts";

export type Reply = Omit<Answer, "latencyMs">;

export interface Embedded {
  vectors: Float32Array[];
  usage: Usage[] | null;
}

export interface BatchItem {
  id: string;
  request: ChatRequest;
}

/** One wire format. Each method makes one attempt. */
export interface Provider {
  /** The first `sharedMessages` messages are the same in other requests. */
  chat(request: ChatRequest, signal: AbortSignal, sharedMessages: number): Promise<Reply>;
  embed(model: string, texts: string[], signal: AbortSignal): Promise<Embedded>;
  /** Gives the batch's id. */
  submitBatch(items: BatchItem[], signal: AbortSignal): Promise<string>;
  /** The replies of the items that succeeded, by id; undefined while the batch is running. */
  collectBatch(id: string, model: string, signal: AbortSignal): Promise<Map<string, Reply> | undefined>;
}

/** Retries and timeouts are the lane's. The SDKs' logs would hold prompts. */
export const SDK_SETTINGS = { maxRetries: 0, timeout: 2 ** 31 - 1, logLevel: "off" } as const;

export async function loadProvider(endpoint: Endpoint, env: Environment): Promise<Provider> {
  const { connect } = await (endpoint.provider === "anthropic"
    ? import("./anthropic.ts")
    : import("./openai.ts"));
  return connect(endpoint, env);
}

/** Params copied from production may ask for a stream, which changes the delivery and not the answer. */
export function withoutStreaming({ stream: _stream, stream_options: _options, ...params }: JsonObject) {
  return params;
}

export function answerText(content: string, toolCalls: { name: string; arguments: unknown }[]): string {
  const text = withoutThinking(content);
  if (toolCalls.length === 0) return text;
  return JSON.stringify({ tool_calls: toolCalls, ...(text.trim() && { text }) });
}

/** Some chat templates put the opening tag in the prompt, so that the answer has only the closing line. */
export function withoutThinking(content: string): string {
  if (content.trimStart().startsWith("<think>")) {
    const end = content.indexOf("</think>");
    return end < 0 ? "" : content.slice(end + "</think>".length).trimStart();
  }
  const end = content.indexOf("\n</think>\n");
  if (end < 0 || content.includes("<think>")) return content;
  return content.slice(end + "\n</think>\n".length).trimStart();
}

/** Null unless the counts make sense: servers that do not count send nothing, or zeros. */
export function usageOf(model: string, counts: Partial<Record<keyof Usage, number | null>>): Usage[] | null {
  const { input, output, cacheRead, cacheWrite } = counts;
  if (!isCount(input) || !isCount(output) || input + output === 0) return null;
  const usage: Usage = { model, input, output };
  if (isCount(cacheRead) && cacheRead > 0) usage.cacheRead = cacheRead;
  if (isCount(cacheWrite) && cacheWrite > 0) usage.cacheWrite = cacheWrite;
  return [usage];
}

/** Reads a batch's results. A line that cannot be read is an item that failed. */
export function repliesIn(jsonLines: string, read: (line: JsonObject) => Reply): Map<string, Reply> {
  const replies = new Map<string, Reply>();
  for (const text of jsonLines.split("\n")) {
    try {
      const line: Json = JSON.parse(text);
      if (isObject(line)) replies.set(String(line.custom_id), read(line));
    } catch {}
  }
  return replies;
}

function isCount(value: unknown): value is number {
  return typeof value === "number" && value >= 0;
}
