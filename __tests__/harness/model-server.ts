import { createServer, type IncomingHttpHeaders, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { text as readBody } from "node:stream/consumers";
import { onTestFinished } from "vitest";

/** Whatever the SDKs sent: tests look into it freely. */
type Sent = ReturnType<typeof JSON.parse>;

export interface Call {
  path: string;
  headers: IncomingHttpHeaders;
  body: Sent;
  model: string;
  system: string;
  /** The last user message. */
  user: string;
  /** Every message, joined. */
  text: string;
  /** For faults that a reply cannot describe: destroy it, or never end it. */
  response: ServerResponse;
}

export type Reply =
  | string
  | { text: string; inputTokens?: number; outputTokens?: number; truncated?: boolean }
  | { status: number; body?: unknown; headers?: Record<string, string> }
  | { embeddings: number[][] }
  /** The handler has dealt with `response` itself. */
  | undefined;

export const TEST_KEY = "sk-test-0123456789abcdef";

/** A loopback server that speaks Anthropic's and OpenAI's wire formats to the real SDKs. */
export async function serveModel(reply: (call: Call) => Reply | Promise<Reply>) {
  const calls: Call[] = [];
  const server = createServer(async (request, response) => {
    const raw = await readBody(request).catch(() => undefined);
    if (raw === undefined) return;
    const isUpload = request.headers["content-type"]?.startsWith("multipart/");
    const sent = isUpload ? { upload: raw } : JSON.parse(raw || "{}");
    const call = describeCall(request.url ?? "", request.headers, sent, response);
    calls.push(call);
    const replied = await reply(call);
    if (replied === undefined) return;
    const { status, body, headers } = toHttp(call, typeof replied === "string" ? { text: replied } : replied);
    response.writeHead(status, { "content-type": "application/json", ...headers }).end(JSON.stringify(body));
  });
  await new Promise<void>((resolve) => server.listen(0, "127.0.0.1", resolve));
  onTestFinished(() => {
    server.closeAllConnections();
    server.close();
  });
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  const env = {
    ANTHROPIC_BASE_URL: url,
    ANTHROPIC_API_KEY: TEST_KEY,
    OPENAI_BASE_URL: `${url}/v1`,
    OPENAI_API_KEY: TEST_KEY,
    ACME_BASE_URL: `${url}/v1`,
    ACME_API_KEY: TEST_KEY,
    OLLAMA_HOST: url,
  };
  return { url, env, calls };
}

export function describeCall(
  path: string,
  headers: IncomingHttpHeaders,
  body: Call["body"],
  response: ServerResponse,
): Call {
  const flatten = (content: string | { text?: string }[] | undefined) =>
    Array.isArray(content) ? content.map((block) => block.text ?? "").join("") : (content ?? "");
  const messages: { role: string; text: string }[] = [
    ...(body.system ? [{ role: "system", content: body.system }] : []),
    ...(body.messages ?? []),
  ].map(({ role, content }) => ({ role, text: flatten(content) }));
  const last = (role: string) => messages.findLast((message) => message.role === role)?.text ?? "";
  const text = messages.map((message) => message.text).join("\n");
  return {
    path,
    headers,
    body,
    model: body.model,
    system: last("system"),
    user: last("user"),
    text,
    response,
  };
}

export function toHttp(call: Call, reply: Exclude<Reply, string | undefined>) {
  const ok = (body: unknown) => ({ status: 200, body, headers: {} });
  if ("status" in reply)
    return { body: { error: { message: `status ${reply.status}` } }, headers: {}, ...reply };
  if ("embeddings" in reply) {
    const data = reply.embeddings.map((embedding, index) => ({ object: "embedding", index, embedding }));
    return ok({ data, model: call.model, usage: { prompt_tokens: data.length, total_tokens: data.length } });
  }
  const { text, inputTokens = 100, outputTokens = 10, truncated } = reply;
  if (call.path.includes("/messages")) {
    return ok({
      type: "message",
      role: "assistant",
      model: call.model,
      content: [{ type: "text", text }],
      stop_reason: truncated ? "max_tokens" : "end_turn",
      usage: { input_tokens: inputTokens, output_tokens: outputTokens },
    });
  }
  return ok({
    model: call.model,
    choices: [
      {
        index: 0,
        message: { role: "assistant", content: text },
        finish_reason: truncated ? "length" : "stop",
      },
    ],
    usage: { prompt_tokens: inputTokens, completion_tokens: outputTokens },
  });
}
