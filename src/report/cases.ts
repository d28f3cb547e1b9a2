// Which cases matter, and in what order.
import type { CaseChange, CaseReport, CaseSide, SuiteReport } from "./types.ts";

const everFailed = (side: CaseSide | null) => side !== null && (!side.pass || side.passed < side.asked);
const fails = ({ head }: CaseReport) => head?.pass === false;

export const failsCritically = (item: CaseReport) => item.critical && everFailed(item.head);

export function failsSchema(side: CaseSide | null): boolean {
  return side?.checks.some(({ type, pass }) => type === "schema" && !pass) ?? false;
}

export function scoreChange({ base, head }: CaseReport): number {
  return base && head ? head.score - base.score : 0;
}

const BEHIND_GATE = new Map<string, (item: CaseReport) => boolean>([
  ["max_pass_rate_drop", (item) => item.change === "broken"],
  ["max_score_drop", (item) => item.change !== "flaky" && scoreChange(item) < 0],
  ["max_critical_failures", failsCritically],
  ["max_schema_errors", (item) => failsSchema(item.head)],
  ["strict_schema", (item) => failsSchema(item.head)],
  ["min_pass_rate", fails],
  ["min_score", fails],
  ["any_case_passes", fails],
]);

/** Tells whether a case is one of those that made a gate of its suite fail. */
export function behindFailedGate({ gates }: SuiteReport): (item: CaseReport) => boolean {
  const tests = gates.filter(({ status }) => status === "fail").map(({ name }) => BEHIND_GATE.get(name));
  return (item) => tests.some((test) => test?.(item));
}

/** The worst first. */
export const CHANGES: CaseChange[] = ["broken", "unscored", "flaky", "fixed", "changed", "new", "unchanged"];

export function countChanges(cases: CaseReport[]): Record<CaseChange, number> {
  const counts = { broken: 0, unscored: 0, flaky: 0, fixed: 0, changed: 0, new: 0, unchanged: 0 };
  for (const { change } of cases) counts[change]++;
  return counts;
}

/** Lower is more urgent. */
export function urgencyIn(suite: SuiteReport): (item: CaseReport) => number {
  const isBehindGate = behindFailedGate(suite);
  return (item) => {
    if (failsCritically(item)) return 0;
    if (item.change === "broken") return 1;
    if (isBehindGate(item)) return item.change === "unchanged" ? 3 : 2;
    return 4 + CHANGES.indexOf(item.change) * 2 + (fails(item) || scoreChange(item) < 0 ? 0 : 1);
  };
}

/** The cases that a reviewer may want to see: those that changed, and those that fail where it matters. */
export function notableCases(suite: SuiteReport): CaseReport[] {
  const isBehindGate = behindFailedGate(suite);
  return suite.cases.filter((item) => {
    if (failsCritically(item) || isBehindGate(item)) return true;
    if (item.change === "new" || item.change === "unscored") return fails(item);
    return item.change !== "unchanged";
  });
}

/** The most urgent cases, as unlike each other as can be, with room kept for a fixed and a flaky one. */
export function representatives(suite: SuiteReport, notable: CaseReport[], most: number): CaseReport[] {
  const urgencyOf = urgencyIn(suite);
  const waiting = new Set(
    notable.map((item) => ({ item, urgency: urgencyOf(item), traits: traitsOf(item) })),
  );
  const missing = new Set<CaseChange>(notable.map(({ change }) => change));
  const shown = new Map<string, number>();
  const chosen: CaseReport[] = [];
  while (chosen.length < most && waiting.size > 0) {
    const owed = most < 5 ? [] : KEPT_ROOM.filter((change) => missing.has(change));
    const onlyOwed = most - chosen.length <= owed.length;
    const next = least(waiting, ({ item, urgency, traits }) => {
      if (onlyOwed && urgency > 0 && !owed.includes(item.change)) return Number.MAX_VALUE;
      const repeats = traits.reduce((sum, trait) => sum + (shown.get(trait) ?? 0), 0);
      return urgency * 1e6 + repeats * 2 + scoreChange(item);
    });
    waiting.delete(next);
    missing.delete(next.item.change);
    for (const trait of next.traits) shown.set(trait, (shown.get(trait) ?? 0) + 1);
    chosen.push(next.item);
  }
  return chosen.sort((a, b) => urgencyOf(a) - urgencyOf(b));
}

const KEPT_ROOM: CaseChange[] = ["fixed", "flaky"];

function traitsOf({ tags, expected, head }: CaseReport): string[] {
  const failed = head?.checks.filter(({ pass }) => !pass).map(({ type }) => type);
  return [
    ...(tags.length > 0 ? tags : [""]).map((tag) => `tag ${tag}`),
    `checks ${failed} ${head?.cut}`,
    `expected ${expected.slice(0, 40)}`,
    `answer ${head?.answer.slice(0, 40)}`,
  ];
}

function least<T>(items: Iterable<T>, cost: (item: T) => number): T {
  return Array.from(items, (item) => ({ item, cost: cost(item) })).reduce((a, b) => (b.cost < a.cost ? b : a))
    .item;
}
