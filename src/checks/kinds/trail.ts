import { isObject, type Json } from "../../json.ts";
import { absent, type CheckKind, fault, type Outcome, passIf, type Subject } from "../contract.ts";
import { repeatedQueries, toolsIn } from "../steps.ts";
import type { BoundCheck } from "../types.ts";
import { listOf, quote, quoteAll, valueAt } from "../values.ts";

interface Demand {
  wants: string;
  test(subject: Subject): Outcome;
}

export const trail: CheckKind = {
  bind(spec, { suite }) {
    const demands = demandsOf(spec).length;
    if (demands === 0) {
      fault(
        "The trail check asks for nothing.",
        "Give it min_iterations, max_iterations, stop_reason, min_count, tools or max_repeated_queries.",
      );
    }
    if (suite.command !== undefined) return spec;
    if (demands > listOf(spec.tools).length) {
      fault(
        "Only a command reports a trail.",
        'In a suite with a prompt, the trail check takes "tools" alone.',
      );
    }
    return { ...spec, toolsInAnswer: true };
  },

  grade(check, subject) {
    const outcomes = demandsOf(check).map(({ test }) => test(subject));
    const missing = outcomes.find((outcome) => outcome.absent);
    // Forbidding several things forbids each of them.
    const isMet = check.not ? outcomes.some(({ pass }) => pass) : outcomes.every(({ pass }) => pass);
    const reasons = outcomes.filter(({ pass }) => pass === isMet).map(({ reason }) => reason);
    return missing ?? passIf(isMet, reasons.join("; "));
  },

  describe: (check) =>
    demandsOf(check)
      .map(({ wants }) => wants)
      .join(check.not ? " or " : ", "),
};

function demandsOf(check: BoundCheck): Demand[] {
  const {
    min_iterations,
    max_iterations,
    stop_reason,
    min_count = {},
    tools = [],
    max_repeated_queries,
  } = check;
  const given = <T>(option: T | undefined, demand: (option: T) => Demand) =>
    option === undefined ? [] : [demand(option)];
  return [
    ...given(min_iterations, (least) => iterations(`at least ${least}`, (count) => count >= least)),
    ...given(max_iterations, (most) => iterations(`at most ${most}`, (count) => count <= most)),
    ...given(stop_reason, stopsFor),
    ...Object.entries(min_count).map(([stage, least]) => reaches(stage, least)),
    ...tools.map((tool) => calls(tool, check)),
    ...given(max_repeated_queries, repeatsAtMost),
  ];
}

const NO_TRAIL = absent("no trail was reported");

function iterations(limit: string, isWithin: (count: number) => boolean): Demand {
  return {
    wants: `${limit} iterations`,
    test({ agent }) {
      if (!agent?.trail) return NO_TRAIL;
      const count = Object.keys(agent.trail).length;
      return passIf(isWithin(count), `iterations: ${count} (${limit})`);
    },
  };
}

function stopsFor(reasons: string | string[]): Demand {
  const wanted = quoteAll(listOf(reasons), "or");
  return {
    wants: `stops for ${wanted}`,
    test({ agent }) {
      if (agent?.stopReason === undefined) return absent("no stop reason was reported");
      const isWanted = listOf(reasons).includes(agent.stopReason);
      return passIf(isWanted, `stopped for ${quote(agent.stopReason)}${isWanted ? "" : `, not ${wanted}`}`);
    },
  };
}

function reaches(stage: string, least: number): Demand {
  return {
    wants: `at least ${least} at ${stage}`,
    test({ agent }) {
      const count = valueAt(agent?.funnel ?? {}, stage);
      if (typeof count !== "number") return absent(`the funnel has no stage ${quote(stage)}`);
      return passIf(count >= least, `${stage}: ${count} (at least ${least})`);
    },
  };
}

function calls(tool: string, { toolsInAnswer }: BoundCheck): Demand {
  return {
    wants: `calls ${tool}`,
    test(subject) {
      const steps = subject.agent?.trail ?? ownToolCalls(subject.json()) ?? (toolsInAnswer ? [] : undefined);
      if (steps === undefined) return NO_TRAIL;
      const isCalled = toolsIn(steps).includes(tool);
      return passIf(isCalled, `${isCalled ? "called" : "did not call"} ${tool}`);
    },
  };
}

function ownToolCalls(answer: Json | undefined): Json | undefined {
  return isObject(answer) && answer.tool_calls ? { tool_calls: answer.tool_calls } : undefined;
}

function repeatsAtMost(most: number): Demand {
  return {
    wants: `at most ${most} repeated queries`,
    test({ agent }) {
      if (!agent?.trail) return NO_TRAIL;
      const repeated = repeatedQueries(Object.values(agent.trail));
      if (!repeated) return absent('the trail has no "query" or "queries"');
      const example = repeated[0] === undefined ? "" : `, such as ${quote(repeated[0])}`;
      return passIf(
        repeated.length <= most,
        `repeated queries: ${repeated.length} (at most ${most})${example}`,
      );
    },
  };
}
