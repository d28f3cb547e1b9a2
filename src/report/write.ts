import { mkdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { EvaluationError } from "../problem.ts";
import { renderComment } from "./comment.ts";
import { junitPieces } from "./junit.ts";
import type { Report } from "./types.ts";

const CHUNK_CHARS = 1 << 18;

/** Writes report.json, comment.md, junit.xml and report.html, none of them held in memory whole. */
export async function writeReport(report: Report, folder: string): Promise<void> {
  const { pagePieces } = await import("./page/html.ts");
  const files = {
    "report.json": jsonPieces(report),
    "comment.md": [renderComment(report)],
    "junit.xml": junitPieces(report),
    "report.html": pagePieces(report),
  };
  try {
    await mkdir(folder, { recursive: true });
    await Promise.all(
      Object.entries(files).map(([name, pieces]) => writeFile(join(folder, name), chunks(pieces))),
    );
  } catch (error) {
    if (!(error instanceof Error && "syscall" in error)) throw error;
    throw new EvaluationError({
      message: `The report could not be written: ${error.message}.`,
      help: "Give --out a folder that can be written to.",
    });
  }
}

/** A line for each case. */
function* jsonPieces({ suites, ...run }: Report): Generator<string> {
  const opened = (value: object, key: string) =>
    `${JSON.stringify(value, null, 1).slice(0, -2)},\n "${key}": [`;
  yield opened(run, "suites");
  for (const [index, { cases, ...suite }] of suites.entries()) {
    yield `${index > 0 ? "," : ""}\n${opened(suite, "cases")}`;
    for (const [place, item] of cases.entries()) yield `${place > 0 ? "," : ""}\n  ${JSON.stringify(item)}`;
    yield "\n ]\n}";
  }
  yield "\n ]\n}\n";
}

function* chunks(pieces: Iterable<string>): Generator<string> {
  let chunk = "";
  for (const piece of pieces) {
    chunk += piece;
    if (chunk.length < CHUNK_CHARS) continue;
    yield chunk;
    chunk = "";
  }
  yield chunk;
}
