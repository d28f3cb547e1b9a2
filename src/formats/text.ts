import type { Files } from "../git/revision.ts";
import { EvaluationError } from "../problem.ts";

const utf8 = new TextDecoder("utf-8", { fatal: true });

/** Drops a byte order mark. */
export function decodeText(bytes: Uint8Array, file: string): string {
  try {
    return utf8.decode(bytes);
  } catch {
    throw new EvaluationError({
      file,
      message: "This file is not UTF-8 text.",
      help: 'Save it as UTF-8 (in Excel, as "CSV UTF-8").',
    });
  }
}

export function withUnixLineEnds(text: string): string {
  return text.replace(/\r\n?/g, "\n");
}

export async function readText(files: Files, path: string): Promise<string> {
  return withUnixLineEnds(decodeText(await files.read(path), path));
}
