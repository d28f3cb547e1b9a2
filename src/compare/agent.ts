import { rankingMetrics } from "../checks/ranking.ts";
import { canonical, type Json } from "../json.ts";
import type { AgentRun } from "../models/types.ts";
import type { AgentComparison, AgentSummary } from "../report/types.ts";

export interface AgentCase {
  base?: AgentRun;
  head?: AgentRun;
  relevant?: Json;
  broken: boolean;
}

/** A stage has lost ground when its count falls by more than this share. */
const LOSS = 0.1;

export function compareAgents(cases: AgentCase[]): AgentComparison | undefined {
  const head = summariseAgent(cases, "head");
  if (!head) return undefined;
  // Broken cases show the cause undiluted by those that the change left alone.
  const broken = cases.filter((testCase) => testCase.broken);
  const telling = broken.length > 0 ? broken : cases;
  const [before, after] = [
    summariseAgent(telling, "base")?.funnel ?? {},
    summariseAgent(telling, "head")?.funnel ?? {},
  ];
  const losing = Object.entries(before).find(
    ([stage, count]) => (after[stage] ?? Infinity) < count * (1 - LOSS),
  );
  return { base: summariseAgent(cases, "base"), head, losingStage: losing?.[0] ?? null };
}

function summariseAgent(cases: AgentCase[], side: "base" | "head"): AgentSummary | null {
  const runs = cases.flatMap((testCase) =>
    testCase[side] ? [{ ...testCase[side], relevant: testCase.relevant }] : [],
  );
  if (runs.length === 0) return null;
  const mean = (values: number[]) =>
    values.length > 0 ? values.reduce((a, b) => a + b) / values.length : null;
  const precisionAt = (k: number) =>
    mean(
      runs.flatMap(({ ranking, relevant }) =>
        ranking && relevant ? [rankingMetrics(ranking, relevant, k).precision] : [],
      ),
    );

  const funnels = runs.flatMap(({ funnel }) => (funnel ? [funnel] : []));
  const stages = [...new Set(funnels.flatMap(Object.keys))];
  const stopReasons = new Map<string, number>();
  for (const { stopReason } of runs)
    if (stopReason) stopReasons.set(stopReason, (stopReasons.get(stopReason) ?? 0) + 1);
  return {
    // A run that never reached a stage brought nothing to it.
    funnel: Object.fromEntries(
      stages.map((stage) => [stage, mean(funnels.map((funnel) => funnel[stage] ?? 0)) ?? 0]),
    ),
    precisionAt5: precisionAt(5),
    precisionAt10: precisionAt(10),
    iterations: mean(runs.flatMap(({ trail }) => (trail ? [Object.keys(trail).length] : []))),
    stopReasons: Object.fromEntries(stopReasons),
  };
}

/** The first step at which two trails differ in more than the wording of their reasoning. */
export function firstParting(base: AgentRun["trail"], head: AgentRun["trail"]): string | undefined {
  if (!base || !head) return undefined;
  const substance = (step: Json | undefined) =>
    canonical(
      JSON.parse(JSON.stringify(step ?? null), (key, value) => (key === "reasoning" ? undefined : value)),
    );
  for (const iteration of Object.keys({ ...base, ...head })) {
    const [before, after] = [base[iteration], head[iteration]];
    if (!before || !after) return `iteration ${iteration}, which only ${before ? "base" : "head"} ran`;
    const agent = Object.keys({ ...before, ...after }).find(
      (name) => substance(before[name]) !== substance(after[name]),
    );
    if (agent) return `iteration ${iteration}, ${agent}`;
  }
  return undefined;
}
