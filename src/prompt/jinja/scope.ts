import type { JsonObject } from "../../json.ts";
import { EvaluationError } from "../../problem.ts";
import { refuse } from "../errors.ts";
import { ownValue } from "../placeholders.ts";
import { isDict } from "../python/values.ts";
import { Markup, type Result, Stream, Undefined } from "./results.ts";

/** A step is a tag, a turn of a loop, an operand, or 50 characters or items in one. */
const MOST_STEPS = 1_000_000;
const ITEMS_IN_A_STEP = 50;
/** Jinja2 defines these itself, so they are not undefined where a case lacks them. */
const GLOBALS = ["range", "dict", "lipsum", "cycler", "joiner", "namespace"];

/** The variables at one point of one rendering. */
export class Scope {
  /** Of the innermost loop. */
  turn?: { index: number; length: number };
  private readonly locals = new Map<string, Result>();

  constructor(
    private readonly run: { vars: JsonObject; steps: number },
    private readonly outer?: Scope,
  ) {
    this.turn = outer?.turn;
  }

  inner(): Scope {
    return new Scope(this.run, this);
  }

  set(name: string, value: Result): void {
    this.locals.set(name, value);
  }

  get(name: string): Result {
    const local = this.locals.get(name);
    if (local !== undefined) return local;
    if (this.outer) return this.outer.get(name);
    const value = ownValue(this.run.vars, name);
    if (value !== undefined) return value;
    return GLOBALS.includes(name) ? refuse(`Jinja2's own "${name}"`) : new Undefined(name, this.run.vars);
  }

  /** Counts a step, and the work of going through `result`. */
  spend<T extends Result | undefined>(result: T): T {
    this.count(1 + sizeOf(result) / ITEMS_IN_A_STEP);
    return result;
  }

  count(steps: number): void {
    this.run.steps += steps;
    if (this.run.steps <= MOST_STEPS) return;
    throw new EvaluationError({
      message: `The template takes more than ${MOST_STEPS} steps for one case.`,
      help: "Check its loops.",
    });
  }
}

function sizeOf(result: Result | undefined): number {
  if (typeof result === "string" || Array.isArray(result)) return result.length;
  if (result instanceof Markup) return result.text.length;
  if (result instanceof Stream) return result.size;
  return isDict(result) ? Object.keys(result).length : 0;
}

/** What compiling knows of the variables in one block. */
export class Names {
  /** Those that an inner block has read from outside. */
  private readonly readInside = new Set<string>();

  constructor(
    /** Of the whole template: the names that it takes from the case or the suite. */
    readonly free = new Set<string>(),
    readonly isInLoop = false,
    private readonly outer?: Names,
    private readonly bound = new Set<string>(),
  ) {}

  inner(isLoop = false): Names {
    return new Names(this.free, this.isInLoop || isLoop, this);
  }

  read(name: string): void {
    if (this.bound.has(name)) return;
    this.outer?.readInside.add(name);
    if (this.outer) this.outer.read(name);
    else this.free.add(name);
  }

  bind(name: string): void {
    // Jinja2 decides for a whole block that a name is local, so the earlier loop would find it undefined.
    if (this.readInside.has(name))
      refuse(`a "set" of "${name}" after a loop or block that reads it`, "Give it a new name.");
    this.bound.add(name);
  }

  /** Compiles a branch that may not run: after it, what it has set may still come from outside. */
  maybe<T>(compile: () => T): T {
    const before = new Set(this.bound);
    const compiled = compile();
    for (const name of this.bound) if (!before.has(name)) this.bound.delete(name);
    return compiled;
  }
}
