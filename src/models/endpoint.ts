import { isIPv6 } from "node:net";
import type { Problem } from "../problem.ts";
import type { Environment } from "../secrets.ts";

/** Where a provider's calls go. It comes from the environment only, so no edit to a file can redirect a key. */
export interface Endpoint {
  provider: string;
  address: string;
  addressVariable: string;
  key: string | undefined;
  keyVariable: string;
}

const HOSTED_ADDRESSES = new Map([
  ["anthropic", "https://api.anthropic.com"],
  ["openai", "https://api.openai.com/v1"],
]);

export const FORK_HELP =
  "A pull request from a fork gets no secrets: a maintainer can run it by pushing the reviewed commit to a " +
  "branch of this repository. Dependabot's pull requests read the Dependabot secrets.";

/** A bare name, as a command may report it, has the provider "". */
export function splitModel(model: string): { provider: string; name: string } {
  const colon = model.indexOf(":");
  return { provider: model.slice(0, Math.max(colon, 0)).toLowerCase(), name: model.slice(colon + 1) };
}

export function endpointOf(provider: string, env: Environment): Endpoint {
  const prefix = provider.toUpperCase().replaceAll("-", "_");
  const addressVariable = provider === "ollama" ? "OLLAMA_HOST" : `${prefix}_BASE_URL`;
  const keyVariable = `${prefix}_API_KEY`;
  const written = env[addressVariable]?.trim().replace(/\/+$/, "") ?? "";
  const address =
    provider === "ollama" ? ollamaAddress(written) : written || (HOSTED_ADDRESSES.get(provider) ?? "");
  return { provider, address, addressVariable, key: env[keyVariable]?.trim() || undefined, keyVariable };
}

/** OLLAMA_HOST is also the server's listening address: `0.0.0.0`, `:11434`, `box`, `https://box/llm`. */
export function ollamaAddress(written: string): string {
  const [, scheme, authority = "", path = ""] = /^(\w+:\/\/)?([^/]*)(.*)$/s.exec(written) ?? [];
  const bracketed = isIPv6(authority) ? `[${authority}]` : authority;
  const [, host = "", port] = /^(.*?)(:\d+)?$/s.exec(bracketed) ?? [];
  const reachable = ["", "0.0.0.0", "[::]"].includes(host) ? "127.0.0.1" : host;
  const root = path.replace(/\/(v1|api)$/, "");
  return `${scheme ?? "http://"}${reachable}${port ?? (scheme ? "" : ":11434")}${root}/v1`;
}

/** Two servers may give one name to different models. Ollama's is left out so that a recording replays anywhere. */
export function addressInCacheKey({ provider, address }: Endpoint): string {
  return provider === "ollama" || address === HOSTED_ADDRESSES.get(provider) ? "" : address;
}

export function problemWithEndpoint(endpoint: Endpoint): Problem | undefined {
  const { provider, address, addressVariable, key, keyVariable } = endpoint;
  if (address === "") {
    return {
      message: `${addressVariable} is not set, so "${provider}:" models cannot be called.`,
      help: `Set it to an OpenAI-compatible address, or use anthropic:, openai: or ollama:. ${FORK_HELP}`,
    };
  }
  if (!/^https?:\/\//i.test(address) || !URL.canParse(address)) {
    return {
      message: `${addressVariable} is not a web address.`,
      help: "Write it in full, as in http://127.0.0.1:8000/v1.",
    };
  }
  if (!key && HOSTED_ADDRESSES.has(provider)) {
    return {
      message: `${keyVariable} is not set, so "${provider}:" models cannot be called.`,
      help: `Set it in the environment; in a workflow, from a secret. ${FORK_HELP}`,
    };
  }
  if (key && !/^[ -~]+$/.test(key)) {
    return {
      message: `${keyVariable} holds a line break or a character that no key has.`,
      help: "Copy the key again.",
    };
  }
  return undefined;
}
