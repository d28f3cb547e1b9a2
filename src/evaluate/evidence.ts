import type { QualityFindings } from "../compare/types.ts";
import { readText } from "../formats/text.ts";
import type { Evidence } from "../gates/evidence.ts";
import type { Pricing } from "../models/prices.ts";
import type { SuitePlan } from "../plan/suite-plan.ts";
import { measureAgreement } from "../review/agreement.ts";
import { costOf, latencyOf, pairUp, qualityOf } from "./comparison.ts";
import { type Estimates, estimatesOf, firstEstimate } from "./estimates.ts";
import { countUnfinished, criticalFailures, schemaFailures } from "./failures.ts";
import { summarise } from "./measures.ts";
import type { AnsweredRecord, BaseKind } from "./record.ts";
import type { Session } from "./session.ts";

export interface Comparison {
  kind: BaseKind;
  against?: string;
  quality: QualityFindings;
  estimates: Estimates;
}

export interface Weighed extends Evidence {
  comparisons: Comparison[];
}

/** Asks again where the first answers leave doubt, and gathers what the gates decide on. */
export async function weighEvidence(
  session: Session,
  plan: SuitePlan,
  records: AnsweredRecord[],
  pricing: Pricing,
): Promise<Weighed> {
  const { gates, repeats } = plan;
  async function compareWith(kind: BaseKind, against?: string): Promise<Comparison[]> {
    const pairing = pairUp(session, records, kind, repeats);
    const quality = await qualityOf(pairing, gates);
    return quality ? [{ kind, against, quality, estimates: estimatesOf(pairing.pairs, quality) }] : [];
  }
  const live = pairUp(
    session,
    records.filter(({ base }) => !base?.recorded),
    "base",
    repeats,
  );
  const [cost, latency, judgeAgreement, ...compared] = await Promise.all([
    costOf(live, gates, pricing),
    latencyOf(live, gates),
    agreementOfChangedJudge(session, plan),
    compareWith("base", plan.base ? undefined : "the reference night"),
    compareWith("baseAsWritten", "what base scored on its own cases and checks"),
    compareWith("earlierNights", "the last nights"),
  ]);
  // Last, because every answer seen so far counts toward these.
  const schema = await schemaFailures(session, records, gates);

  const [[withBase]] = compared;
  const head = records.map((record) => withBase?.estimates.get(record)?.head ?? firstEstimate(record.head));
  return {
    head: summarise(head, pricing),
    anyCasePasses: head.some(({ passRate }) => passRate > 0),
    baseCannotRun: plan.baseProblems.length > 0,
    comparisons: compared.flat(),
    cost,
    latency,
    schema,
    critical: criticalFailures(records),
    unfinished: countUnfinished(records),
    judgeAgreement,
  };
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
