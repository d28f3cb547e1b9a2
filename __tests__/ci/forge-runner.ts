import { spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { PROJECT, scratchFolder } from "../harness/process.ts";
import { type Forge, REPOSITORY } from "./forge.ts";

export const ACTION = "org/prompt-evals@v1";

/** The whole workflows among a page's YAML blocks. */
export function workflowsIn(page: string): string[] {
  const blocks = readFileSync(join(PROJECT, page), "utf8").match(/(?<=^```yaml\n).*?(?=^```)/gms) ?? [];
  return blocks.filter((block) => /^jobs:/m.test(block));
}

export interface WorkflowRun {
  workflow: string;
  event: string;
  payload: object;
  /** The branch that is checked out. */
  branch: string;
  secrets?: Record<string, string>;
  env?: Record<string, string>;
}

interface LogLine {
  msg: string;
  jobID?: string;
  jobResult?: string;
  command?: string;
  name?: string;
  arg?: string;
}

/** Runs workflows with the real act against a forge. The runs of one Act share its Actions cache. */
export class Act {
  private readonly home = scratchFolder();
  private readonly action = scratchFolder();
  private runs = 0;

  constructor(private readonly forge: Forge) {
    // What a runner downloads: no node_modules.
    for (const path of ["action.yml", "package.json", "dist"]) {
      cpSync(join(PROJECT, path), join(this.action, path), { recursive: true });
    }
  }

  async run(run: WorkflowRun) {
    const act = spawn("act", this.argumentsOf(run), {
      cwd: this.forge.checkOut(run.branch),
      // Jobs inherit this environment, so the developer's own keys stay out of it.
      env: { PATH: process.env.PATH, HOME: this.home, ACT_DISABLE_VERSION_CHECK: "1" },
    });
    const [stdout, stderr, [code]] = await Promise.all([
      text(act.stdout),
      text(act.stderr),
      once(act, "close"),
    ]);
    const lines: LogLine[] = (stdout.match(/^\{.*\}$/gm) ?? []).map((line) => JSON.parse(line));
    const outputs = lines.filter(({ command }) => command === "set-output");
    return {
      code: code as number,
      log: `${lines.map(({ msg }) => msg.trimEnd()).join("\n")}\n${stderr}`,
      /** As "evals: failure", sorted. */
      jobs: lines.flatMap(({ jobID, jobResult }) => (jobResult ? `${jobID}: ${jobResult}` : [])).sort(),
      outputs: Object.fromEntries(outputs.map(({ name, arg }) => [name, arg])) as Record<string, string>,
    };
  }

  private argumentsOf({ workflow, event, payload, secrets, env }: WorkflowRun): string[] {
    const [workflowFile, eventFile] = [join(this.home, "workflow.yml"), join(this.home, "event.json")];
    writeFileSync(workflowFile, workflow);
    writeFileSync(eventFile, JSON.stringify(payload));
    const each = (flag: string, values: object) =>
      Object.entries(values).flatMap(([name, value]) => [flag, `${name}=${value}`]);
    return [
      ...[event, "--json", "--workflows", workflowFile, "--eventpath", eventFile],
      ...["--platform", "ubuntu-latest=-self-hosted", "--container-daemon-socket", "-"],
      ...["--cache-server-addr", "127.0.0.1", "--artifact-server-addr", "127.0.0.1"],
      ...["--local-repository", `${ACTION}=${this.action}`],
      ...each("--secret", { GITHUB_TOKEN: this.forge.token, ...secrets }),
      ...each("--env", {
        GITHUB_SERVER_URL: this.forge.url,
        GITHUB_API_URL: `${this.forge.url}/api/v1`,
        GITHUB_REPOSITORY: REPOSITORY,
        GITHUB_RUN_ID: ++this.runs,
        ...env,
      }),
    ];
  }
}
