import type { CheckSpec, SuiteConfig } from "../config/types.ts";
import type { Expectations } from "../dataset/case.ts";
import type { Json } from "../json.ts";
import type { AgentRun } from "../models/types.ts";
import { EvaluationError } from "../problem.ts";
import type { BoundCheck, GradingContext } from "./types.ts";

/** One type of check. `weight`, `not` and `field` are not its concern. */
export interface CheckKind {
  /** Runs after the free checks, and not at all after a schema failure. */
  paid?: true;
  /** Writes into the check all that grading needs, and throws for any fault that can be seen before a call. */
  bind(spec: CheckSpec, source: Source): BoundCheck | Promise<BoundCheck>;
  grade(check: BoundCheck, subject: Subject, context: GradingContext): Outcome | Promise<Outcome>;
  /** What it wants, in a few words. */
  describe(check: BoundCheck): string;
}

/** What a check may draw on while it is bound to a case. */
export interface Source {
  suite: SuiteConfig;
  /** The names of the case's variables and the suite's. */
  variables(): string[];
  /** The first of these keys that the case has. A key that was taken no longer implies a check. */
  take(...keys: (keyof Expectations)[]): Json | undefined;
  /** The same for `expected_<field>`. */
  takeField(field: string): Json | undefined;
  /** A JSON or YAML file, by its path from the config. */
  readData(path: string): Promise<Json>;
}

/** The answer, or with `field` that part of it. */
export interface Subject {
  text: string;
  /** Undefined where the text holds no JSON. */
  json(): Json | undefined;
  agent?: AgentRun;
}

export interface Outcome {
  score: number;
  pass: boolean;
  /** States what was found, so that it reads rightly under `not` too. */
  reason: string;
  /** What the check looks at is absent. That fails even under `not`. */
  absent?: true;
}

export function passIf(pass: boolean, reason: string): Outcome {
  return { pass, score: pass ? 1 : 0, reason };
}

export function absent(reason: string): Outcome {
  return { ...passIf(false, reason), absent: true };
}

export const DEFAULT_MIN = 0.8;

/** For graded checks. The slack keeps a score that equals `min` from failing on a rounding error. */
export function againstMin(check: BoundCheck, measure: string, score: number): Outcome {
  const min = check.min ?? DEFAULT_MIN;
  return { score, pass: score >= min - 1e-9, reason: `${measure} ${Number(score.toFixed(3))} (min ${min})` };
}

/** While a check is bound, the binder adds the file and the case. */
export function fault(message: string, help: string): never {
  throw new EvaluationError({ message, help });
}
