import { join } from "node:path";
import { checkBinder } from "../checks/bind.ts";
import { describeInput, likenessKey } from "../dataset/likeness.ts";
import { type NewCase, toRow } from "../dataset/to-row.ts";
import { digest } from "../json.ts";
import { EvaluationError, mapOrReportAll, problemsOf, suggestName } from "../problem.ts";
import { goldenCase, isEmpty, type Judgement } from "../production/golden.ts";
import { type LoggedRun, readRuns } from "../production/runs.ts";
import { type Candidate, rankBySuspicion } from "../production/suspicion.ts";
import { clip } from "../report/document.ts";
import { singleLine } from "../report/escape.ts";
import { counted } from "../report/format.ts";
import { datasetPaths, readSuiteCases } from "../suite/cases.ts";
import { appendToDataset, readNamedFile } from "./files.ts";
import { say, sayProblems } from "./output.ts";
import { chooseSuite, openProject } from "./project.ts";
import { openQuestions, type Questions } from "./questions.ts";

export interface PromoteFlags {
  config?: string;
  suite?: string;
  to?: string;
  list?: boolean;
  id?: string[];
  expected?: string;
  keepOutput?: boolean;
  relevant?: string;
  shouldStop?: "yes" | "no";
}

type Add = (run: LoggedRun, judgement: Judgement) => Promise<void>;

const LISTED = 20;

export async function promote(source: string, flags: PromoteFlags): Promise<number> {
  const { repository, head, config } = await openProject(flags.config);
  const suite = chooseSuite(config, flags.suite);
  const cases = await readSuiteCases(suite, head);
  const variables = [...new Set(cases.flatMap(({ vars }) => Object.keys(vars)))];
  const runs = await readRuns(await readNamedFile(source), source, suite.name, variables);
  const target = flags.to ? repository.relative(flags.to) : ((await datasetPaths(suite, head))[0] ?? "");

  const known = new Set(cases.map(({ vars }) => likenessKey(vars)));
  const ids = new Set(cases.map(({ id }) => id));
  const isNew = ({ run }: Candidate) => !known.has(likenessKey(run.vars));
  const bind = checkBinder(suite, head);
  const add: Add = async (run, judgement) => {
    if (known.has(likenessKey(run.vars))) return say(`${run.id} is already a case.`);
    const id = ids.has(run.id) ? `${run.id}-${digest(run.vars).slice(0, 6)}` : run.id;
    const golden: NewCase = { ...goldenCase(run, judgement), id };
    // Refuses a case that the suite could not grade, such as one without the labels that its checks read.
    await bind({ ...golden, critical: false, smoke: false, weight: 1, file: source, line: 0 });
    await appendToDataset(join(repository.root, target), [toRow(golden, suite.columns)]);
    known.add(likenessKey(run.vars));
    ids.add(id);
    say(`Added ${id} to ${target}.`);
  };

  const ranked = rankBySuspicion(runs);
  const candidates = flags.id
    ? await mapOrReportAll(flags.id, (id) => find(ranked, id))
    : ranked.filter(isNew);
  if (!isEmpty(judgementFrom(flags, { output: "" }))) {
    if (!flags.id) throw new EvaluationError({ message: "Say with --id which run the judgement is about." });
    for (const { run } of candidates) await add(run, judgementFrom(flags, run));
    return 0;
  }
  say(`${counted(candidates.length, "run")} of ${runs.length} to look at, the suspicious ones first:`);
  for (const candidate of flags.list ? candidates : candidates.slice(0, LISTED))
    say(`  ${describe(candidate)}`);
  if (!flags.list) await interview(candidates, isNew, add);
  return 0;
}

function find(candidates: Candidate[], id: string): Candidate {
  const found = candidates.find(({ run }) => run.id === id);
  if (found) return found;
  throw new EvaluationError({
    message: `There is no run "${id}".`,
    help: suggestName(
      id,
      candidates.map(({ run }) => run.id),
    ),
  });
}

function describe({ run, signs }: Candidate): string {
  return singleLine(
    `${run.id}  ${clip(describeInput(run.vars), 70)}${signs.length > 0 ? `  [${signs.join("; ")}]` : ""}`,
  );
}

function judgementFrom(flags: PromoteFlags, { output }: Pick<LoggedRun, "output">): Judgement {
  return {
    expected: flags.keepOutput ? output : flags.expected,
    relevant: listFrom(flags.relevant),
    shouldStop: flags.shouldStop && flags.shouldStop === "yes",
  };
}

function listFrom(text: string | undefined): string[] | undefined {
  const items = text
    ?.split(",")
    .map((item) => item.trim())
    .filter(Boolean);
  return items?.length ? items : undefined;
}

async function interview(
  candidates: Candidate[],
  isNew: (candidate: Candidate) => boolean,
  add: Add,
): Promise<void> {
  const questions = openQuestions();
  try {
    for (const candidate of candidates) {
      if (!isNew(candidate)) continue;
      const { run } = candidate;
      say(`\n${describe(candidate)}`);
      const shown = {
        Input: describeInput(run.vars),
        Output: run.output,
        Corrected: run.corrected,
        Ranking: run.ranking?.join(", "),
      };
      for (const [name, text] of Object.entries(shown)) if (text) say(`${name}: ${clip(text, 2000)}`);
      const choice = await questions.choose("Make it a case?", ["yes", "no", "quit"]);
      if (choice === "no") continue;
      if (choice !== "yes") return;
      const judgement = await askJudgement(run, questions);
      if (isEmpty(judgement)) say("Nothing was said about it, so it was not added.");
      else await add(run, judgement).catch((error) => sayProblems(problemsOf(error)));
    }
  } finally {
    questions.close();
  }
}

async function askJudgement({ ranking, iterations }: LoggedRun, questions: Questions): Promise<Judgement> {
  const relevant =
    ranking && (await questions.ask("Which items were relevant? Ids with commas; Enter for none:"));
  const stop =
    iterations &&
    (await questions.choose(`Was it right to stop after ${counted(iterations, "iteration")}?`, [
      "yes",
      "no",
      "unsure",
    ]));
  const expected = await questions.ask("The right answer; Enter for none:");
  return {
    expected: expected || undefined,
    relevant: listFrom(relevant),
    shouldStop: stop === "yes" || stop === "no" ? stop === "yes" : undefined,
  };
}
