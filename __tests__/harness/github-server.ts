import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";
import { onTestFinished } from "vitest";

export const JOB_TOKEN = "ghs_test0123456789abcdef";
export const BOT = { login: "github-actions[bot]", type: "Bot" };

export interface PostedComment {
  id: number;
  body: string;
  user: { login: string; type: string };
}

export interface PostedStatus {
  sha: string;
  context: string;
  state: string;
  description: string;
  target_url: string;
}

/** A loopback server that stops when the test ends. Gives its address. */
export async function serve(handle: (request: IncomingMessage, response: ServerResponse) => unknown) {
  const server = createServer(handle);
  await new Promise<void>((resolve) => server.listen(0, "127.0.0.1", resolve));
  onTestFinished(() => {
    server.closeAllConnections();
    server.close();
  });
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
}

type Reply = [status: number, body?: unknown, headers?: Record<string, string>];

/** GitHub's comments and statuses, with its pagination and size limits. */
export class GitHubServer {
  url = "";
  readonly comments: PostedComment[] = [];
  /** Oldest first. */
  readonly statuses: PostedStatus[] = [];
  /** Whose token it is. A "User" has a personal access token. */
  author = BOT;
  isReadOnly = false;
  /** This many new comments are stored, and then answered with a 502. */
  repliesToLose = 0;

  static async start(): Promise<GitHubServer> {
    const github = new GitHubServer();
    github.url = await serve(async (request, response) => {
      const sent = request.method === "GET" ? {} : await json(request);
      const [status, body = { message: `status ${status}` }, headers] = github.reply(request, sent as never);
      response
        .writeHead(status, { "content-type": "application/json", ...headers })
        .end(JSON.stringify(body));
    });
    return github;
  }

  /** Context → its latest state. */
  statesOf(commit: string): Record<string, string> {
    const own = this.statuses.filter(({ sha }) => sha === commit);
    return Object.fromEntries(own.map(({ context, state }) => [context, state]));
  }

  addComment(body: string, user = this.author): PostedComment {
    const comment = { id: this.comments.length + 1, body, user };
    this.comments.push(comment);
    return comment;
  }

  private reply({ method, url: path, headers }: IncomingMessage, sent: PostedStatus & PostedComment): Reply {
    const url = new URL(path ?? "", this.url);
    const id = url.pathname.match(/\/(\d+|[0-9a-f]{40})(?=\/|$)/)?.[1] ?? "";
    const route = `${method} ${url.pathname.replace("/repos/acme/app", "").replace(id, id && "ID")}`;
    if (headers.authorization !== `token ${JOB_TOKEN}`) return [401];
    const renamed = url.href.replace("/repos/acme/old-name/", "/repos/acme/app/");
    if (renamed !== url.href) return [307, undefined, { location: renamed }];
    if (route === "GET /user") return this.author.type === "User" ? [200, this.author] : [403];
    if (route === "POST /graphql") return [200, { data: { viewer: this.author } }];
    if (route === "GET /issues/ID/comments") return this.pageOfComments(url);
    if (route === "GET /commits/ID/status") {
      return [200, { statuses: this.statuses.filter(({ sha }) => sha === id).reverse() }];
    }
    if (this.isReadOnly) return [403, { message: "Resource not accessible by integration" }];
    if (sent.body?.length > 65_536 || sent.description?.length > 140) return [422];
    if (route === "POST /statuses/ID") return [201, this.statuses.push({ ...sent, sha: id })];
    if (route === "POST /issues/ID/comments") {
      const comment = this.addComment(sent.body);
      return this.repliesToLose-- > 0 ? [502] : [201, comment];
    }
    const edited = route === "PATCH /issues/comments/ID" && this.comments[Number(id) - 1];
    return edited ? [200, Object.assign(edited, { body: sent.body })] : [404];
  }

  private pageOfComments(url: URL): Reply {
    const size = Math.min(100, Number(url.searchParams.get("per_page") ?? 30));
    const page = Number(url.searchParams.get("page") ?? 1);
    url.searchParams.set("page", String(page + 1));
    const link = page * size < this.comments.length ? { link: `<${url}>; rel="next"` } : undefined;
    return [200, this.comments.slice((page - 1) * size, page * size), link];
  }
}
