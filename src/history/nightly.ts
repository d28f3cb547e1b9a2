import {
  type AnsweredRecord,
  type CaseRecord,
  type Look,
  lookAgain,
  type SideRecord,
} from "../evaluate/record.ts";
import type { Session } from "../evaluate/session.ts";
import type { EvaluatedSuite } from "../evaluate/suite.ts";
import { fingerprintFrom } from "../plan/changes.ts";
import type { SuitePlan } from "../plan/suite-plan.ts";
import type { SuiteReport, TrendPoint } from "../report/types.ts";
import type { History, Mark, ReferenceCase, SuiteHistory } from "./format.ts";

/** A recorded night cannot be asked again, so it holds as many answers as a comparison may want. */
const RECORDED_LOOKS = 7;
const FEWEST_NIGHTS = 4;
const TREND_NIGHTS = 180;
const KEPT_ANSWER_CHARS = 500;

/** Accepting this moves the reference, after which it lapses. */
export function referenceFingerprint({ fingerprint, reference }: SuiteHistory): string {
  return fingerprintFrom([fingerprint, reference.date]);
}

/** Undefined where tonight becomes the reference: the suite is new or changed, or the team accepted a drop. */
export function pastOf(plan: SuitePlan, history: History, accept: string[]): SuiteHistory | undefined {
  const past = history.suites.find(({ name }) => name === plan.name);
  return past?.fingerprint === plan.fingerprint && !accept.includes(referenceFingerprint(past))
    ? past
    : undefined;
}

/** Gives each case the reference night as its base, and the nights since then as a second one. */
export function withRecordedBases(records: CaseRecord[], { reference, nights }: SuiteHistory): CaseRecord[] {
  const indexOf = new Map(reference.cases.map(({ id }, index) => [id, index]));
  return records.map((record) => {
    const index = indexOf.get(record.planned.testCase.id) ?? -1;
    const recorded = reference.cases[index];
    if (!recorded) return record;
    const side = (marks: Mark[], { text, usage, latencyMs }: ReferenceCase): SideRecord | undefined => {
      const looks = marks.map(([passed, score]): Look => {
        const graded = { pass: passed === 1, score, schemaFailed: false, grades: [] };
        return { pass: graded.pass, score, attempts: [{ answer: { text, usage, latencyMs }, graded }] };
      });
      return looks[0] && { trial: record.planned.head, first: looks[0], recorded: looks };
    };
    const nightly = nights.flatMap((night) => (night[index] ? [night[index]] : []));
    const earlierNights =
      nightly.length >= FEWEST_NIGHTS ? side(nightly, { ...recorded, text: "" }) : undefined;
    return { ...record, base: side(recorded.marks, recorded), earlierNights };
  });
}

export interface Tonight {
  plan: SuitePlan;
  point: TrendPoint;
  marks: Map<string, Mark>;
  /** Set where tonight becomes the reference. */
  reference?: ReferenceCase[];
}

export async function recordTonight(
  session: Session,
  { plan, records, past }: EvaluatedSuite,
  { head }: SuiteReport,
  keepAnswers: boolean,
): Promise<Tonight> {
  const answered = records as AnsweredRecord[];
  const { passRate = null, costPerCase = null, p95LatencyMs = null } = head ?? {};
  const referenceCase = ({ planned, head: side }: AnsweredRecord) =>
    session.inTurn(async (): Promise<ReferenceCase> => {
      const draws = Array.from({ length: RECORDED_LOOKS - 1 }, (_, draw) => `reference/${draw}`);
      const looks = await Promise.all(draws.map((draw) => lookAgain(session, side, draw, plan.repeats)));
      const { text = "", usage = null, latencyMs = null } = side.first.attempts[0]?.answer ?? {};
      const kept = keepAnswers ? text.slice(0, KEPT_ANSWER_CHARS) : "";
      return {
        id: planned.testCase.id,
        text: kept,
        usage,
        latencyMs,
        marks: [side.first, ...looks].map(markOf),
      };
    });
  return {
    plan,
    point: { date: new Date().toISOString(), passRate, costPerCase, p95LatencyMs, reference: !past },
    marks: new Map(answered.map(({ planned, head: side }) => [planned.testCase.id, markOf(side.first)])),
    reference: past ? undefined : await Promise.all(answered.map(referenceCase)),
  };
}

/** Suites that the config no longer has are forgotten, which with the limits on nights bounds the file. */
export function withTonight(history: History, tonights: Tonight[], configured: string[]): History {
  const suites = new Map(
    history.suites.filter(({ name }) => configured.includes(name)).map((suite) => [suite.name, suite]),
  );
  for (const { plan, point, marks, reference } of tonights) {
    const { name, fingerprint } = plan;
    const past = suites.get(name);
    const trend = [...(past?.trend ?? []), point].slice(-TREND_NIGHTS);
    if (reference) {
      suites.set(name, {
        name,
        fingerprint,
        reference: { date: point.date, cases: reference },
        nights: [],
        trend,
      });
    } else if (past?.fingerprint === fingerprint) {
      const night = past.reference.cases.map(({ id }) => marks.get(id) ?? null);
      suites.set(name, { ...past, nights: [night, ...past.nights].slice(0, RECORDED_LOOKS), trend });
    }
  }
  return { version: 1, suites: [...suites.values()] };
}

function markOf({ pass, score }: Look): Mark {
  return [pass ? 1 : 0, Number(score.toFixed(6))];
}
