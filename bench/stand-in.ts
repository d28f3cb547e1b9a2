import { createServer } from "node:http";
import type { AddressInfo } from "node:net";

export interface Behaviour {
  answerMs: number;
  /** Requests past this many at once get a 429 with `retry-after: 1`. */
  admits: number;
  reply(requestBody: string): string;
}

/** A loopback model in OpenAI's wire format, and a GitHub API that accepts everything. */
export async function serveStandIn({
  answerMs = 0,
  admits = Infinity,
  reply = () => "ok",
}: Partial<Behaviour>) {
  const counts = { answered: 0, refused: 0 };
  let busy = 0;
  const server = createServer((request, response) => {
    let body = "";
    request.setEncoding("utf8").on("data", (chunk) => {
      body += chunk;
    });
    const send = (status: number, json: unknown, headers = {}) =>
      response
        .writeHead(status, { "content-type": "application/json", ...headers })
        .end(JSON.stringify(json));
    const answer = () => {
      busy--;
      counts.answered++;
      const choices = [
        { index: 0, message: { role: "assistant", content: reply(body) }, finish_reason: "stop" },
      ];
      send(200, { choices, usage: { prompt_tokens: 50, completion_tokens: 2, total_tokens: 52 } });
    };
    request.on("end", () => {
      if (!request.url?.endsWith("/chat/completions")) return send(200, request.method === "GET" ? [] : {});
      if (busy >= admits) {
        counts.refused++;
        return send(429, { error: { message: "Rate limit reached" } }, { "retry-after": "1" });
      }
      busy++;
      return answerMs > 0 ? setTimeout(answer, answerMs) : answer();
    });
  });
  await new Promise<void>((resolve) => server.listen(0, "127.0.0.1", resolve));
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    counts,
    close: () => server.close(),
  };
}
