// The first lines: the consequence, and how many cases lie behind it.
import { countChanges } from "../cases.ts";
import { code, joined, type Line, type Mark } from "../document.ts";
import { counted, percent, percentChange, pointsChange, whole } from "../format.ts";
import type { GateResult, Report, SuiteReport } from "../types.ts";
import { limitsOf } from "./figures.ts";

export interface Title {
  mark: Mark;
  line: Line;
}

const WORST_FIRST: Mark[] = ["error", "fail", "accepted", "warn", "pass"];

export function markOf({ verdict, accepted, gates }: SuiteReport): Mark {
  if (verdict !== "pass") return verdict;
  if (accepted) return "accepted";
  return gates.some(({ status }) => status === "warn") ? "warn" : "pass";
}

export function worstFirst(suites: SuiteReport[]): SuiteReport[] {
  return suites.toSorted((a, b) => WORST_FIRST.indexOf(markOf(a)) - WORST_FIRST.indexOf(markOf(b)));
}

/** The gate that the suite's title names. */
export function leadingGate({ verdict, gates }: SuiteReport): GateResult | undefined {
  if (verdict === "error") return undefined;
  return gates.find(({ status }) => status === "fail") ?? gates.find(({ status }) => status === "warn");
}

export const judgedQuality = ({ run }: Report) => !run.weakenedBy.includes("plumbing");

export function suiteTitle(suite: SuiteReport, report: Report): Title {
  const mark = markOf(suite);
  const message = leadingGate(suite)?.message ?? "a gate failed";
  const endings: Record<Mark, string> = {
    error: ": could not evaluate",
    fail: `: ${message}`,
    accepted: ` passes, with an accepted failure: ${message}`,
    warn: ` passes, with a warning: ${message}`,
    pass: judgedQuality(report) ? ` passes${passRateOf(suite)}` : " runs; quality was not judged",
  };
  return { mark, line: [code(suite.name), endings[mark]] };
}

function passRateOf(suite: SuiteReport): string {
  const { base, head } = suite;
  if (typeof head?.passRate !== "number") return "";
  const rate = `: pass rate ${percent(head.passRate, limitsOf(suite))}`;
  if (typeof base?.passRate !== "number") return rate;
  const change = pointsChange(base.passRate, head.passRate, limitsOf(suite));
  return `${rate} (${change === "none" ? "no change" : change})`;
}

/** A title for the run as a whole, where that of its worst suite would not do. */
export function runTitle(report: Report): Title | undefined {
  const [worst] = worstFirst(report.suites);
  if (report.verdict === "error" && (report.problems.length > 0 || worst?.verdict !== "error")) {
    return { mark: "error", line: ["Could not evaluate"] };
  }
  if (!worst) return { mark: report.verdict, line: ["No suite is affected"] };
  if (report.suites.length === 1 || markOf(worst) !== "pass") return undefined;
  const outcome = judgedQuality(report) ? "pass" : "run; quality was not judged";
  return { mark: "pass", line: [`All ${whole(report.suites.length)} suites ${outcome}`] };
}

/** "6 of 80 cases broke and stayed broken when asked again · 1 fixed · cost per case +4%" */
export function tally(suite: SuiteReport): Line {
  const { cases } = suite;
  if (cases.length === 0) return [];
  const counts = countChanges(cases);
  const some = (count: number, words: string) => (count > 0 ? [`${whole(count)} ${words}`] : []);
  const facts = [
    outcomeOf(suite),
    ...some(counts.fixed, "fixed"),
    ...some(counts.flaky, "flaky"),
    ...some(counts.changed, "changed with the same result"),
    ...some(counts.new + counts.unscored < cases.length ? counts.new : 0, "new"),
    ...costChange(suite),
  ];
  return joined(
    facts.map((fact) => [fact]),
    " · ",
  );
}

function outcomeOf({ cases }: SuiteReport): string {
  const scored = cases.filter(({ change }) => change !== "unscored");
  const all = counted(scored.length, scored.length < cases.length ? "scored case" : "case");
  if (scored.length === 0) {
    const graded = cases.filter(({ head }) => head);
    if (graded.length === 0) return "No case was scored";
    return `${whole(passing(graded))} of ${counted(graded.length, "case")} pass on head; none could be compared`;
  }
  if (scored.every(({ change }) => change === "new")) {
    return `${whole(passing(scored))} of ${all} pass; there is no base to compare with`;
  }
  const broken = scored.filter(({ change }) => change === "broken");
  if (broken.length === 0) return `${all}, none broke`;
  const stayed = broken.every(({ head }) => head && head.asked > 1);
  return `${whole(broken.length)} of ${all} broke${stayed ? " and stayed broken when asked again" : ""}`;
}

const passing = (cases: SuiteReport["cases"]) => cases.filter(({ head }) => head?.pass).length;

function costChange(suite: SuiteReport): string[] {
  const { base, head } = suite;
  const key = base?.costPerCase || head?.costPerCase ? "costPerCase" : "tokensPerCase";
  const [before, after] = [base?.[key], head?.[key]];
  if (typeof before !== "number" || typeof after !== "number") return [];
  const change = percentChange(before, after, limitsOf(suite));
  return change === "none" ? [] : [`${key === "costPerCase" ? "cost" : "tokens"} per case ${change}`];
}
