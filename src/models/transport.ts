import http from "node:http";
import https from "node:https";
import type { Environment } from "../secrets.ts";
import { Fault } from "./fault.ts";

const MOST_REPLY_BYTES = 32 * 1024 * 1024;
const MOST_DOWNLOAD_BYTES = 500 * 1024 * 1024;
const LOOPBACK = /^(localhost|127\.[\d.]+|\[::1\])$/;

type Init = RequestInit & { attempt?: AbortSignal };

/** Request options that carry a signal past the SDK, whose own handling of one is a tenth of a call's CPU time. */
export function abortedBy(attempt: AbortSignal): { fetchOptions: object } {
  return { fetchOptions: { attempt } };
}

/**
 * As much of `fetch` as the SDKs and Octokit use, on Node's HTTP client. The built-in one spends most of a
 * call's CPU time on web streams, and gives up on any answer that takes five minutes. Redirects are not followed.
 */
export function leanFetch(address: string, env: Environment): typeof fetch {
  const { protocol, hostname } = new URL(address);
  const client = protocol === "https:" ? https : http;
  // Node reads HTTPS_PROXY, HTTP_PROXY and NO_PROXY from `proxyEnv` since 22.21 and 24.5.
  const settings = { keepAlive: true, proxyEnv: LOOPBACK.test(hostname) ? undefined : env };
  const agent = new client.Agent(settings);

  const send = async (url: string | URL | Request, init: Init = {}) => {
    const { method, attempt: signal = init.signal } = init;
    const { headers, body } = await encode(init);
    signal?.throwIfAborted();
    return new Promise<Response>((resolve, reject) => {
      const request = client.request(String(url), { method, headers, agent }, (reply) => {
        collect(reply, method === "GET" ? MOST_DOWNLOAD_BYTES : MOST_REPLY_BYTES, resolve, reject);
      });
      signal?.addEventListener("abort", () => request.destroy(signal.reason));
      request.on("error", reject).end(body);
    });
  };
  // OpenAI's SDK looks here to learn that uploads will work.
  return Object.defineProperty(send, "Response", { get: () => Response });
}

async function encode(init: RequestInit) {
  const given = init.headers ?? {};
  const headers: Record<string, string> =
    Symbol.iterator in given ? Object.fromEntries(given as Headers) : given;
  if (!init.body || typeof init.body === "string") return { headers, body: init.body ?? undefined };
  const upload = new Response(init.body);
  return {
    headers: { ...Object.fromEntries(upload.headers), ...headers },
    body: Buffer.from(await upload.arrayBuffer()),
  };
}

function collect(
  reply: http.IncomingMessage,
  mostBytes: number,
  resolve: (response: Response) => void,
  reject: (error: Error) => void,
): void {
  const chunks: Buffer[] = [];
  let bytes = 0;
  reply.on("error", reject);
  reply.on("data", (chunk: Buffer) => {
    chunks.push(chunk);
    bytes += chunk.length;
    if (bytes > mostBytes) reply.destroy(new Fault("rejected", `the reply is over ${mostBytes >> 20} MB`));
  });
  reply.on("end", () => resolve(asResponse(reply, Buffer.concat(chunks).toString())));
}

class ReplyHeaders extends Map<string, unknown> {
  override get(name: string): string | null {
    return super.get(name.toLowerCase())?.toString() ?? null;
  }
}

function asResponse({ statusCode: status = 0, headers }: http.IncomingMessage, text: string): Response {
  const response: Partial<Response> = {
    status,
    ok: status >= 200 && status < 300,
    url: "",
    body: null,
    headers: new ReplyHeaders(Object.entries(headers)) as unknown as Headers,
    text: async () => text,
    json: async () => JSON.parse(text),
    arrayBuffer: async () => new TextEncoder().encode(text).buffer,
  };
  return response as Response;
}
