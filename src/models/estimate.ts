import type { ChatRequest } from "./types.ts";

/** Anthropic requires a limit. It also stands in where a request to another provider has none. */
export const DEFAULT_MAX_TOKENS = 4096;

/** Input tokens, roughly: one for four bytes. Tools and schemas in the params are input too. */
export function estimateTokens({ messages, params }: Pick<ChatRequest, "messages" | "params">): number {
  return Math.ceil(Buffer.byteLength(JSON.stringify([messages, params])) / 4);
}

export function mostOutputTokens({ params }: Pick<ChatRequest, "params">): number {
  const limit = params.max_completion_tokens ?? params.max_tokens;
  return typeof limit === "number" && limit > 0 ? limit : DEFAULT_MAX_TOKENS;
}
