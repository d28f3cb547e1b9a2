import { describeProblem, type Problem } from "../problem.ts";
import { plainText } from "../report/escape.ts";
import { redactorFor } from "../secrets.ts";

const ERASE_LINE = "\r\x1b[K";

export const useColor = Boolean(process.stdout.isTTY) && !process.env.NO_COLOR;

/** Prints text that may hold a user's or a model's words. */
export function say(text: string): void {
  endProgress();
  process.stdout.write(`${safe(text)}\n`);
}

export function sayProblems(problems: Problem[]): void {
  endProgress();
  for (const problem of problems) process.stderr.write(`${safe(`Error: ${describeProblem(problem)}`)}\n`);
}

/** One line that rewrites itself in a terminal; in a log, a line every ten seconds. */
export function progressLine(): (done: number, total: number) => void {
  const { isTTY } = process.stderr;
  let shownAt = isTTY ? 0 : Date.now();
  return (done, total) => {
    if (Date.now() - shownAt < (isTTY ? 100 : 10_000)) return;
    shownAt = Date.now();
    const text = `Asked ${done} of ${total}`;
    process.stderr.write(isTTY ? `${ERASE_LINE}${text}` : `${text}\n`);
  };
}

export function endProgress(): void {
  if (process.stderr.isTTY) process.stderr.write(ERASE_LINE);
}

function safe(text: string): string {
  return plainText(redactorFor(process.env)(text));
}
