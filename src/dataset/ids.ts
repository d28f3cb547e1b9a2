import { canonical, digest } from "../json.ts";
import { mapOrReportAll } from "../problem.ts";
import type { Case } from "./case.ts";
import { refuse } from "./row.ts";

const DIGEST_CHARS = 10;

/** Refuses repeated ids, and names each case that has none after its variables. */
export async function settleIds(cases: Case[]): Promise<void> {
  const named = new Map<string, Case>();
  await mapOrReportAll(
    cases.filter(({ id }) => id),
    (testCase) => {
      const first = named.get(testCase.id);
      if (!first) return named.set(testCase.id, testCase);
      const message = `The id "${testCase.id}" is already used at ${first.file}:${first.line}.`;
      return refuse(testCase, message, "Give each case an id of its own, or none.");
    },
  );
  const uses = new Map<string, number>();
  for (const testCase of cases) {
    if (testCase.id) continue;
    const stem = digest(canonical(testCase.vars)).slice(0, DIGEST_CHARS);
    do {
      const use = (uses.get(stem) ?? 0) + 1;
      uses.set(stem, use);
      testCase.id = use === 1 ? stem : `${stem}-${use}`;
    } while (named.has(testCase.id));
  }
}
