import { readText } from "../formats/text.ts";
import type { Evidence } from "../gates/evidence.ts";
import type { Pricing } from "../models/prices.ts";
import type { SuitePlan } from "../plan/suite-plan.ts";
import { measureAgreement } from "../review/agreement.ts";
import { costOf, latencyOf, pairUp, qualityOf } from "./comparison.ts";
import { type Estimates, estimatesOf, firstEstimate } from "./estimates.ts";
import { countUnfinished, criticalFailures, schemaFailures } from "./failures.ts";
import { summarise } from "./measures.ts";
import type { AnsweredRecord } from "./record.ts";
import type { Session } from "./session.ts";

export interface Weighed {
  evidence: Evidence;
  estimates: Estimates;
  /** Against base on its own cases and checks. */
  estimatesAsWritten: Estimates;
}

/** Asks again where the first answers leave doubt, and gathers what the gates decide on. */
export async function weighEvidence(
  session: Session,
  plan: SuitePlan,
  records: AnsweredRecord[],
  pricing: Pricing,
): Promise<Weighed> {
  const { gates, repeats } = plan;
  const pairing = pairUp(session, records, "base", repeats);
  const pairingAsWritten = pairUp(session, records, "baseAsWritten", repeats);
  const [quality, qualityAsWritten, cost, latency, judgeAgreement] = await Promise.all([
    qualityOf(pairing, gates),
    qualityOf(pairingAsWritten, gates),
    costOf(pairing, gates, pricing),
    latencyOf(pairing, gates),
    agreementOfChangedJudge(session, plan),
  ]);
  // Last, because every answer seen so far counts toward these.
  const schema = await schemaFailures(session, records, gates);

  const estimates = estimatesOf(pairing.pairs, quality);
  const head = records.map((record) => estimates.get(record)?.head ?? firstEstimate(record.head));
  const evidence = {
    head: summarise(head, pricing),
    anyCasePasses: head.some(({ passRate }) => passRate > 0),
    baseCannotRun: plan.baseProblems.length > 0,
    quality,
    qualityAsWritten,
    cost,
    latency,
    schema,
    critical: criticalFailures(records),
    unfinished: countUnfinished(records),
    judgeAgreement,
  };
  return { evidence, estimates, estimatesAsWritten: estimatesOf(pairingAsWritten.pairs, qualityAsWritten) };
}

async function agreementOfChangedJudge(
  session: Session,
  plan: SuitePlan,
): Promise<Evidence["judgeAgreement"]> {
  if (!plan.judgeChanged || plan.gates.min_judge_agreement === false) return undefined;
  // Base's labels stand in for deleted ones, so that a PR cannot shed the gate.
  for (const { suite, revision } of [plan.head, plan.base].flatMap((side) => side ?? [])) {
    if ((await revision.idOf(suite.labels)) === null) continue;
    const trials = new Map(plan.cases.map(({ testCase, head }) => [testCase.id, head]));
    const measured = await measureAgreement(await readText(revision, suite.labels), suite.labels, (id) => {
      const trial = trials.get(id);
      return trial && { checks: trial.testCase.yardstick, context: session.gradingContext(trial) };
    });
    if (measured) return measured;
  }
  return undefined;
}
