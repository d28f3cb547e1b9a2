import type { Sides } from "../compare/types.ts";
import type { JsonObject } from "../json.ts";
import { problemsOf } from "../problem.ts";
import type { CheckedCase } from "../suite/cases.ts";
import type { Subject } from "../suite/subject.ts";
import { asksAndGradesAlike, type CaseEdits } from "./case-edits.ts";

/** One side's subject on one case. It is rendered when asked, so that a large suite never holds all its prompts. */
export interface Trial {
  subject: Subject;
  /** What the subject is given. */
  vars: JsonObject;
  /** What grades the answer. */
  testCase: CheckedCase;
  /** The suite's variables, as graders see them on both sides. */
  suiteVars: JsonObject;
}

export interface PlannedCase {
  testCase: CheckedCase;
  removed: boolean;
  head: Trial;
  /** Absent where there is no base, or base's prompt cannot take this case. */
  base?: Trial;
  /** Base on its own version of the case; set where the PR changes both the prompt side and the yardstick. */
  baseAsWritten?: Trial;
}

export function trialOf(subject: Subject, testCase: CheckedCase): Trial {
  return { subject, vars: testCase.vars, testCase, suiteVars: subject.suiteVars };
}

/** Head's cases and checks grade both sides, but a PR that changes the prompt side cannot shed base's. */
export function planBothSides(
  subjects: Sides<Subject>,
  headCases: CheckedCase[],
  edits: CaseEdits,
  subjectChanged: boolean,
): PlannedCase[] {
  const yardstickChanged =
    edits.added.length + edits.changed.length > 0 ||
    headCases.some((testCase) => runsScorer(testCase) && edits.baseOf.get(testCase) !== testCase);

  function plan(testCase: CheckedCase, old: CheckedCase | undefined, headVars = testCase.vars): PlannedCase {
    const head = { ...trialOf(subjects.head, testCase), vars: headVars };
    // Where a variable was renamed, base renders from its own version of the case.
    const vars = [testCase.vars, old?.vars].find((vars) => vars && canRender(subjects.base, vars));
    const isHeldToBase = subjectChanged && yardstickChanged && old && canRender(subjects.base, old.vars);
    return {
      testCase,
      removed: false,
      head,
      base: vars && { ...head, subject: subjects.base, vars },
      baseAsWritten: isHeldToBase ? trialOf(subjects.base, old) : undefined,
    };
  }

  const kept = headCases.flatMap((testCase) => {
    const old = edits.baseOf.get(testCase);
    if (!subjectChanged || !old?.critical) return [plan(testCase, old)];
    if (asksAndGradesAlike(old, testCase)) return [plan({ ...testCase, critical: true }, old)];
    const edited = plan({ ...testCase, id: `${testCase.id} (as edited)` }, old);
    const place = { file: testCase.file, line: testCase.line };
    return [
      plan({ ...old, ...place }, old, { ...testCase.vars, ...old.vars }),
      { ...edited, baseAsWritten: undefined },
    ];
  });
  const removed = subjectChanged ? edits.removed.map((old) => ({ ...plan(old, old), removed: true })) : [];
  return [...kept, ...removed];
}

/** A scorer's code may have changed although its command did not. */
function runsScorer({ yardstick }: CheckedCase): boolean {
  return yardstick.some(({ type }) => type === "command");
}

export function canRender(subject: Subject, vars: JsonObject): boolean {
  try {
    subject.question("", vars);
    return true;
  } catch (error) {
    problemsOf(error);
    return false;
  }
}
