import type { Json } from "../json.ts";
import type { CallerOptions } from "../models/types.ts";
import { EvaluationError } from "../problem.ts";
import { indexLine, isIntact, type Line, valueIn, writeLine } from "./line.ts";
import { type Contents, Segments } from "./segments.ts";

const DAY_MS = 86_400_000;

type StoreOptions = Pick<CallerOptions, "cacheDir" | "cacheDays" | "afresh" | "offline" | "onWarning">;

/** Values by digest. A folder that cannot be read or written costs a warning, never the run. */
export class Store {
  readonly #options: StoreOptions;
  readonly #oldest: number;
  readonly #earlier: Contents | undefined;
  /** What this run made or adopted. */
  readonly #current = new Map<string, Line>();
  readonly #used = new Set<string>();
  #segments: Segments | undefined;

  constructor(options: StoreOptions) {
    this.#options = options;
    this.#oldest = options.offline ? 0 : Date.now() - options.cacheDays * DAY_MS;
    if (options.cacheDir !== null) this.#segments = new Segments(options.cacheDir);
    this.#earlier = this.#onDisk((segments) => segments.read(this.#oldest));
    if (options.offline) this.#segments = undefined;
  }

  get(key: string): Json | undefined {
    const { afresh, offline } = this.#options;
    return afresh && !offline && !this.#current.has(key) ? undefined : this.getEvenIfAfresh(key);
  }

  getEvenIfAfresh(key: string): Json | undefined {
    const line = this.#lineOf(key);
    return line && valueIn(line);
  }

  /** On disk when this returns, so that a killed run has lost nothing. */
  put(entries: [key: string, value: unknown][]): void {
    const now = Date.now();
    this.#add(entries.map(([key, value]) => writeLine(key, now, value)));
  }

  /** Says whether this is the key's first use in the run. */
  markUsed(key: string): boolean {
    return this.#used.size < this.#used.add(key).size;
  }

  handOver(): Json[] {
    return [...this.#used].flatMap((key) => this.#lineOf(key)?.text ?? []);
  }

  adopt(entries: Json[]): void {
    const lines = entries.map((entry) => {
      const line = typeof entry === "string" ? indexLine(entry) : undefined;
      if (line && isIntact(line)) return line;
      throw new EvaluationError({
        message: "An answer that another job handed over is damaged.",
        help: "Run that job again, with the same version of prompt-evals.",
      });
    });
    this.#add(lines);
  }

  close(): void {
    this.#onDisk((segments) => {
      if (!this.#earlier || !segments.isUntidy(this.#earlier)) return;
      segments.compact(this.#oldest, (key) => this.#used.has(key));
    });
    this.#segments = undefined;
  }

  #lineOf(key: string): Line | undefined {
    const earlier = this.#earlier?.lines.get(key);
    return this.#current.get(key) ?? (earlier && isIntact(earlier) ? earlier : undefined);
  }

  #add(lines: Line[]): void {
    for (const line of lines) this.#current.set(line.key, line);
    if (lines.length > 0) this.#onDisk((segments) => segments.append(lines));
  }

  #onDisk<T>(step: (segments: Segments) => T): T | undefined {
    try {
      return this.#segments && step(this.#segments);
    } catch (error) {
      this.#segments = undefined;
      this.#options.onWarning({
        message: `The cache cannot be used, so this run's answers are not kept: ${(error as Error).message}.`,
        help: "Choose another folder with --cache-dir.",
      });
      return undefined;
    }
  }
}
