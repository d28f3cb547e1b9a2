import { paidCallsOf } from "../checks/describe.ts";
import type { Config } from "../config/types.ts";
import { type AnsweredRecord, attemptsOf, type SideRecord } from "../evaluate/record.ts";
import { questionOf, type Session } from "../evaluate/session.ts";
import type { EvaluatedSuite } from "../evaluate/suite.ts";
import { shownEstimate } from "../evaluate/suite-report.ts";
import { digest } from "../json.ts";
import { EvaluationError, problemsOf } from "../problem.ts";
import type { Blame, SuiteReport } from "../report/types.ts";
import { type Part, type SplitChange, splitChange } from "./parts.ts";
import { type Cause, findCauses, type Probe } from "./search.ts";

const MOST_CASES = 10;

/** Names the parts of the change that broke the cases, in at most `allowance` calls. */
export async function blameSuite(
  session: Session,
  evaluated: EvaluatedSuite,
  config: Config,
  allowance: number,
): Promise<Pick<SuiteReport, "blame" | "blameNote">> {
  const { base, head } = evaluated.plan;
  const broken = clearlyBroken(evaluated);
  if (!base?.suite.prompt || !head?.suite.prompt || !head.suite.blame || broken.length === 0)
    return { blame: [] };
  const change = await splitChange(evaluated.plan, base, head, config);
  if (change.parts.length === 0) return { blame: [] };

  const causes: Cause<Part, AnsweredRecord>[] = [];
  let note =
    "No single cause was found: undoing up to three parts of the change did not repair the broken cases.";
  try {
    for await (const cause of findCauses(change.parts, broken, probeWithin(allowance, session, change)))
      causes.push(cause);
  } catch (error) {
    note = `No single cause was found before the search had to stop. ${problemsOf(error)[0]?.message}`;
  }
  const blame = causes.sort((a, b) => b.repaired.length - a.repaired.length).flatMap(entriesOf);
  return { blame, blameNote: blame.length === 0 ? note : undefined };
}

/** A few broken cases from all over the suite. One that wavered could blame any line, so it is the last resort. */
function clearlyBroken(evaluated: EvaluatedSuite): AnsweredRecord[] {
  const passShare = (side: SideRecord) => {
    const attempts = attemptsOf(side);
    return attempts.filter(({ graded }) => graded.pass).length / attempts.length;
  };
  const candidates = evaluated.records.flatMap((record) => {
    const estimate = shownEstimate(evaluated, record);
    if (estimate?.trend !== "broken" || !record.head || record.head.unanswerable) return [];
    const gap = passShare(estimate.against) - passShare(record.head);
    return gap > 0
      ? [{ record: record as AnsweredRecord, gap, rank: digest(record.planned.testCase.id) }]
      : [];
  });
  const steady = candidates.filter(({ gap }) => gap === 1);
  return (steady.length > 0 ? steady : candidates)
    .sort((a, b) => b.gap - a.gap || (a.rank < b.rank ? -1 : 1))
    .slice(0, MOST_CASES)
    .map(({ record }) => record);
}

function probeWithin(allowance: number, session: Session, change: SplitChange): Probe<Part, AnsweredRecord> {
  const asked = new Set<string>();
  let spent = 0;
  return async (undone, { head }, sample) => {
    const trial = await change
      .undo(new Set(undone))
      .then((subject) => ({ ...head.trial, subject }))
      .then((mixed) => questionOf(mixed) && mixed)
      // Half a change need not be a valid prompt; such a mixture repairs nothing.
      .catch((error) => void problemsOf(error));
    if (!trial) return false;

    const key = digest([questionOf(trial), sample]);
    if (!asked.has(key)) spent += 1 + paidCallsOf(trial.testCase.yardstick);
    asked.add(key);
    if (spent > allowance)
      throw new EvaluationError({ message: `It is limited to ${Math.floor(allowance)} calls.` });
    const { graded } = await session.inTurn(() =>
      session.attempt(trial, sample === 0 ? "0" : `blame/${sample}`),
    );
    return graded.pass;
  };
}

function entriesOf({ parts, harms, repaired, tried }: Cause<Part, AnsweredRecord>, cause: number): Blame[] {
  const cases = repaired
    .map(({ planned }) => planned.testCase)
    .sort((a, b) => a.line - b.line)
    .map(({ id }) => id);
  return parts.map(({ file, line, setting, before, after }) => {
    return { file, line, cases, tried, setting, before: before.trim(), after: after.trim(), cause, harms };
  });
}
