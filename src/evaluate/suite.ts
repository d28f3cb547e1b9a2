import { applyGates, applyPlumbingGates, droppedSuiteGate } from "../gates/gates.ts";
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
}

export interface Judging {
  pricing: Pricing;
  plumbing: boolean;
}

export async function evaluateSuite(
  session: Session,
  planned: SuitePlan,
  judging: Judging,
): Promise<EvaluatedSuite> {
  if (!planned.head)
    return { plan: planned, records: [], problems: [], gates: [droppedSuiteGate(planned.subjectChanged)] };

  const { records, problems, baseProblems } = await takeFirstLook(session, planned);
  if (problems.length > 0)
    return { plan: planned, records, problems: [...problems, ...baseProblems], gates: [] };

  const plan = { ...planned, baseProblems: [...planned.baseProblems, ...baseProblems] };
  try {
    // With no problem, head answered every case.
    const weighed = await weighEvidence(session, plan, records as AnsweredRecord[], judging.pricing);
    const gates = (judging.plumbing ? applyPlumbingGates : applyGates)(weighed.evidence, plan.gates);
    return { plan, records, problems, gates, weighed };
  } catch (error) {
    return { plan, records, problems: problemsOf(error), gates: [] };
  }
}
