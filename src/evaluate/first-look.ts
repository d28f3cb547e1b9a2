import { CallError } from "../models/types.ts";
import type { SuitePlan } from "../plan/suite-plan.ts";
import type { PlannedCase, Trial } from "../plan/trials.ts";
import { type Problem, problemsOf } from "../problem.ts";
import { type CaseRecord, foldAttempts, type SideRecord } from "./record.ts";
import { type Attempt, firstSamples, questionOf, type Session } from "./session.ts";

export interface FirstLook {
  records: CaseRecord[];
  /** What keeps the suite from a verdict. */
  problems: Problem[];
  /** Faults of base that no re-run will cure. */
  baseProblems: Problem[];
}

interface Fault {
  side: "head" | "base" | "baseAsWritten";
  planned: PlannedCase;
  error: unknown;
  whileGrading: boolean;
}

/** Asks every case once on each side. A fault costs only its own case, so that the report can say what is known. */
export async function takeFirstLook(session: Session, plan: SuitePlan): Promise<FirstLook> {
  const faults: Fault[] = [];
  const samples = firstSamples(plan.repeats);

  async function look(planned: PlannedCase, side: Fault["side"]): Promise<SideRecord | undefined> {
    const trial = planned[side];
    if (!trial) return undefined;
    let whileGrading = false;
    try {
      const unanswerable = planned.removed && side === "head" ? failureToRender(trial) : undefined;
      if (unanswerable) return { trial, first: foldAttempts([unanswerable]), unanswerable: true };
      const answers = await Promise.all(samples.map((sample) => session.answer(trial, sample)));
      whileGrading = true;
      const attempts = answers.map(async (answer) => ({
        answer,
        graded: await session.grade(trial, answer),
      }));
      return { trial, first: foldAttempts(await Promise.all(attempts)) };
    } catch (error) {
      const [problem] = problemsOf(error);
      if (side === "head" && failureOf(error) === "model-gone" && problem) session.caller.stop(problem);
      faults.push({ side, planned, error, whileGrading });
      return undefined;
    }
  }

  const records = await Promise.all(
    plan.cases.map((planned) =>
      session.inTurn(async () => {
        const sides = [look(planned, "base"), look(planned, "head"), look(planned, "baseAsWritten")];
        const [base, head, baseAsWritten] = await Promise.all(sides);
        return { planned, base, head, baseAsWritten };
      }),
    ),
  );
  return {
    records,
    problems: summariseFaults(faults.filter((fault) => !isLastingFaultOfBase(fault))),
    baseProblems: summariseFaults(faults.filter(isLastingFaultOfBase)),
  };
}

/** A case that the PR removes may lack a variable that head's prompt needs. It then fails, so that it can be accepted. */
function failureToRender(trial: Trial): Attempt | undefined {
  try {
    questionOf(trial);
    return undefined;
  } catch (error) {
    const reason = `head's prompt cannot take this removed case: ${problemsOf(error)[0]?.message}`;
    const grades = trial.testCase.yardstick.map(({ type }) => ({ type, score: 0, pass: false, reason }));
    return {
      answer: { text: "", usage: null, latencyMs: null },
      graded: { pass: false, score: 0, schemaFailed: false, grades },
    };
  }
}

function failureOf(error: unknown) {
  return error instanceof CallError ? error.failure : undefined;
}

function isLastingFaultOfBase({ side, error, whileGrading }: Fault): boolean {
  const isBasesOwn = side === "baseAsWritten" || (side === "base" && !whileGrading);
  return isBasesOwn && (failureOf(error) === "rejected" || failureOf(error) === "model-gone");
}

const MOST_CAUSES = 5;

/** One problem for each cause, naming the first case that it hit and counting the rest. */
function summariseFaults(faults: Fault[]): Problem[] {
  const byCause = new Map<
    string,
    { problem: Problem; first: Fault; cases: Set<PlannedCase>; sides: Set<string> }
  >();
  for (const fault of faults.toSorted((a, b) => a.planned.testCase.line - b.planned.testCase.line)) {
    for (const problem of problemsOf(fault.error)) {
      const cause = byCause.get(problem.message) ?? {
        problem,
        first: fault,
        cases: new Set(),
        sides: new Set(),
      };
      byCause.set(problem.message, cause);
      cause.cases.add(fault.planned);
      cause.sides.add(fault.side === "head" ? "head" : "base");
    }
  }
  return [...byCause.values()].slice(0, MOST_CAUSES).map(({ problem, first, cases, sides }) => {
    if (failureOf(first.error) === "stopped") return problem;
    const { id, file, line } = first.planned.testCase;
    const which = `Case "${id}"${cases.size > 1 ? ` and ${cases.size - 1} more` : ""}`;
    return {
      file,
      line,
      ...problem,
      message: `${which}, on ${[...sides].sort().join(" and ")}: ${problem.message}`,
    };
  });
}
