import { existsSync, statSync } from "node:fs";
import { mkdir, readFile, realpath, rename, writeFile } from "node:fs/promises";
import { dirname } from "node:path";
import { appendCases } from "../dataset/append.ts";
import { decodeText } from "../formats/text.ts";
import { refuseOversized } from "../git/refusals.ts";
import type { JsonObject } from "../json.ts";
import { EvaluationError } from "../problem.ts";

/** A file that the user named on the command line, wherever it lies. */
export async function readNamedFile(path: string): Promise<string> {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats || stats.isDirectory())
    throw new EvaluationError({ file: path, message: "There is no such file." });
  refuseOversized(path, stats.size);
  return decodeText(await readFile(path), path);
}

/** Swaps the file in whole, so that an interruption loses none of the cases it held. */
export async function appendToDataset(path: string, rows: JsonObject[]): Promise<void> {
  const exists = existsSync(path);
  const bytes = exists ? await readFile(path) : undefined;
  if (bytes) decodeText(bytes, path);
  const text = appendCases(bytes?.toString(), path, rows);
  await mkdir(dirname(path), { recursive: true });
  const target = exists ? await realpath(path) : path;
  await writeFile(`${target}.${process.pid}.tmp`, text);
  await rename(`${target}.${process.pid}.tmp`, target);
}
