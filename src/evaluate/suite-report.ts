import { compareAgents } from "../compare/agent.ts";
import type { Sides } from "../compare/types.ts";
import { referenceFingerprint } from "../history/nightly.ts";
import type { Pricing } from "../models/prices.ts";
import { percent } from "../report/format.ts";
import type { CaseReport, SuiteReport, Summary } from "../report/types.ts";
import { reportCase } from "./case-report.ts";
import { type Estimate, type Estimates, estimatesOf, firstEstimate } from "./estimates.ts";
import type { Weighed } from "./evidence.ts";
import { summarise } from "./measures.ts";
import type { BaseKind, CaseRecord } from "./record.ts";
import type { EvaluatedSuite } from "./suite.ts";

export function reportSuite(evaluated: EvaluatedSuite, accept: string[], pricing: Pricing): SuiteReport {
  const { plan, records, problems, gates, past } = evaluated;
  const withBase = comparisonOf(evaluated, "base");
  const estimates = withBase?.estimates ?? estimatesOf(answeredByBoth(records));
  const failed = problems.length === 0 && gates.some(({ status }) => status === "fail");
  const dropsFromReference =
    past && gates.some(({ name, status }) => status === "fail" && name.endsWith("_drop"));
  const fingerprint = dropsFromReference ? referenceFingerprint(past) : plan.fingerprint;
  const accepted = failed && accept.includes(fingerprint);
  const quality = withBase?.quality;
  const cases = records.map((record) =>
    reportCase(record, shownEstimate(evaluated, record) ?? estimates.get(record), pricing),
  );
  return {
    name: plan.name,
    verdict: problems.length > 0 ? "error" : failed && !accepted ? "fail" : "pass",
    fingerprint,
    accepted,
    dropped: !plan.head,
    reasons: plan.reasons,
    models: { base: plan.base?.subject.model ?? null, head: plan.head?.subject.model ?? null },
    ...asGated(summariseSides(records, estimates, pricing), evaluated.weighed),
    intervals: quality ? { passRate: quality.passRate.interval, score: quality.score.interval } : null,
    tags: byTag(records).map(([tag, tagged]) => ({
      tag,
      cases: tagged.length,
      ...summariseSides(tagged, estimates, pricing),
    })),
    gates,
    edits: plan.edits,
    notes: notesOn(evaluated, estimates),
    problems,
    cases,
    blame: [],
    promptChanges: [],
    agent: compareAgents(cases.map((report, index) => agentCase(report, records[index]))),
  };
}

/** A case that only another comparison finds broken is shown as that one saw it. */
export function shownEstimate({ weighed }: EvaluatedSuite, record: CaseRecord): Estimate | undefined {
  const estimates = weighed?.comparisons.map((comparison) => comparison.estimates.get(record)) ?? [];
  return estimates.find((estimate) => estimate?.trend === "broken") ?? estimates[0];
}

function comparisonOf({ weighed }: EvaluatedSuite, kind: BaseKind) {
  return weighed?.comparisons.find((comparison) => comparison.kind === kind);
}

function answeredByBoth(records: CaseRecord[]) {
  return records.flatMap((record) =>
    record.base && record.head ? [{ record, base: record.base, head: record.head }] : [],
  );
}

function summariseSides(
  records: CaseRecord[],
  estimates: Estimates,
  pricing: Pricing,
): Sides<Summary | null> {
  const compared = records.flatMap((record) => estimates.get(record) ?? []);
  const sides =
    compared.length > 0
      ? { base: compared.map(({ base }) => base), head: compared.map(({ head }) => head) }
      : { base: [], head: records.flatMap(({ head }) => (head ? [firstEstimate(head)] : [])) };
  const [base = null, head = null] = [sides.base, sides.head].map((cases) =>
    cases.length > 0 ? summarise(cases, pricing) : null,
  );
  return { base, head };
}

/** Where a gate asked again, its figures replace the first answers', so that the table cannot contradict it. */
function asGated(
  sides: Sides<Summary | null>,
  { cost, latency }: Partial<Weighed> = {},
): Sides<Summary | null> {
  const gated = (side: keyof Sides<unknown>) =>
    sides[side] && {
      ...sides[side],
      ...(cost?.basis === "usd" && { costPerCase: cost[side] }),
      ...(cost?.basis === "tokens" && { tokensPerCase: cost[side] }),
      ...(latency && { p50LatencyMs: latency[side] }),
    };
  return { base: gated("base"), head: gated("head") };
}

function byTag(records: CaseRecord[]): [string, CaseRecord[]][] {
  const groups = new Map<string, CaseRecord[]>();
  for (const record of records) {
    for (const tag of record.planned.testCase.tags) {
      if (!groups.has(tag)) groups.set(tag, []);
      groups.get(tag)?.push(record);
    }
  }
  return [...groups].sort(([a], [b]) => (a < b ? -1 : 1));
}

function agentCase({ base, head, change }: CaseReport, record: CaseRecord | undefined) {
  const relevant = record?.planned.testCase.yardstick.find(({ type }) => type === "precision")?.value;
  return { base: base?.agent, head: head?.agent, relevant, broken: change === "broken" };
}

function notesOn(evaluated: EvaluatedSuite, estimates: Estimates): string[] {
  const { records, weighed, past } = evaluated;
  const quality = comparisonOf(evaluated, "base")?.quality;
  const qualityAsWritten = comparisonOf(evaluated, "baseAsWritten")?.quality;
  const unpaired = weighed && estimates.size > 0 ? records.length - estimates.size : 0;
  const differsAsWritten =
    qualityAsWritten && Math.abs(qualityAsWritten.passRate.base - (quality?.passRate.base ?? 0)) > 0.02;
  return [
    differsAsWritten
      ? `On its own cases and checks base passes ${percent(qualityAsWritten.passRate.base)}; head passes ${percent(qualityAsWritten.passRate.head)} of those cases.`
      : [],
    unpaired > 0
      ? `Base could not answer ${unpaired} of the ${records.length} cases; the table leaves them out.`
      : [],
    weighed?.latency
      ? "Latency p50 is from pairs timed side by side; p95 may compare timings from different days."
      : [],
    past ? `Base is the reference night, ${past.reference.date.slice(0, 10)}.` : [],
    quality?.blindSpot ?? [],
  ].flat();
}
