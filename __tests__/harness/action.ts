import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Report } from "../../src/report/types.ts";
import { GitHubServer, JOB_TOKEN } from "./github-server.ts";
import { labellingProject } from "./labelling.ts";
import { type Env, type Finished, scratchFolder, startBundle } from "./process.ts";
import type { TestRepository } from "./repository.ts";
import { serveCache } from "./runner-services.ts";

export interface WorkflowEvent {
  name: string;
  payload: object;
  /** What actions/checkout fetches. */
  commit: string;
}

export interface Step {
  inputs?: Record<string, string>;
  env?: Env;
  /** A fresh depth-1 checkout of the event's commit by default. */
  workspace?: string;
}

export interface Annotation {
  level: string;
  message: string;
  file?: string;
  line?: number;
}

export interface StepResult extends Finished {
  outputs: Record<string, string>;
  summary: string;
  annotations: Annotation[];
  /** The log without the lines that tell the runner what to mask. */
  log: string;
  readonly report: Report;
}

export function gitAt(folder: string, ...args: string[]): string {
  return execFileSync("git", args, { cwd: folder, encoding: "utf8", stdio: "pipe" }).trim();
}

/** As actions/checkout does it: one commit, no history, no branch. */
export function shallowCheckout(origin: string, commit: string, folder = scratchFolder()): string {
  gitAt(folder, "init", "-q");
  gitAt(folder, "remote", "add", "origin", origin);
  gitAt(folder, "fetch", "-q", "--depth=1", "origin", commit);
  gitAt(folder, "checkout", "-q", commit);
  return folder;
}

/** Plays GitHub and its runner for dist/index.js. `origin` is the repository as GitHub holds it. */
export class Runner {
  private runs = 100;

  constructor(
    readonly origin: TestRepository,
    readonly github: GitHubServer,
    private readonly env: Env,
  ) {}

  /** The branch `pr` against main, with GitHub's test merge commit. */
  pullRequest({ baseCommit = "main" } = {}): WorkflowEvent & { head: string } {
    const git = (...args: string[]) => this.origin.git(...args);
    const head = git("rev-parse", "pr");
    const tree = git("merge-tree", "--write-tree", "main", "pr");
    const commit = git("commit-tree", tree, "-p", "main", "-p", "pr", "-m", "Merge");
    git("update-ref", "refs/pull/1/merge", commit);
    const pull_request = {
      number: 1,
      head: { sha: head, ref: "pr" },
      base: { sha: git("rev-parse", baseCommit), ref: "main" },
    };
    return { name: "pull_request", payload: { pull_request }, commit, head };
  }

  checkOut(commit: string, folder?: string): string {
    return shallowCheckout(this.origin.root, commit, folder);
  }

  start(event: WorkflowEvent, { inputs, env, workspace = this.checkOut(event.commit) }: Step = {}) {
    const temp = scratchFolder();
    const file = (name: string, content = "") => {
      writeFileSync(join(temp, name), content);
      return join(temp, name);
    };
    const given = Object.entries({ "github-token": JOB_TOKEN, upload: "false", ...inputs });
    const files = { GITHUB_OUTPUT: file("outputs"), GITHUB_STEP_SUMMARY: file("summary") };
    const { child, finished } = startBundle("index.js", [], {
      cwd: workspace,
      env: {
        ...this.env,
        ...files,
        ...Object.fromEntries(given.map(([name, value]) => [`INPUT_${name.toUpperCase()}`, value])),
        HOME: temp,
        RUNNER_TEMP: temp,
        GITHUB_API_URL: this.github.url,
        GITHUB_SERVER_URL: this.github.url,
        GITHUB_EVENT_NAME: event.name,
        GITHUB_EVENT_PATH: file("event.json", JSON.stringify(event.payload)),
        GITHUB_REPOSITORY: "acme/app",
        GITHUB_RUN_ID: String(++this.runs),
        GITHUB_SHA: event.commit,
        GITHUB_WORKSPACE: workspace,
        ...env,
      },
    });
    return { child, finished: finished.then((ended) => resultOf(ended, files)) };
  }

  run(event: WorkflowEvent = this.pullRequest(), step: Step = {}): Promise<StepResult> {
    return this.start(event, step).finished;
  }
}

/** `labellingProject`, with GitHub, a cache service and a runner. */
export async function actionProject(...project: Parameters<typeof labellingProject>) {
  const { model, repo } = await labellingProject(...project);
  const [github, cache] = [await GitHubServer.start(), await serveCache()];
  return { model, repo, github, cache, runner: new Runner(repo, github, { ...model.env, ...cache.env }) };
}

function resultOf(
  ended: Finished,
  files: { GITHUB_OUTPUT: string; GITHUB_STEP_SUMMARY: string },
): StepResult {
  const set = readFileSync(files.GITHUB_OUTPUT, "utf8").matchAll(/^(.+)<<(.+)\n(.*)\n\2$/gm);
  const outputs = Object.fromEntries([...set].map(([, name, , value]) => [name, value]));
  const commands = [...ended.stdout.matchAll(/^::(error|warning) ?(.*?)::(.*)$/gm)];
  return {
    ...ended,
    outputs,
    summary: readFileSync(files.GITHUB_STEP_SUMMARY, "utf8"),
    annotations: commands.map(([, level = "", properties = "", message = ""]) => ({
      level,
      message,
      file: properties.match(/file=([^,]+)/)?.[1],
      line: Number(properties.match(/line=(\d+)/)?.[1]) || undefined,
    })),
    log: ended.output.replace(/^::add-mask::.*\n/gm, ""),
    get report() {
      return JSON.parse(readFileSync(outputs["report-path"], "utf8"));
    },
  };
}
