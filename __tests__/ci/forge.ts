import { execFileSync, spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { chownSync, writeFileSync } from "node:fs";
import { type AddressInfo, createServer } from "node:net";
import { userInfo } from "node:os";
import { join } from "node:path";
import { chromium } from "playwright-core";
import { onTestFinished, vi } from "vitest";
import { scratchFolder } from "../harness/process.ts";
import type { TestRepository } from "../harness/repository.ts";

export const REPOSITORY = "acme/app";
const NOBODY = 65534;

interface PullRequest {
  number: number;
  head: { sha: string };
  base: { repo: object };
}

/** A real Gitea on a free loopback port, with one private repository. It stops when the test ends. */
export class Forge {
  private constructor(
    readonly url: string,
    readonly token: string,
  ) {}

  static async start(): Promise<Forge> {
    const { url, token } = await startGitea();
    const forge = new Forge(url, token);
    await forge.request("POST", "/user/repos", { name: "app", private: true, default_branch: "main" });
    return forge;
  }

  /** Calls the API. A path that does not start with /user is one of the repository's. */
  async request<T>(method: string, path: string, body?: object): Promise<{ status: number; body: T }> {
    const prefix = path.startsWith("/user") ? "" : `/repos/${REPOSITORY}`;
    const response = await fetch(`${this.url}/api/v1${prefix}${path}`, {
      method,
      headers: { authorization: `token ${this.token}`, "content-type": "application/json" },
      body: JSON.stringify(body),
    });
    return { status: response.status, body: JSON.parse((await response.text()) || "null") };
  }

  /** Runs git with the token, which is stored nowhere. */
  git(folder: string, ...args: string[]): void {
    const header = `http.extraheader=AUTHORIZATION: basic ${btoa(`x-access-token:${this.token}`)}`;
    execFileSync("git", ["-c", header, ...args], { cwd: folder, stdio: "pipe" });
  }

  push(repo: TestRepository, ...branches: string[]): void {
    this.git(repo.root, "push", `${this.url}/${REPOSITORY}`, ...branches);
  }

  /** One commit of a branch, with no credentials left behind. */
  checkOut(branch: string): string {
    const folder = scratchFolder();
    this.git(folder, "clone", "--depth=1", "--branch", branch, `${this.url}/${REPOSITORY}`, ".");
    return folder;
  }

  /** Pushes `pr` and main, opens pull request 1 unless it is open, and gives its event's payload. */
  async pullRequest(repo: TestRepository) {
    this.push(repo, "main", "pr");
    // Gitea learns of a push a moment after it ends.
    const pull_request = await eventually(async () => {
      await this.request("POST", "/pulls", { title: "Reword the prompt", head: "pr", base: "main" });
      const { body } = await this.request<Partial<PullRequest>>("GET", "/pulls/1");
      return body.head?.sha === repo.git("rev-parse", "pr") && body;
    });
    return { action: "opened", number: 1, pull_request, repository: pull_request.base?.repo };
  }

  async requireStatus(context: string): Promise<void> {
    const rule = { rule_name: "main", enable_status_check: true, status_check_contexts: [context] };
    await this.request("POST", "/branch_protections", rule);
  }

  async comments() {
    return (await this.request<{ id: number; body: string }[]>("GET", "/issues/1/comments")).body;
  }

  /** Tries to merge pull request 1, once Gitea has finished looking for conflicts. */
  merge() {
    return eventually(async () => {
      const reply = await this.request<{ message: string } | null>("POST", "/pulls/1/merge", { Do: "merge" });
      return !reply.body?.message.includes("try again later") && reply;
    });
  }

  /** Saves a picture of the top of a comment. Makes the repository public, so that the browser need not sign in. */
  async screenshot(commentId: number, path: string): Promise<void> {
    await this.request("PATCH", "", { private: false });
    const executablePath = execFileSync("which", ["chromium"], { encoding: "utf8" }).trim();
    const browser = await chromium.launch({ executablePath });
    onTestFinished(() => browser.close());
    const page = await browser.newPage({ viewport: { width: 1280, height: 3000 } });
    await page.goto(`${this.url}/${REPOSITORY}/pulls/1`);
    const box = await page.locator(`#issuecomment-${commentId} .comment-container`).boundingBox();
    // Down to the first case: enough for the README's first screen.
    if (box) await page.screenshot({ path, clip: { ...box, height: Math.min(box.height, 780) } });
  }
}

function eventually<T>(attempt: () => Promise<T>) {
  return vi.waitUntil(attempt, { timeout: 60_000, interval: 200 });
}

async function startGitea() {
  const folder = scratchFolder();
  const port = await freePort();
  const url = `http://127.0.0.1:${port}`;
  // Gitea refuses to run as root.
  const isRoot = userInfo().uid === 0;
  const name = isRoot ? "nobody" : userInfo().username;
  const config = join(folder, "app.ini");
  writeFileSync(config, settings(name, port, folder));
  if (isRoot) for (const path of [folder, config]) chownSync(path, NOBODY, NOBODY);
  const options = {
    cwd: folder,
    env: { PATH: process.env.PATH, HOME: folder, USER: name },
    ...(isRoot && { uid: NOBODY, gid: NOBODY }),
  };
  const args = (command: string) => ["-w", folder, "-c", config, ...command.split(" ")];
  const gitea = (command: string) => execFileSync("gitea", args(command), { ...options, encoding: "utf8" });

  gitea("migrate");
  const account = `--username acme --password ${randomUUID()} --email acme@example.invalid`;
  gitea(`admin user create ${account} --must-change-password=false`);
  const token = gitea("admin user generate-access-token -u acme --scopes all --raw").trim().slice(-40);
  const server = spawn("gitea", args("web"), { ...options, stdio: "ignore" });
  const closed = once(server, "close");
  onTestFinished(async () => {
    server.kill("SIGKILL");
    await closed;
  });
  await eventually(() => fetch(`${url}/api/healthz`).catch(() => undefined));
  return { url, token };
}

function settings(user: string, port: number, folder: string): string {
  return `RUN_USER = ${user}
[server]
HTTP_ADDR = 127.0.0.1
HTTP_PORT = ${port}
ROOT_URL = http://127.0.0.1:${port}/
OFFLINE_MODE = true
DISABLE_SSH = true
[database]
DB_TYPE = sqlite3
PATH = ${folder}/gitea.db
[security]
INSTALL_LOCK = true
[cron.update_checker]
ENABLED = false
[actions]
ENABLED = false
`;
}

async function freePort(): Promise<number> {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address() as AddressInfo;
  await once(server.close(), "close");
  return port;
}
