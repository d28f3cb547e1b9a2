import { describeExpected, labelsOf } from "../checks/describe.ts";
import { firstParting } from "../compare/agent.ts";
import { describeInput } from "../dataset/likeness.ts";
import type { Pricing } from "../models/prices.ts";
import type { CaseChange, CaseReport, CaseSide } from "../report/types.ts";
import { type Estimate, firstEstimate } from "./estimates.ts";
import { listPriceOf, type Measured, tokensOf } from "./measures.ts";
import { attemptsOf, type CaseRecord, type SideRecord } from "./record.ts";

export function reportCase(record: CaseRecord, estimate: Estimate | undefined, pricing: Pricing): CaseReport {
  const { testCase, removed } = record.planned;
  const { id, file, line, tags, critical, notes, yardstick } = testCase;
  const input = describeInput(testCase.vars);
  const against = estimate?.against ?? record.base;
  const base = against ? reportSide(against, estimate?.base, critical, pricing) : null;
  const head = record.head ? reportSide(record.head, estimate?.head, critical, pricing) : null;
  const change = changeOf(record, estimate, base, head);
  return {
    id,
    file,
    line,
    input,
    vars: input === testCase.vars.input ? undefined : testCase.vars,
    expected: describeExpected(yardstick),
    labels: labelsOf(yardstick),
    tags,
    critical,
    removed,
    notes,
    change,
    base,
    head,
    trailsPartAt: change === "broken" ? firstParting(base?.agent?.trail, head?.agent?.trail) : undefined,
  };
}

function reportSide(
  side: SideRecord,
  estimate: Measured | undefined,
  critical: boolean,
  pricing: Pricing,
): CaseSide | null {
  const attempts = attemptsOf(side);
  const passed = attempts.filter(({ graded }) => graded.pass).length;
  const { passRate, score } = estimate ?? firstEstimate(side);
  const pass = critical ? passed === attempts.length : passRate > 0.5;
  const alike = attempts.filter(({ graded }) => graded.pass === pass);
  const shown = alike.find(({ graded }) => graded.schemaFailed) ?? alike[0] ?? attempts[0];
  if (!shown) return null;
  const { answer, graded } = shown;
  return {
    answer: answer.text,
    pass,
    score,
    asked: attempts.length,
    passed,
    checks: graded.grades,
    cut: answer.cut,
    latencyMs: answer.latencyMs === null ? null : Math.round(answer.latencyMs),
    usd: listPriceOf(answer, pricing),
    tokens: tokensOf(answer),
    agent: answer.agent,
  };
}

function changeOf(
  record: CaseRecord,
  estimate: Estimate | undefined,
  base: CaseSide | null,
  head: CaseSide | null,
): CaseChange {
  if (!head || (!base && record.planned.base)) return "unscored";
  if (!base || !estimate) return "new";
  if (estimate.trend !== "steady") return estimate.trend;
  if (base.pass !== head.pass) return "flaky";
  return base.answer === head.answer ? "unchanged" : "changed";
}
