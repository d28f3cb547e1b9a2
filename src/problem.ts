import { closest, distance } from "fastest-levenshtein";

/** Something a person has to act on: the cause, where it is, and the way out. */
export interface Problem {
  message: string;
  help?: string;
  /** Relative to the repository root. */
  file?: string;
  line?: number;
}

/** An expected reason why we could not evaluate. Shown without a stack trace; exit code 2. */
export class EvaluationError extends Error {
  readonly problems: Problem[];

  constructor(problems: Problem | Problem[]) {
    const all = [problems].flat();
    super(all[0]?.message);
    this.problems = all;
  }
}

/** The problems of an expected error. Anything else is a bug and is thrown on. */
export function problemsOf(error: unknown): Problem[] {
  if (error instanceof EvaluationError) return error.problems;
  throw error;
}

/** Runs `step` on every item, so that all problems are reported at once rather than one per run. */
export async function mapOrReportAll<T, R>(
  items: Iterable<T>,
  step: (item: T) => R | Promise<R>,
): Promise<R[]> {
  const results: R[] = [];
  const problems = new Map<string, Problem>();
  for (const item of items) {
    try {
      results.push(await step(item));
    } catch (error) {
      for (const problem of problemsOf(error)) problems.set(describeProblem(problem), problem);
      if (problems.size >= MOST_PROBLEMS) break;
    }
  }
  if (problems.size > 0) throw new EvaluationError([...problems.values()]);
  return results;
}

const MOST_PROBLEMS = 50;

export function describeProblem({ file, line, message, help }: Problem): string {
  const place = file ? `${file}${line ? `:${line}` : ""}: ` : "";
  return `${place}${message}${help ? ` ${help}` : ""}`;
}

/** Help text for a mistyped name. */
export function suggestName(typed: string, known: readonly string[]): string {
  if (known.length === 0) return "";
  const nearest = closest(typed, known);
  const isClose = distance(typed, nearest) <= Math.max(2, typed.length / 2);
  return isClose ? `Did you mean "${nearest}"?` : `Use one of: ${known.slice(0, 30).join(", ")}.`;
}
