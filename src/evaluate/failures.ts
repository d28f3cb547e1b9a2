import type { Gates } from "../config/types.ts";
import type { Evidence, FailureCount } from "../gates/evidence.ts";
import { type AnsweredRecord, attemptsOf, lookAgain, type SideRecord } from "./record.ts";
import type { Attempt, Session } from "./session.ts";

const SCHEMA_RETRIES = [1, 2, 3, 4];

const breaksSchema = ({ graded }: Attempt) => graded.schemaFailed;
const fails = ({ graded }: Attempt) => !graded.pass;

/** A schema failure counts if it recurs in four more answers, or at once under `strict_schema`. */
export async function schemaFailures(
  session: Session,
  records: AnsweredRecord[],
  gates: Gates,
): Promise<Evidence["schema"]> {
  const suspects = records.filter(({ head }) => shows(head, breaksSchema));
  if (gates.strict_schema || gates.max_schema_errors === false)
    return { ...countOf(suspects, breaksSchema), oneOffs: 0 };

  async function recurs({ head }: AnsweredRecord): Promise<boolean> {
    for (const retry of SCHEMA_RETRIES) {
      const { attempts } = await lookAgain(session, head, `schema/${retry}`, 1);
      if (attempts.some(breaksSchema)) return true;
    }
    return false;
  }
  const recurred = await Promise.all(suspects.map((record) => session.inTurn(() => recurs(record))));
  const counted = suspects.filter((_, index) => recurred[index]);
  return { ...countOf(counted, breaksSchema), oneOffs: suspects.length - counted.length };
}

/** One failure is enough: an injection that works now and then is not noise. */
export function criticalFailures(records: AnsweredRecord[]): FailureCount {
  return countOf(
    records.filter(({ planned, head }) => planned.testCase.critical && shows(head, fails)),
    fails,
  );
}

export function countUnfinished(records: AnsweredRecord[]): number {
  const isUnfinished = ({ answer, graded }: Attempt) =>
    answer.cut === "truncated" || graded.grades.some(({ type, pass }) => type === "trail" && !pass);
  return records.filter(({ head }) => shows(head, isUnfinished)).length;
}

function countOf(records: AnsweredRecord[], fault: (attempt: Attempt) => boolean): FailureCount {
  const hasBase = records.some(({ base }) => base);
  const alsoOnBase = records.filter(({ base }) => base && shows(base, fault)).length;
  return { cases: records.length, alsoOnBase: hasBase ? alsoOnBase : null };
}

function shows(side: SideRecord, fault: (attempt: Attempt) => boolean): boolean {
  return attemptsOf(side).some(fault);
}
