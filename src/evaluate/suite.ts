import { applyGates, applyPlumbingGates, droppedSuiteGate } from "../gates/gates.ts";
import type { SuiteHistory } from "../history/format.ts";
import { withRecordedBases } from "../history/nightly.ts";
import type { Pricing } from "../models/prices.ts";
import type { SuitePlan } from "../plan/suite-plan.ts";
import { type Problem, problemsOf } from "../problem.ts";
import type { GateResult } from "../report/types.ts";
import { type Weighed, weighEvidence } from "./evidence.ts";
import { takeFirstLook } from "./first-look.ts";
import type { AnsweredRecord, CaseRecord } from "./record.ts";
import type { Session } from "./session.ts";

export interface EvaluatedSuite {
  plan: SuitePlan;
  records: CaseRecord[];
  /** Any of these makes the verdict `error`. */
  problems: Problem[];
  gates: GateResult[];
  /** Absent where the suite could not finish, or was dropped. */
  weighed?: Weighed;
  /** The recorded nights that stood in for a base. */
  past?: SuiteHistory;
}

export interface Judging {
  pricing: Pricing;
  plumbing: boolean;
  past?: SuiteHistory;
}

export async function evaluateSuite(
  session: Session,
  planned: SuitePlan,
  judging: Judging,
): Promise<EvaluatedSuite> {
  if (!planned.head)
    return { plan: planned, records: [], problems: [], gates: [droppedSuiteGate(planned.subjectChanged)] };

  const { pricing, plumbing, past } = judging;
  const { problems, baseProblems, ...look } = await takeFirstLook(session, planned);
  const records = past ? withRecordedBases(look.records, past) : look.records;
  if (problems.length > 0)
    return { plan: planned, records, problems: [...problems, ...baseProblems], gates: [] };

  const plan = { ...planned, baseProblems: [...planned.baseProblems, ...baseProblems] };
  try {
    // With no problem, head answered every case.
    const weighed = await weighEvidence(session, plan, records as AnsweredRecord[], pricing);
    const gates = (plumbing ? applyPlumbingGates : applyGates)(weighed, plan.gates);
    return { plan, records, problems, gates, weighed, past };
  } catch (error) {
    return { plan, records, problems: problemsOf(error), gates: [] };
  }
}
