import { fault } from "../checks/contract.ts";
import type { SuiteConfig } from "../config/types.ts";
import { parseJson } from "../formats/json.ts";
import { suggestName } from "../problem.ts";
import type { Report } from "../report/types.ts";
import { agreementOf } from "../review/kappa.ts";
import { type LabelsFile, openLabelsFile } from "../review/labels-file.ts";
import { type JudgedAnswer, judgedAnswers } from "../review/sample.ts";
import { readNamedFile } from "./files.ts";
import { say } from "./output.ts";
import { openProject } from "./project.ts";
import { openQuestions, type Questions } from "./questions.ts";

interface Session {
  suite: SuiteConfig;
  answers: JudgedAnswer[];
  file: LabelsFile;
}

/** A person grades a sample of a report's judged answers, without seeing the judge's verdicts. */
export async function review(
  reportPath: string,
  flags: { suite?: string; sample: number; config: string },
): Promise<number> {
  if (!(flags.sample > 0 && flags.sample <= 100)) {
    fault("--sample is not a percentage.", "Give a number above 0 and up to 100.");
  }
  const judged = judgedSuites(await readReport(reportPath), flags.suite);
  const { repository, config } = await openProject(flags.config);
  const sessions = judged.map(({ name, answers }) => {
    const suite =
      config.suites.find((known) => known.name === name) ??
      fault(`${config.path} has no suite "${name}".`, "Check out the report's branch, or give --config.");
    return { suite, answers, file: openLabelsFile(repository.root, suite.labels) };
  });
  const questions = openQuestions();
  try {
    for (const session of sessions) if (!(await collectLabels(session, flags.sample, questions))) break;
  } finally {
    questions.close();
  }
  for (const session of sessions) printAgreement(session);
  return 0;
}

async function readReport(path: string): Promise<Report> {
  const help = 'Give the report.json that "prompt-evals run --out DIR" writes.';
  const report = parseJson(await readNamedFile(path), path).value as Report | null;
  if (report?.version !== 1 || !report.run || !Array.isArray(report.suites))
    fault(`${path} is not a report.`, help);
  if (report.run.private) {
    fault(
      `${path} is private, so it holds no answers.`,
      'Make a report on your own machine with "private" off.',
    );
  }
  return report;
}

function judgedSuites(report: Report, only?: string) {
  const all = report.suites
    .map((suite) => ({ name: suite.name, answers: judgedAnswers(suite) }))
    .filter(({ answers }) => answers.length > 0);
  if (all.length === 0) fault("No answer in this report was judged.", "Run a suite that has a judge check.");
  const chosen = all.filter(({ name }) => only === undefined || name === only);
  if (chosen.length > 0) return chosen;
  const names = all.map(({ name }) => name);
  return fault(`The report has no judged answers in a suite "${only}".`, suggestName(String(only), names));
}

/** False once the person has quit. */
async function collectLabels({ suite, answers, file }: Session, percent: number, questions: Questions) {
  const sample = answers.slice(0, Math.ceil((answers.length * percent) / 100));
  const open = sample.filter(({ key }) => !file.labels.has(key));
  say(
    `${suite.name}: ${sample.length} of ${answers.length} judged answers sampled, ${open.length} to grade.`,
  );
  if (open.length > 0) for (const criterion of ownCriteria(suite)) say(indented(criterion));
  for (const [index, { id, input, expected, answer }] of open.entries()) {
    say(`\n── ${index + 1} of ${open.length}: ${id}`);
    say(`Input\n${indented(input)}\nExpected\n${indented(expected)}\nAnswer\n${indented(answer)}`);
    const reply = await questions.choose("Should it pass?", ["yes", "no", "skip", "quit"]);
    if (reply === undefined || reply === "quit") return false;
    if (reply !== "skip") file.add({ version: 1, id, input, answer, pass: reply === "yes" });
  }
  return true;
}

/** A report names the criteria; only the config says what they ask. */
function ownCriteria({ checks }: SuiteConfig): string[] {
  return checks.flatMap(({ criteria = [] }) =>
    Array.isArray(criteria) ? [] : Object.entries(criteria).map(([name, asks]) => `${name}: ${asks}`),
  );
}

function printAgreement({ suite, answers, file }: Session): void {
  const pairs = answers.flatMap(({ key, id, judgePassed }) => {
    const label = file.labels.get(key);
    return label ? { id, person: label.pass, judge: judgePassed } : [];
  });
  const found = agreementOf(pairs);
  if (!found) {
    say(`\n${suite.name}: no answer in this report has a label.`);
    return;
  }
  const disputed = pairs.filter(({ person, judge }) => person !== judge);
  const kappa = found.kappa?.toFixed(2) ?? "is undefined while every verdict is the same";
  const agreed = `${found.labels - disputed.length} of ${found.labels} labels (${Math.round(found.agreement * 100)}%)`;
  say(`\n${suite.name}: the judge agrees with ${agreed}; Cohen's kappa ${kappa}.`);
  for (const { id, judge } of disputed) {
    say(
      indented(
        `${id}: the judge ${judge ? "passed an answer that you failed" : "failed an answer that you passed"}`,
      ),
    );
  }
  say(`The labels are in ${suite.labels}. Commit it, so that a changed judge is measured against them.`);
}

/** So that no line of an answer can pass for one of ours. */
function indented(text: string): string {
  return `  ${text.replaceAll("\n", "\n  ")}`;
}
