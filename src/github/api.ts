import { setTimeout as sleep } from "node:timers/promises";
import { context, getOctokit } from "@actions/github";
import { defaults } from "@actions/github/lib/utils";
import { leanFetch } from "../models/transport.ts";

export type Api = ReturnType<typeof getOctokit>;

const REQUEST_TIMEOUT_MS = 15_000;
const RETRY_DELAYS_MS = [300, 1500];

export function connect(token: string): Api {
  const lean = leanFetch(context.apiUrl, process.env);
  // Octokit takes a redirect, as from a renamed repository, for success. Its own slower fetch follows one.
  const send: typeof fetch = async (url, init) => {
    const response = await lean(url, init);
    return response.status >= 300 && response.status < 400 ? defaults.request?.fetch(url, init) : response;
  };
  const api = getOctokit(token, { request: { fetch: send } });
  api.hook.before("request", (options) => {
    options.request.signal = AbortSignal.timeout(REQUEST_TIMEOUT_MS);
  });
  return api;
}

function statusOf(error: unknown): number | undefined {
  return (error as { status?: number }).status;
}

export function isRefusal(error: unknown): boolean {
  return [401, 403, 404].includes(statusOf(error) ?? 0);
}

/** Repeats the whole step, reads included, so that a write whose reply was lost is not made twice. */
export async function withRetries(step: () => Promise<void>): Promise<void> {
  for (const delay of RETRY_DELAYS_MS) {
    try {
      return await step();
    } catch (error) {
      if ((statusOf(error) ?? 500) < 500) throw error;
      await sleep(delay);
    }
  }
  return step();
}
