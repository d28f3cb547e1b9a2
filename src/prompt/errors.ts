import { LIMITS } from "../limits.ts";
import { EvaluationError, problemsOf, suggestName } from "../problem.ts";
import type { Place } from "./types.ts";

export const USE_COMMAND = "To run your own rendering code, use `command` in place of `prompt`.";

/** For whatever production would render otherwise, or not at all. */
export function refuse(what: string, wayOut?: string): never {
  throw new EvaluationError({
    message: `Cannot render ${what} as production would.`,
    help: wayOut ? `${wayOut} ${USE_COMMAND}` : USE_COMMAND,
  });
}

export function missingVariable(name: string, known: string[]): never {
  throw new EvaluationError({
    message: `The prompt uses the variable "${name}", which is missing.`,
    help: `${suggestName(name, known)} A variable comes from the case or from the suite's \`vars\`.`.trim(),
  });
}

export function withinLimit(text: string): string {
  checkLength(text.length);
  return text;
}

/** For text that would be too costly to build before measuring it. */
export function checkLength(length: number): void {
  if (length <= LIMITS.promptBytes) return;
  throw new EvaluationError({
    message: `The rendered prompt is longer than the limit of ${LIMITS.promptBytes} characters.`,
    help: "Shorten the prompt or its variables.",
  });
}

/** Runs `step`, and gives a place to any of its problems that has none yet. */
export function at<T>({ file, line }: Partial<Place>, step: () => T): T {
  try {
    return step();
  } catch (error) {
    throw new EvaluationError(problemsOf(error).map((problem) => ({ file, line, ...problem })));
  }
}
