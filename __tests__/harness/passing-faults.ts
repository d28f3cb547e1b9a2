import type { Call, Reply } from "./model-server.ts";

const JSON_TYPE = { "content-type": "application/json" };

/** Every way of failing that a retry cures. */
export const PASSING_FAULTS: ((call: Call) => Reply)[] = [
  () => ({ status: 429 }),
  () => ({ status: 429, headers: { "retry-after": "0.2" } }),
  () => ({ status: 500 }),
  () => ({ status: 503 }),
  () => ({ status: 529 }),
  () => ({ status: 200, body: { choices: [] } }),
  ({ response }) => void response.socket?.resetAndDestroy(),
  ({ response }) => void response.writeHead(200, JSON_TYPE).end('{"choices":[{"mess'),
  ({ response }) => void response.writeHead(200, JSON_TYPE).write("{", () => response.destroy()),
  ({ response }) => void response.writeHead(502, { "content-type": "text/html" }).end("<h1>Bad gateway</h1>"),
  // Two hangs: before the headers, and after them.
  () => undefined,
  ({ response }) => void response.writeHead(200, JSON_TYPE).write("{"),
];
