import type { CaseSide } from "../../src/report/types.ts";
import { configWith, labellingProject } from "./labelling.ts";
import type { Call, Reply } from "./model-server.ts";
import type { Evaluated, FileSet } from "./repository.ts";

export const JUDGE = "acme:judge";

/** A case's keys, and what the model under test answers to it. */
export type AnsweredCase = { answer: Reply } & Record<string, unknown>;

interface Setup {
  suite?: object;
  files?: FileSet;
  /** Replies for every model but the one under test. */
  grader?: (call: Call) => Reply;
}

/** A project in which the model gives each case, named by its id, the answer that stands beside it. */
export async function gradingProject(
  cases: Record<string, AnsweredCase>,
  { suite, files, grader }: Setup = {},
) {
  const dataset = Object.entries(cases).map(([id, { answer: _, ...keys }]) => ({ id, input: id, ...keys }));
  const { model, repo } = await labellingProject(
    { "prompt-evals.yml": configWith(suite, { judge: JUDGE }), "cases.yml": dataset, ...files },
    (call) => (call.model === "large" ? cases[call.user]?.answer : (grader?.(call) ?? { status: 400 })),
  );
  return { repo, model, graderCalls: () => model.calls.filter((call) => call.model !== "large") };
}

/** Head's result by case id. */
export function resultsOf({ report, output }: Evaluated): Record<string, CaseSide> {
  if (report.verdict === "error") throw new Error(output);
  const cases = report.suites.flatMap((suite) => suite.cases);
  return Object.fromEntries(cases.flatMap(({ id, head }) => (head ? [[id, head]] : [])));
}

export function problemsOfRun({ report }: Evaluated): string[] {
  const problems = [...report.problems, ...report.suites.flatMap((suite) => suite.problems)];
  return problems.map(({ message, help }) => `${message} ${help}`);
}

/** One tagged section of what a judge was sent. */
export function sectionOf(call: Call, tag: string): string | undefined {
  return new RegExp(`<${tag}-(\\w{12})>\\n(.*)\\n</${tag}-\\1>`, "s").exec(call.user)?.[2];
}
