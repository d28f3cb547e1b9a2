import { asText, isObject, type Json, type JsonObject } from "../json.ts";
import { LIMITS } from "../limits.ts";
import type { AgentRun, Answer, Usage } from "../models/types.ts";
import type { Replied } from "./pool.ts";

type Reject = Replied["reject"];

/** Reads a command's reply by the protocol in docs/agents.md. A malformed part is an error, never dropped. */
export function answerFrom({ reply, latencyMs, reject }: Replied, reasoningChars: number): Answer {
  if (reply.error != null) throw reject(`reported an error:\n${asText(reply.error)}`);
  if (reply.output === undefined) throw reject('answered without "output".');
  const text = asText(reply.output);
  if (text.length > LIMITS.answerChars)
    throw reject(`answered with more than ${LIMITS.answerChars} characters.`);

  const agent: AgentRun = {
    ...(reply.ranking != null && { ranking: rankingFrom(reply.ranking, reject) }),
    ...(reply.funnel != null && { funnel: funnelFrom(reply.funnel, reject) }),
    ...(reply.stop_reason != null && { stopReason: asText(reply.stop_reason) }),
    ...(reply.trail != null && { trail: trailFrom(reply.trail, reasoningChars, reject) }),
  };
  const usage = reply.usage == null ? null : [reply.usage].flat().map((entry) => usageFrom(entry, reject));
  return { text, usage, latencyMs, ...(Object.keys(agent).length > 0 && { agent }) };
}

function usageFrom(entry: Json, reject: Reject): Usage {
  const { model, input_tokens: input, output_tokens: output } = isObject(entry) ? entry : ({} as JsonObject);
  if (typeof model === "string" && isCount(input) && isCount(output)) return { model, input, output };
  throw reject('gave a "usage" that is not a list of {model, input_tokens, output_tokens}.');
}

function rankingFrom(ranking: Json, reject: Reject): string[] {
  const ids = Array.isArray(ranking) ? ranking.map((item) => (isObject(item) ? item.id : item)) : [undefined];
  if (ids.every((id) => typeof id === "string" || typeof id === "number")) return ids.map(String);
  throw reject('gave a "ranking" that is not a list of ids.');
}

function funnelFrom(funnel: Json, reject: Reject): Record<string, number> {
  if (isObject(funnel) && Object.values(funnel).every(isCount)) return funnel as Record<string, number>;
  throw reject('gave a "funnel" that is not a map from stage to count.');
}

function trailFrom(trail: Json, reasoningChars: number, reject: Reject): Record<string, JsonObject> {
  const iterations = Array.isArray(trail)
    ? Object.fromEntries(trail.map((step, index) => [index + 1, step]))
    : trail;
  if (!isObject(iterations) || !Object.values(iterations).every(isObject)) {
    throw reject('gave a "trail" that is not a map from iteration to agent to JSON.');
  }
  return JSON.parse(JSON.stringify(iterations), (key, value: Json) => {
    if (key !== "reasoning") return value;
    const characters = [...asText(value)];
    return characters.length > reasoningChars ? characters.slice(0, reasoningChars).join("") : value;
  });
}

function isCount(value: Json | undefined): value is number {
  return typeof value === "number" && value >= 0;
}
