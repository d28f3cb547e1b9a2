import { asText, canonical } from "../json.ts";
import type { CheckedCase } from "../suite/cases.ts";

/** How head's cases relate to base's. */
export interface CaseEdits {
  baseOf: Map<CheckedCase, CheckedCase>;
  removed: CheckedCase[];
  added: CheckedCase[];
  /** Head's versions of the cases whose variables, checks, weight or criticality differ. */
  changed: CheckedCase[];
}

const IDENTITIES: ((testCase: CheckedCase) => string)[] = [
  ({ id }) => id,
  // A derived id changes when a variable is renamed; the values do not.
  ({ vars }) => JSON.stringify(Object.values(vars).map(asText).sort()),
];

export function matchCases(base: CheckedCase[], head: CheckedCase[]): CaseEdits {
  const unmatched = new Set(base);
  const baseOf = new Map<CheckedCase, CheckedCase>();
  for (const identity of IDENTITIES) {
    if (unmatched.size === 0) break;
    const candidates = new Map([...unmatched].map((testCase) => [identity(testCase), testCase]));
    for (const testCase of head) {
      const match = baseOf.has(testCase) ? undefined : candidates.get(identity(testCase));
      if (match && unmatched.delete(match)) baseOf.set(testCase, match);
    }
  }
  const isChanged = (own: CheckedCase, old = baseOf.get(own)) =>
    old !== undefined &&
    (!asksAndGradesAlike(old, own) || old.weight !== own.weight || old.critical !== own.critical);
  return {
    baseOf,
    removed: [...unmatched],
    added: head.filter((testCase) => !baseOf.has(testCase)),
    changed: head.filter((testCase) => isChanged(testCase)),
  };
}

export function asksAndGradesAlike(a: CheckedCase, b: CheckedCase): boolean {
  return a === b || canonical([a.vars, a.yardstick]) === canonical([b.vars, b.yardstick]);
}

export function describeCaseEdits(
  { removed, changed, added }: CaseEdits,
  removedStillRun: boolean,
): string[] {
  const lines = [
    describe(
      "Removes",
      removed,
      removedStillRun ? " They ran all the same, because the prompt side changed too." : "",
    ),
    describe("Changes", changed),
    describe("Adds", added),
  ];
  return lines.flat();
}

function describe(verb: string, cases: CheckedCase[], remark = ""): string[] {
  if (cases.length === 0) return [];
  const ids = cases.slice(0, 10).map(({ id }) => id);
  const rest = cases.length > ids.length ? ` and ${cases.length - ids.length} more` : "";
  return [
    `${verb} ${cases.length} ${cases.length === 1 ? "case" : "cases"}: ${ids.join(", ")}${rest}.${remark}`,
  ];
}
