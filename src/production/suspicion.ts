import type { LoggedRun } from "./runs.ts";

export interface Candidate {
  run: LoggedRun;
  /** Why it deserves a look; empty for an ordinary run. */
  signs: string[];
}

/** A stage is starved below this share of what it usually gets. */
const STARVED = 1 / 3;

/** The most suspicious first. "Usual" is the median of the runs given. */
export function rankBySuspicion(runs: LoggedRun[]): Candidate[] {
  const usualIterations = median(runs.flatMap(({ iterations }) => iterations ?? []));
  const stages = [...new Set(runs.flatMap(({ funnel }) => Object.keys(funnel)))];
  const usualCounts = new Map(
    stages.map((stage) => [stage, median(runs.flatMap(({ funnel }) => funnel[stage] ?? []))]),
  );

  function signsOf({ corrected, iterations, stopReason, funnel }: LoggedRun): string[] {
    const starved = Object.entries(funnel).find(
      ([stage, count]) => count === 0 || count < STARVED * (usualCounts.get(stage) ?? 0),
    );
    const stoppedEarly =
      (iterations ?? Infinity) < usualIterations || /early|error|timeout|abort|fail/i.test(stopReason ?? "");
    return [
      corrected === undefined ? [] : "corrected by a person",
      starved ? `${starved[0]} starved (${starved[1]}, usually ${usualCounts.get(starved[0])})` : [],
      stoppedEarly ? `stopped early${stopReason ? ` (${stopReason})` : ""}` : [],
    ].flat();
  }
  const weight = ({ run, signs }: Candidate) => signs.length + (run.corrected === undefined ? 0 : 2);
  return runs.map((run) => ({ run, signs: signsOf(run) })).sort((a, b) => weight(b) - weight(a));
}

function median(values: number[]): number {
  return values.sort((a, b) => a - b)[Math.floor(values.length / 2)] ?? 0;
}
