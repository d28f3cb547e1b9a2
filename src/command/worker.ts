import { isObject, type JsonObject } from "../json.ts";
import type { Environment } from "../secrets.ts";
import { type Shell, startShell } from "./shell.ts";

export type Line = JsonObject & { id: string };
export type Outcome = { reply: JsonObject } | { malformed: true } | { ended: string };

/** One process of the team's command, given one case at a time. */
export class Worker {
  readonly shell: Shell;
  answered = 0;
  inputEnded = false;
  private endedAs: string | undefined;
  private waiting: { id: string; settle(outcome: Outcome): void } | undefined;

  constructor(command: string, place: { cwd: string; env: Environment }) {
    this.shell = startShell(command, place, (line) => this.claim(line));
    void this.shell.ended.then((ended) => {
      this.endedAs = ended;
      this.waiting?.settle({ ended });
    });
  }

  ask(line: Line): Promise<Outcome> {
    if (this.endedAs !== undefined) return Promise.resolve({ ended: this.endedAs });
    this.shell.send(JSON.stringify(line));
    return new Promise((settle) => {
      this.waiting = { id: line.id, settle };
    });
  }

  endInput(): void {
    this.inputEnded = true;
    this.shell.endInput();
  }

  private claim(line: string): boolean {
    const { waiting } = this;
    const outcome = waiting && line.trimStart().startsWith("{") ? readLine(line, waiting.id) : undefined;
    if (!outcome) return false;
    if ("reply" in outcome) this.answered++;
    this.waiting = undefined;
    waiting?.settle(outcome);
    return "reply" in outcome;
  }
}

const REPLY_KEYS = ["output", "error", "score", "pass"];

/** Undefined for a log line: apps log JSON too, and may log the case that they were given. */
function readLine(line: string, id: string): Outcome | undefined {
  try {
    const reply: unknown = JSON.parse(line);
    if (!isObject(reply)) return undefined;
    const isOurs = String(reply.id) === id;
    const isReply = REPLY_KEYS.some((key) => key in reply);
    if (isOurs && isReply) return { reply };
    const isMisaddressed = "output" in reply && Object.keys(reply).length <= 2;
    const isMisspelt = isOurs && !("vars" in reply) && Object.keys(reply).length <= 2;
    return isMisaddressed || isMisspelt ? { malformed: true } : undefined;
  } catch {
    return /^\s*\{\s*["'](id|output)["']\s*:/.test(line) ? { malformed: true } : undefined;
  }
}
