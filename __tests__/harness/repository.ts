import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import type { Report } from "../../src/report/types.ts";
import { type Env, type Finished, scratchFolder, startBundle } from "./process.ts";

/** Path → content. An object is written as JSON, which is also YAML; null deletes the file. */
export type FileSet = Record<string, string | Buffer | object | null>;

export interface Evaluated extends Finished {
  report: Report;
  comment: string;
  /** The `--out` folder. */
  out: string;
}

/** A real git repository with `files` committed on main, and the branch `pr` checked out. */
export class TestRepository {
  readonly root = scratchFolder();
  /** Holds the default cache, so that runs in one test share answers. */
  readonly home = scratchFolder();
  readonly env: Env;

  constructor(files: FileSet, env: Env = {}) {
    this.env = { HOME: this.home, ...env };
    this.git("init", "-q", "-b", "main");
    this.commit(files);
    this.git("checkout", "-q", "-b", "pr");
  }

  git(...args: string[]): string {
    const identity = ["-c", "user.name=test", "-c", "user.email=test@example.invalid"];
    const env = { PATH: process.env.PATH, HOME: this.home };
    return execFileSync("git", [...identity, ...args], { cwd: this.root, env, encoding: "utf8" }).trim();
  }

  write(files: FileSet): this {
    for (const [path, content] of Object.entries(files)) {
      const target = join(this.root, path);
      mkdirSync(dirname(target), { recursive: true });
      if (content === null) rmSync(target);
      else if (typeof content === "string" || Buffer.isBuffer(content)) writeFileSync(target, content);
      else writeFileSync(target, JSON.stringify(content, null, 1));
    }
    return this;
  }

  read(path: string): string {
    return readFileSync(join(this.root, path), "utf8");
  }

  /** Gives the new commit's id. */
  commit(files: FileSet = {}): string {
    this.write(files).git("add", "-A");
    this.git("commit", "-q", "--allow-empty", "-m", "change");
    return this.git("rev-parse", "HEAD");
  }

  start(args: string[], { env, stdin }: { env?: Env; stdin?: string } = {}) {
    return startBundle("cli.js", args, { cwd: this.root, env: { ...this.env, ...env }, stdin });
  }

  cli(args: string[], options: { env?: Env; stdin?: string } = {}): Promise<Finished> {
    return this.start(args, options).finished;
  }

  /** `prompt-evals run --base main`, with what it wrote. */
  async run(args: string[] = [], env: Env = {}): Promise<Evaluated> {
    const out = scratchFolder();
    const finished = await this.cli(["run", "--base", "main", "--out", out, ...args], { env });
    if (!existsSync(join(out, "report.json"))) throw new Error(`No report was written:\n${finished.output}`);
    const read = (name: string) => readFileSync(join(out, name), "utf8");
    return { ...finished, out, report: JSON.parse(read("report.json")), comment: read("comment.md") };
  }
}
