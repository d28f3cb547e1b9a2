import { readAnswerJson } from "../checks/answer-json.ts";
import type { CheckSpec } from "../config/types.ts";
import type { NewCase } from "../dataset/to-row.ts";
import { isObject } from "../json.ts";
import { EvaluationError } from "../problem.ts";
import type { LoggedRun } from "./runs.ts";

/** What a person said about a run. Nothing else becomes an answer key. */
export interface Judgement {
  expected?: string;
  relevant?: string[];
  /** Whether it was right to stop when it did. */
  shouldStop?: boolean;
}

export function isEmpty({ expected, relevant, shouldStop }: Judgement): boolean {
  return expected === undefined && relevant === undefined && shouldStop === undefined;
}

export function goldenCase(
  { id, vars, iterations }: LoggedRun,
  { expected, relevant, shouldStop }: Judgement,
): NewCase {
  if (shouldStop !== undefined && iterations === undefined) {
    throw new EvaluationError({
      message: `Run "${id}" has no trail, so there is no telling when it stopped.`,
    });
  }
  const bound = shouldStop ? { max_iterations: iterations } : { min_iterations: (iterations ?? 0) + 1 };
  const checks: CheckSpec[] = shouldStop === undefined ? [] : [{ type: "trail", ...bound }];
  const json = expected === undefined ? undefined : readAnswerJson(expected);
  const expects = { ...(isObject(json) ? { fields: json } : { expected }), relevant };
  return { id, vars, expects, checks, tags: [] };
}
