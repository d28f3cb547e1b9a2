import type { Case } from "../dataset/case.ts";
import { likenessKey } from "../dataset/likeness.ts";

/** Groups of ids whose inputs differ only in case and spacing. */
export function duplicatesIn(cases: Case[]): string[][] {
  const groups = new Map<string, string[]>();
  for (const { id, vars } of cases) {
    const key = likenessKey(vars);
    if (!groups.has(key)) groups.set(key, []);
    groups.get(key)?.push(id);
  }
  return [...groups.values()].filter((ids) => ids.length > 1);
}

const EDGE = /edge|corner|boundary|typo|ambiguous/i;
const ADVERSARIAL = /adversarial|injection|jailbreak|attack/i;

/** Judged by the words in tags, ids and notes; a case with none of them is a happy path. */
export function missingKinds(cases: Case[]): string[] {
  const labels = cases.map(({ id, tags, notes }) => [id, ...tags, notes].join(" "));
  const present = {
    "happy path": labels.some((label) => !EDGE.test(label) && !ADVERSARIAL.test(label)),
    edge: labels.some((label) => EDGE.test(label)),
    adversarial: labels.some((label) => ADVERSARIAL.test(label)),
  };
  return Object.entries(present).flatMap(([kind, isPresent]) => (isPresent ? [] : [kind]));
}
