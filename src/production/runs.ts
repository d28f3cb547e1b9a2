import { jsonLinesRows } from "../dataset/document-rows.ts";
import { isCaseKey } from "../dataset/keys.ts";
import { parseJson } from "../formats/json.ts";
import { asText, digest, isObject, type Json, type JsonObject } from "../json.ts";
import { EvaluationError, mapOrReportAll } from "../problem.ts";
import type { Report } from "../report/types.ts";

/** One run of the team's app, from its log or from a report. */
export interface LoggedRun {
  id: string;
  vars: JsonObject;
  output?: string;
  /** What a person put in the output's place. */
  corrected?: string;
  ranking?: string[];
  funnel: Record<string, number>;
  stopReason?: string;
  iterations?: number;
}

/** `variables` are the names that the suite's cases use; a log may give them at the top level of a line. */
export async function readRuns(
  text: string,
  file: string,
  suite: string,
  variables: string[],
): Promise<LoggedRun[]> {
  const runs = /\.json$/i.test(file)
    ? runsOfReport(text, file, suite)
    : await runsOfLog(text, file, variables);
  if (runs.length > 0) return runs;
  throw new EvaluationError({ file, message: `It holds no run of suite "${suite}".` });
}

async function runsOfLog(text: string, file: string, variables: string[]): Promise<LoggedRun[]> {
  return mapOrReportAll(await jsonLinesRows(text, file), ({ asTyped: entry, value, line }) => {
    const group = entry.vars ?? entry.inputs;
    const isVariable = ([name]: [string, Json]) =>
      (name === "input" || variables.includes(name)) && !isCaseKey(name);
    const vars = isObject(group) ? group : Object.fromEntries(Object.entries(entry).filter(isVariable));
    if (Object.keys(vars).length === 0) {
      const help = `Give each line "vars", or the keys that the cases use: ${variables.join(", ") || "input"}.`;
      throw new EvaluationError({ file, line, message: "This line has no input.", help });
    }
    const { ranking, funnel, trail } = value;
    const textOf = (part: Json | undefined) => (part == null || part === false ? undefined : asText(part));
    return {
      id: textOf(entry.id) ?? `run-${digest(vars).slice(0, 8)}`,
      vars,
      output: textOf(entry.output),
      corrected: textOf(entry.corrected),
      ranking: Array.isArray(ranking)
        ? ranking.map((item) => asText(isObject(item) ? (item.id ?? item) : item))
        : undefined,
      funnel: Object.fromEntries(
        Object.entries(isObject(funnel) ? funnel : {}).map(([stage, count]) => [stage, Number(count)]),
      ),
      stopReason: textOf(entry.stop_reason),
      iterations: trail && typeof trail === "object" ? Object.keys(trail).length : undefined,
    };
  });
}

function runsOfReport(text: string, file: string, suite: string): LoggedRun[] {
  const report = parseJson(text, file).value as Partial<Report> | null;
  if (report?.version !== 1 || !Array.isArray(report.suites) || report.run?.private) {
    const help =
      "Give the report.json of a run that is not private, or a log with one JSON object a line (.jsonl).";
    throw new EvaluationError({ file, message: "This is not a report that holds inputs.", help });
  }
  const named = report.suites.filter(({ name }) => name === suite);
  return (named.length > 0 ? named : report.suites)
    .flatMap(({ cases }) => cases)
    .map(({ id, input, vars = { input }, head }) => {
      const { ranking, funnel = {}, stopReason, trail } = head?.agent ?? {};
      return {
        id,
        vars,
        output: head?.answer,
        ranking,
        funnel,
        stopReason,
        iterations: trail && Object.keys(trail).length,
      };
    });
}
