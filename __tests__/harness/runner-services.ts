import { buffer } from "node:stream/consumers";
import { serve } from "./github-server.ts";

interface Entry {
  key: string;
  version: string;
  archive?: Buffer;
}

/** The Actions cache (protocol v1): immutable entries, found by version and key prefix, the newest first. */
export async function serveCache() {
  const entries: Entry[] = [];
  const lookups: string[] = [];
  const url: string = await serve(async (request, response) => {
    const { pathname, searchParams } = new URL(request.url ?? "", url);
    const sent = await buffer(request);
    const entry = entries[Number(pathname.match(/\d+$/)?.[0]) - 1];
    if (entry) {
      if (request.method === "PATCH") entry.archive = sent;
      return response.end(request.method === "GET" ? entry.archive : undefined);
    }
    if (request.method === "POST") {
      return response.end(JSON.stringify({ cacheId: entries.push(JSON.parse(String(sent))) }));
    }
    lookups.push(request.url ?? "");
    const usable = entries.filter(({ version }) => version === searchParams.get("version"));
    const prefixes = searchParams.get("keys")?.split(",") ?? [];
    const [found] = prefixes.flatMap((prefix) => usable.findLast(({ key }) => key.startsWith(prefix)) ?? []);
    if (!found) return response.writeHead(204).end();
    const archiveLocation = `${url}/archives/${entries.indexOf(found) + 1}`;
    return response.end(JSON.stringify({ cacheKey: found.key, archiveLocation }));
  });
  return { entries, lookups, env: { ACTIONS_CACHE_URL: `${url}/` } };
}

/** The artifact service and its blob store, behind the real client. Every artifact gets the id 77. */
export async function serveArtifacts() {
  const names: string[] = [];
  const blocks: Buffer[] = [];
  const url: string = await serve(async (request, response) => {
    const sent = await buffer(request);
    if (request.method === "PUT") {
      blocks.push(sent);
      return response.writeHead(201).end();
    }
    if (request.url?.endsWith("/FinalizeArtifact")) names.push(JSON.parse(String(sent)).name);
    return response.end(JSON.stringify({ ok: true, signedUploadUrl: `${url}/a/b/c`, artifactId: "77" }));
  });
  return { names, blocks, env: artifactEnvironment(url) };
}

export function artifactEnvironment(url: string) {
  const claims = Buffer.from(JSON.stringify({ scp: "Actions.Results:run:job" })).toString("base64url");
  return {
    ACTIONS_RESULTS_URL: url,
    ACTIONS_RUNTIME_TOKEN: `e30.${claims}.signature`,
    // The client takes most other names for GitHub Enterprise Server. This one only appears in links.
    GITHUB_SERVER_URL: "http://github.localhost",
  };
}
