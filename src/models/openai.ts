import { type ClientOptions, OpenAI, toFile } from "openai";
import type { JsonObject } from "../json.ts";
import type { Environment } from "../secrets.ts";
import { type Endpoint, splitModel } from "./endpoint.ts";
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
import type { ChatRequest } from "./types.ts";

const CUTS: Record<string, Reply["cut"]> = { length: "truncated", content_filter: "refused" };
const FINISHED = ["completed", "failed", "expired", "cancelled"];
const BATCH_ROUTE = "/v1/chat/completions";

/** The SDK reads OpenAI's key, organisation and custom headers by itself, and sends them to any address. */
class CompatibleClient extends OpenAI {
  constructor(options: ClientOptions) {
    super({ ...options, apiKey: options.apiKey ?? "none", organization: null, project: null });
    this._options.defaultHeaders = options.apiKey ? {} : { Authorization: null };
  }
}

export function connect({ provider, address, key }: Endpoint, env: Environment): Provider {
  const fetch = leanFetch(address, env);
  const settings = { ...SDK_SETTINGS, apiKey: key, adminAPIKey: null, baseURL: address, fetch };
  const client = provider === "openai" ? new OpenAI(settings) : new CompatibleClient(settings);
  const bodyOf = ({ model, messages, params }: ChatRequest): JsonObject => ({
    ...(provider === "openai" && { store: false }),
    ...withoutStreaming(params),
    model: splitModel(model).name,
    messages,
  });

  return {
    async chat(request, signal) {
      // Through `post`, since the body is the user's params as written, whatever the SDK's types allow.
      const options = { body: bodyOf(request), ...abortedBy(signal) };
      return replyOf(await client.post<OpenAI.ChatCompletion>("/chat/completions", options), request.model);
    },
    async embed(model, input, signal) {
      const body = { model: splitModel(model).name, input, encoding_format: "float" } as const;
      const { data, usage } = await client.embeddings.create(body, abortedBy(signal));
      if (data?.length !== input.length || !data.every(({ embedding }) => Array.isArray(embedding))) {
        throw new Fault("passing", "the reply does not hold one embedding for each text");
      }
      return {
        vectors: data.sort((a, b) => a.index - b.index).map(({ embedding }) => Float32Array.from(embedding)),
        usage: usageOf(model, { input: usage?.prompt_tokens, output: 0 }),
      };
    },
    async submitBatch(items, signal) {
      const lines = items.map(({ id, request }) =>
        JSON.stringify({ custom_id: id, method: "POST", url: BATCH_ROUTE, body: bodyOf(request) }),
      );
      const file = await toFile(Buffer.from(lines.join("\n")), "prompt-evals.jsonl");
      const expiry = { anchor: "created_at", seconds: 7 * 86_400 } as const;
      const upload = await client.files.create(
        { file, purpose: "batch", expires_after: expiry },
        abortedBy(signal),
      );
      const batch = await client.batches.create(
        {
          input_file_id: upload.id,
          endpoint: BATCH_ROUTE,
          completion_window: "24h",
          output_expires_after: expiry,
        },
        abortedBy(signal),
      );
      return batch.id;
    },
    async collectBatch(id, model, signal) {
      const { status, output_file_id: output } = await client.batches.retrieve(id, abortedBy(signal));
      if (!FINISHED.includes(status)) return undefined;
      const results = output ? await (await client.files.content(output, abortedBy(signal))).text() : "";
      return repliesIn(results, ({ response }: { response?: unknown }) =>
        replyOf((response as { body: OpenAI.ChatCompletion }).body, model),
      );
    },
  };
}

function replyOf(completion: OpenAI.ChatCompletion | undefined, model: string): Reply {
  const choice = completion?.choices?.[0];
  // Gateways report an upstream failure with status 200.
  if (!choice?.message || String(choice.finish_reason) === "error") {
    const said = (completion as { error?: { message?: string } } | undefined)?.error?.message;
    throw new Fault("passing", `the reply holds no choices${said ? `: ${said}` : ""}`);
  }
  const { content, refusal, tool_calls: toolCalls } = choice.message;
  const usage = completion?.usage;
  return {
    text: answerText(refusal || textOf(content), (toolCalls ?? []).map(toolCallOf)),
    cut: refusal ? "refused" : CUTS[choice.finish_reason],
    usage: usageOf(model, {
      input: usage?.prompt_tokens,
      output: usage?.completion_tokens,
      cacheRead: usage?.prompt_tokens_details?.cached_tokens,
      cacheWrite: usage?.prompt_tokens_details?.cache_write_tokens,
    }),
  };
}

/** Some compatible servers send a list of parts, thinking among them. */
function textOf(content: string | null | { type: string; text?: string }[]): string {
  if (!Array.isArray(content)) return content ?? "";
  return content.map((part) => (part.type === "text" ? part.text : "")).join("");
}

function toolCallOf(call: OpenAI.ChatCompletionMessageToolCall) {
  if (call.type === "custom") return { name: call.custom.name, arguments: call.custom.input };
  const { name, arguments: written } = call.function;
  try {
    return { name, arguments: JSON.parse(written) as unknown };
  } catch {
    // Broken arguments are the model's answer, and are left for the checks to fail.
    return { name, arguments: written };
  }
}
