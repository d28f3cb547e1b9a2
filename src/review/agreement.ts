import { gradeAnswer } from "../checks/grade.ts";
import type { BoundCheck, GradingContext } from "../checks/types.ts";
import { type Agreement, agreementOf } from "./kappa.ts";
import { parseLabels } from "./labels.ts";

/** Judges the labelled answers again. Undefined where no label belongs to a case that has a judge. */
export async function measureAgreement(
  labelsText: string,
  labelsFile: string,
  judgeOf: (caseId: string) => { checks: BoundCheck[]; context: GradingContext } | undefined,
): Promise<Agreement | undefined> {
  const pairs = [...parseLabels(labelsText, labelsFile).values()].flatMap(({ id, answer, pass }) => {
    const found = judgeOf(id);
    const judges = found?.checks.filter(({ type }) => type === "judge") ?? [];
    if (!found || judges.length === 0) return [];
    const graded = gradeAnswer(judges, { text: answer, usage: null, latencyMs: 0 }, found.context);
    return graded.then((verdict) => ({ person: pass, judge: verdict.pass }));
  });
  return agreementOf(await Promise.all(pairs));
}
