import { modelsUsedBy } from "../checks/describe.ts";
import type { Caller } from "../models/types.ts";
import type { SuitePlan } from "../plan/suite-plan.ts";
import { EvaluationError, mapOrReportAll } from "../problem.ts";

/** Reports every missing key and uncountable budget before anything is paid for. */
export async function refuseUnreachableModels(caller: Caller, plans: SuitePlan[]): Promise<void> {
  const models = new Set<string>();
  for (const { base, head, cases } of plans) {
    for (const side of [head, base]) if (side?.subject.model) models.add(side.subject.model);
    for (const { testCase } of cases) for (const model of modelsUsedBy(testCase.yardstick)) models.add(model);
  }
  await mapOrReportAll(models, async (model) => {
    const problems = await caller.problemsWith(model);
    if (problems.length > 0) throw new EvaluationError(problems);
  });
}
