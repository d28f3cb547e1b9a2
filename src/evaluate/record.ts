import type { Observation } from "../compare/types.ts";
import { digest } from "../json.ts";
import type { PlannedCase, Trial } from "../plan/trials.ts";
import { type Attempt, firstSamples, identityOf, questionOf, type Session } from "./session.ts";

/** One look at a case: a single answer, or `repeats` of them folded by majority. */
export interface Look extends Observation {
  attempts: Attempt[];
}

/** All that one side showed on one case. */
export interface SideRecord {
  trial: Trial;
  first: Look;
  /** Later looks, by the name of their draw. */
  again?: Map<string, Look>;
  /** The prompt cannot be rendered from this case, so there is nothing to ask again. */
  unanswerable?: boolean;
  /** A night from the history has these looks, the first included, and no others. */
  recorded?: Look[];
}

/** What head can be compared with. */
export type BaseKind = "base" | "baseAsWritten" | "earlierNights";

/** A side is missing where it was not planned, or gave no graded answer. */
export type CaseRecord = { planned: PlannedCase } & Partial<Record<"head" | BaseKind, SideRecord>>;
export type AnsweredRecord = CaseRecord & { head: SideRecord };

export function foldAttempts(attempts: Attempt[]): Look {
  const passes = attempts.filter(({ graded }) => graded.pass).length;
  const score = attempts.reduce((sum, { graded }) => sum + graded.score, 0) / attempts.length;
  return { pass: passes > attempts.length / 2, score, attempts };
}

/** In an order that does not depend on which answer came first. */
export function attemptsOf({ first, again }: SideRecord): Attempt[] {
  if (!again) return first.attempts;
  const later = [...again].sort(([a], [b]) => (a < b ? -1 : 1));
  return [first, ...later.map(([, look]) => look)].flatMap(({ attempts }) => attempts);
}

export async function lookAgain(
  session: Session,
  side: SideRecord,
  draw: string,
  repeats: number,
): Promise<Look> {
  const known = side.unanswerable || side.recorded ? side.first : side.again?.get(draw);
  if (known) return known;
  const asking = firstSamples(repeats).map((repeat) => session.attempt(side.trial, `${draw}/${repeat}`));
  const look = foldAttempts(await Promise.all(asking));
  side.again ??= new Map();
  side.again.set(draw, look);
  return look;
}

/**
 * Fresh answers are cached under the pair of requests: running the job again cannot re-roll the verdict, and
 * a base answer from another PR cannot decide it.
 */
export async function lookAgainAtBoth(
  session: Session,
  base: SideRecord,
  head: SideRecord,
  draw: number,
  repeats: number,
) {
  const pair = digest(
    [base, head].map(({ trial, unanswerable }) => !unanswerable && identityOf(questionOf(trial))),
  );
  const ask = (side: SideRecord) => lookAgain(session, side, `${pair}/${draw}`, repeats);
  const [onBase, onHead] = await session.inTurn(() => Promise.all([ask(base), ask(head)]));
  return { base: onBase, head: onHead };
}
