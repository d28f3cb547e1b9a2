import { LIMITS } from "../limits.ts";
import { EvaluationError } from "../problem.ts";

/** Git's own folder counts as outside: it can hold the job's token. */
export function isOutside(path: string): boolean {
  return /^(\.\.(\/|$)|\/|[a-z]:)|(^|\/)\.git(\/|$)/i.test(path);
}

export function outsideFile(file: string): EvaluationError {
  return new EvaluationError({
    file,
    message: "This path leads out of the repository, so it is not read.",
    help: "Move the file into the repository.",
  });
}

export function missingFile(file: string): EvaluationError {
  return new EvaluationError({
    file,
    message: "There is no such file.",
    help: "Restore it, or correct the path in the config; paths are relative to the config.",
  });
}

export function refuseOversized(file: string, bytes: number): void {
  if (bytes <= LIMITS.fileBytes) return;
  throw new EvaluationError({
    file,
    message: `The file is larger than the limit of ${LIMITS.fileBytes / 2 ** 20} MiB.`,
    help: "Split it into several files.",
  });
}
