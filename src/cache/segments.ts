import { randomBytes } from "node:crypto";
import {
  appendFileSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
} from "node:fs";
import { join } from "node:path";
import { indexLine, isIntact, type Line } from "./line.ts";

/** Files with any other name, those of another version included, are never read or deleted. */
const SEGMENT_NAME = /^answers-v1-\d+-[0-9a-f]{8}\.jsonl$/;
const MOST_SEGMENTS = 16;
const MOST_CHARS = 200_000_000;
const LINES_PER_WRITE = 1000;

export interface Contents {
  /** The newest line of each key. */
  lines: Map<string, Line>;
  segments: number;
  chars: number;
}

/** A folder of append-only files, one for each run. Nothing is locked, and no two runs write to one file. */
export class Segments {
  readonly #folder: string;
  #own: string | undefined;
  #written = 0;

  constructor(folder: string) {
    this.#folder = folder;
  }

  read(oldest: number): Contents {
    const paths = this.#list();
    const contents = readSegments(paths, oldest);
    // If another run compacted the folder meanwhile, the lines are now in other files.
    return paths.every((path) => existsSync(path)) ? contents : readSegments(this.#list(), oldest);
  }

  /** Opens the file each time, since another run's compaction may have taken it. */
  append(lines: Line[]): void {
    if (!this.#own) {
      mkdirSync(this.#folder, { recursive: true, mode: 0o700 });
      this.#own = this.#newPath();
    }
    this.#written += appendLines(this.#own, lines);
  }

  /** Whether the folder has grown past its bounds, or is mostly expired and superseded lines. */
  isUntidy({ lines, segments, chars }: Contents): boolean {
    let live = 0;
    for (const line of lines.values()) live += line.text.length + 1;
    return segments >= MOST_SEGMENTS || chars + this.#written > MOST_CHARS || live < chars / 2;
  }

  /** Rewrites the folder as one segment. Lines are deleted only once their copy is written. */
  compact(oldest: number, isWanted: (key: string) => boolean): void {
    const claimed = this.#list().flatMap((path) => {
      const claim = this.#newPath();
      return unlessGone(() => renameSync(path, claim), null) === null ? [] : [claim];
    });
    const lines = [...readSegments(claimed, oldest).lines.values()].filter(isIntact);
    lines.sort((a, b) => Number(isWanted(b.key)) - Number(isWanted(a.key)) || b.at - a.at);
    let room = MOST_CHARS * 0.8;
    const kept = lines.filter((line) => {
      room -= line.text.length + 1;
      return room >= 0;
    });
    appendLines(this.#newPath(), kept);
    for (const path of claimed) rmSync(path, { force: true });
  }

  #list(): string[] {
    return unlessGone(() => readdirSync(this.#folder, { withFileTypes: true }), [])
      .filter((entry) => entry.isFile() && SEGMENT_NAME.test(entry.name))
      .map((entry) => join(this.#folder, entry.name))
      .sort();
  }

  #newPath(): string {
    return join(this.#folder, `answers-v1-${Date.now()}-${randomBytes(4).toString("hex")}.jsonl`);
  }
}

function readSegments(paths: string[], oldest: number): Contents {
  const lines = new Map<string, Line>();
  let chars = 0;
  for (const path of paths) {
    const content = unlessGone(() => readFileSync(path, "utf8"), "");
    chars += content.length;
    for (const text of content.split("\n")) {
      // Git on Windows gives a committed recording CRLF.
      const line = indexLine(text.trimEnd());
      if (line && line.at >= oldest && supersedes(line, lines.get(line.key))) lines.set(line.key, line);
    }
  }
  return { lines, segments: paths.length, chars };
}

function supersedes(line: Line, known: Line | undefined): boolean {
  return !known || (line.at >= known.at ? isIntact(line) : !isIntact(known));
}

function appendLines(path: string, lines: Line[]): number {
  let chars = 0;
  for (let start = 0; start < lines.length; start += LINES_PER_WRITE) {
    const chunk = lines.slice(start, start + LINES_PER_WRITE).map((line) => `${line.text}\n`);
    const text = chunk.join("");
    appendFileSync(path, text);
    chars += text.length;
  }
  return chars;
}

/** Another run may compact the folder at any moment. */
function unlessGone<T, Fallback>(step: () => T, fallback: Fallback): T | Fallback {
  try {
    return step();
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === "ENOENT") return fallback;
    throw error;
  }
}
