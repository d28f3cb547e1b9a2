import { join } from "node:path";
import type { SuiteConfig } from "../config/types.ts";
import type { Revision } from "../git/revision.ts";
import { CallError } from "../models/types.ts";
import type { Environment } from "../secrets.ts";
import { Pool, type Replied } from "./pool.ts";
import { CLEAN_EXIT, commandEnvironment, type Shell, startShell } from "./shell.ts";
import type { Line } from "./worker.ts";

export interface Runnable {
  command: string;
  suite: SuiteConfig;
  revision: Revision;
}

const SETUP_MINUTES = 30;

/** The team's commands in both revisions. Nothing is checked out, set up or started until an answer is missing. */
export class Programs {
  private readonly env: Environment;
  private readonly checkouts = new Map<Revision, ReturnType<Revision["checkOut"]>>();
  private readonly setups = new Map<string, Promise<void>>();
  private readonly setupShells: Shell[] = [];
  private readonly pools = new Map<string, Pool>();
  private closed = false;

  constructor(env: Environment) {
    this.env = env;
  }

  async ask({ command, suite, revision }: Runnable, line: Line, signal?: AbortSignal): Promise<Replied> {
    this.refuseIfClosed();
    const { root } = await once(this.checkouts, revision, () => revision.checkOut());
    const { setup, model, folder, workers: size, timeout: timeoutSeconds } = suite;
    const place = () => ({ cwd: join(root, folder), env: commandEnvironment(this.env, model) });
    if (setup) await once(this.setups, JSON.stringify([root, setup]), () => this.runSetup(setup, place()));

    this.refuseIfClosed();
    const key = JSON.stringify([root, command, model, size, timeoutSeconds]);
    return once(this.pools, key, () => new Pool({ command, size, timeoutSeconds, ...place() })).ask(
      line,
      signal,
    );
  }

  /** Ends every process and removes the temporary worktrees. */
  async close(): Promise<void> {
    this.closed = true;
    for (const shell of this.setupShells) shell.kill();
    await Promise.allSettled([
      ...this.setups.values(),
      ...[...this.pools.values()].map((pool) => pool.close()),
    ]);
    await Promise.allSettled([...this.checkouts.values()].map(async (checkout) => (await checkout).remove()));
  }

  private async runSetup(setup: string, place: { cwd: string; env: Environment }): Promise<void> {
    this.refuseIfClosed();
    const shell = startShell(setup, place);
    this.setupShells.push(shell);
    shell.endInput();
    const timer = setTimeout(shell.kill, SETUP_MINUTES * 60_000);
    const ended = await shell.ended.finally(() => clearTimeout(timer));
    this.refuseIfClosed();
    if (ended === CLEAN_EXIT) return;
    const help = `The end of its log:\n${shell.logTail()}`;
    throw new CallError("rejected", { message: `The setup \`${setup}\` failed (${ended}).`, help });
  }

  private refuseIfClosed(): void {
    if (this.closed)
      throw new CallError("stopped", { message: "The run was stopped before the command answered." });
  }
}

function once<K, V>(made: Map<K, V>, key: K, make: () => V): V {
  if (!made.has(key)) made.set(key, make());
  return made.get(key) as V;
}
