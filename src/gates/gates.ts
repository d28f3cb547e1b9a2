import type { Rise } from "../compare/rise.ts";
import type { Finding, Status } from "../compare/types.ts";
import type { Gates } from "../config/types.ts";
import { counted, roundBeside } from "../report/format.ts";
import type { GateResult } from "../report/types.ts";
import type { CostEvidence, Evidence, FailureCount } from "./evidence.ts";

type Outcome = Omit<GateResult, "name"> | undefined;

const SEVERITY: Record<Status, number> = { fail: 0, warn: 1, pass: 2 };
const UNCONFIRMED = ", but asking again did not confirm it";

/** Every gate that is on and has something to measure, the worst first. */
export function applyGates(evidence: Evidence, gates: Gates): GateResult[] {
  const { head, cost, latency, judgeAgreement } = evidence;
  const ifOn = (limit: number | false, gate: (limit: number) => Outcome) =>
    limit === false ? undefined : gate(limit);
  return ranked({
    base_runs: evidence.baseCannotRun
      ? failure("base can no longer run, so head has nothing to be compared with")
      : undefined,
    max_pass_rate_drop: ifOn(gates.max_pass_rate_drop, (limit) => dropGate(evidence, "passRate", limit)),
    max_critical_failures: ifOn(gates.max_critical_failures, (limit) =>
      countGate(evidence.critical, "critical case", "failed", limit),
    ),
    max_schema_errors: schemaGate(evidence, gates),
    max_score_drop: ifOn(gates.max_score_drop, (limit) => dropGate(evidence, "score", limit)),
    any_case_passes: evidence.anyCasePasses ? undefined : failure("no case passes"),
    min_pass_rate: ifOn(gates.min_pass_rate, (limit) =>
      minimumGate("pass rate", percent(head.passRate), limit, "%"),
    ),
    min_score: ifOn(gates.min_score, (limit) => minimumGate("score", head.score, limit, "")),
    max_cost_increase: ifOn(gates.max_cost_increase, (limit) => cost && costGate(cost, limit)),
    max_p95_latency_ms: ifOn(gates.max_p95_latency_ms, (limit) => slownessGate(head.p95LatencyMs, limit)),
    max_latency_increase: ifOn(
      gates.max_latency_increase,
      (limit) => latency && riseGate("latency", latency, limit),
    ),
    min_judge_agreement: ifOn(gates.min_judge_agreement, (limit) => {
      const what = `the judge's agreement with ${counted(judgeAgreement?.labels ?? 0, "label")}`;
      return judgeAgreement && minimumGate(what, percent(judgeAgreement.agreement), limit, "%");
    }),
  });
}

/** `--plumbing`: only schemas and termination. */
export function applyPlumbingGates(evidence: Evidence, gates: Gates): GateResult[] {
  return ranked({
    max_schema_errors: schemaGate(evidence, gates),
    termination: countGate({ cases: evidence.unfinished, alsoOnBase: null }, "answer", "did not finish", 0),
  });
}

export function droppedSuiteGate(subjectChanged: boolean): GateResult {
  const outcome = subjectChanged
    ? failure("the PR changes what this suite tests and also takes the suite off pull requests")
    : { status: "warn" as const, message: "the PR takes this suite off pull requests" };
  return { name: "suite_kept", ...outcome };
}

function ranked(outcomes: Record<string, Outcome>): GateResult[] {
  return Object.entries(outcomes)
    .flatMap(([name, outcome]) => (outcome ? [{ name, ...outcome }] : []))
    .sort((a, b) => SEVERITY[a.status] - SEVERITY[b.status]);
}

function dropGate({ comparisons }: Evidence, measure: "passRate" | "score", limit: number): Outcome {
  const name = measure === "passRate" ? "pass rate" : "score";
  return comparisons
    .map(({ against, quality }) => describeDrop(name, quality[measure], limit, against))
    .sort((a, b) => SEVERITY[a.status] - SEVERITY[b.status])[0];
}

function describeDrop(name: string, { status, base, head }: Finding, limit: number, against?: string) {
  const drop = (base - head) * 100;
  const size = roundBeside(Math.abs(drop), 1, [limit]);
  const movement =
    size === 0 ? "is unchanged" : `${drop > 0 ? "fell" : "rose"} ${size} ${size === 1 ? "point" : "points"}`;
  const versus = against ? ` against ${against}` : "";
  return {
    status,
    message: `${name} ${movement}${versus} (limit ${limit})${status === "warn" ? UNCONFIRMED : ""}`,
  };
}

function countGate({ cases, alsoOnBase }: FailureCount, noun: string, verb: string, limit: number) {
  const onBase = alsoOnBase === 0 ? "none" : alsoOnBase;
  const remark = cases === 0 || alsoOnBase === null ? "" : `; ${onBase} of them did on base`;
  const status: Status = cases > limit ? "fail" : "pass";
  return { status, message: `${counted(cases, noun)} ${verb} (limit ${limit})${remark}` };
}

function schemaGate({ schema }: Evidence, { max_schema_errors, strict_schema }: Gates): Outcome {
  if (max_schema_errors === false && !strict_schema) return undefined;
  const outcome = countGate(schema, "case", "broke the schema", max_schema_errors || 0);
  if (outcome.status === "fail" || schema.oneOffs === 0) return outcome;
  return {
    status: "warn",
    message: `${counted(schema.oneOffs, "case")} broke the schema once, and not when asked again`,
  };
}

function minimumGate(name: string, value: number | null, limit: number, unit: string): Outcome {
  if (value === null) return failure(`${name} is unknown (at least ${limit}${unit})`);
  const status = value < limit - 1e-9 ? "fail" : "pass";
  return {
    status,
    message: `${name} is ${roundBeside(value, unit ? 1 : 2, [limit])}${unit} (at least ${limit}${unit})`,
  };
}

function slownessGate(p95: number | null, limit: number): Outcome {
  if (p95 === null) return { status: "warn", message: `p95 latency is unknown (limit ${limit} ms)` };
  return {
    status: p95 > limit ? "fail" : "pass",
    message: `p95 latency is ${roundBeside(p95, 0, [limit])} ms (limit ${limit})`,
  };
}

function costGate(cost: CostEvidence, limit: number): Outcome {
  switch (cost.basis) {
    case "usd":
      return riseGate("cost per case", cost, limit);
    case "tokens":
      return riseGate("tokens per case", cost, limit, "; no price is known, so tokens stand in for cost");
    case "unpriced-switch":
      return failure(
        `the model changes and ${cost.models.join(", ")} has no known price: add it under "prices"`,
      );
    case "unreported":
      return cost.onlyOnHead
        ? failure("head no longer reports its usage, so its cost is unknown")
        : { status: "warn", message: "cost is unknown, since no usage was reported" };
  }
}

function riseGate(name: string, { status, base, head }: Rise, limit: number, remark = ""): Outcome {
  const rise = head === base ? 0 : (head / base - 1) * 100;
  const size = Number.isFinite(rise) ? `${roundBeside(Math.abs(rise), 0, [limit])}%` : "from nothing";
  const movement = rise === 0 ? "is unchanged" : `${rise < 0 ? "fell" : "rose"} ${size}`;
  return {
    status,
    message: `${name} ${movement} (limit ${limit}%)${status === "warn" ? UNCONFIRMED : ""}${remark}`,
  };
}

function failure(message: string) {
  return { status: "fail" as const, message };
}

function percent(rate: number | null): number | null {
  return rate === null ? null : rate * 100;
}
