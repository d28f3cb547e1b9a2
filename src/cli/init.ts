import { lstatSync } from "node:fs";
import { mkdir, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { dump } from "js-yaml";
import { DEFAULT_CONFIG, loadConfig } from "../config/load.ts";
import { defaultBranch } from "../git/merge-base.ts";
import { isOutside, outsideFile } from "../git/refusals.ts";
import { openRepository, type Repository } from "../git/repository.ts";
import type { Revision } from "../git/revision.ts";
import { discover, type Proposal } from "../init/discover.ts";
import { fromPromptfoo, PROMPTFOO_CONFIG } from "../init/from-promptfoo.ts";
import { defaultModel, type Keys, keysFor, takesTemperature } from "../init/model.ts";
import { nightlyWorkflow, pullRequestWorkflow } from "../init/workflows.ts";
import type { Json } from "../json.ts";
import { loadHead } from "../plan/suite-plan.ts";
import { describeProblem, EvaluationError, problemsOf } from "../problem.ts";
import { counted } from "../report/format.ts";
import { say } from "./output.ts";

export interface InitFlags {
  model?: string;
  nightly?: boolean;
}

export async function init(flags: InitFlags): Promise<number> {
  const repository = await openRepository(process.cwd());
  const create = (path: string, text: string) => createFile(repository, path, text);
  const tree = () => repository.workingTree({ untracked: true });

  const head = await tree();
  if ((await head.idOf(DEFAULT_CONFIG)) === null) {
    const proposal = await propose(head);
    for (const remark of proposal.remarks) say(remark);
    const config = await configFor(proposal, flags.model ?? proposal.model ?? defaultModel(process.env));
    for (const [path, text] of Object.entries({ ...proposal.files, [DEFAULT_CONFIG]: config }))
      await create(path, text);
  } else say(`Kept ${DEFAULT_CONFIG} as it is.`);

  const { models, isSound } = await trySuites(await tree());
  const keys = keysFor(models);
  await create(
    ".github/workflows/prompt-evals.yml",
    pullRequestWorkflow(keys, await defaultBranchName(repository)),
  );
  if (flags.nightly) await create(".github/workflows/prompt-evals-nightly.yml", nightlyWorkflow(keys));
  say(
    `\nNext:\n${nextSteps(keys, flags)
      .map((step, index) => `  ${index + 1}. ${step}`)
      .join("\n")}`,
  );
  return isSound ? 0 : 2;
}

function toYaml(value: Json): string {
  return dump(value, { noRefs: true, lineWidth: -1 });
}

async function propose(head: Revision): Promise<Proposal> {
  const imported: Proposal = { suites: {}, files: {}, remarks: [] };
  for (const file of head.paths.filter((path) => PROMPTFOO_CONFIG.test(path)))
    await fromPromptfoo(head, file, imported, toYaml);
  return Object.keys(imported.suites).length > 0 ? imported : discover(head);
}

async function configFor({ suites }: Proposal, model: string): Promise<string> {
  if (Object.keys(suites).length === 0) {
    throw new EvaluationError({
      message: "No prompt with a dataset was found, so nothing was written.",
      help: 'Put a prompt in prompts/NAME.md and cases in evals/NAME.yml, such as "- { input: Where is my card?, expected: delivery }", and run init again.',
    });
  }
  const text = toYaml({
    model,
    judge: model,
    ...(takesTemperature(model) && { params: { temperature: 0 } }),
    suites,
  });
  await loadConfig({ read: async () => Buffer.from(text) }, DEFAULT_CONFIG);
  return text;
}

/** Loads every suite as a run would, so that what still needs mending shows now and not in the first PR. */
async function trySuites(head: Revision): Promise<{ models: string[]; isSound: boolean }> {
  const models: string[] = [];
  let isSound = true;
  for (const suite of (await loadConfig(head, DEFAULT_CONFIG)).suites) {
    models.push(...[suite.model, suite.embedding, ...suite.judge].flatMap((model) => model ?? []));
    try {
      const { side, cases } = await loadHead(suite, head);
      if (side.subject.model) models.push(side.subject.model);
      say(
        `Suite ${suite.name}: ${suite.prompt ?? suite.command}, ${counted(cases.length, "case")}, ${side.subject.model ?? "its own models"}.`,
      );
    } catch (error) {
      isSound = false;
      say(`Suite ${suite.name} needs mending:`);
      for (const problem of problemsOf(error).slice(0, 5)) say(`  ${describeProblem(problem)}`);
    }
  }
  return { models, isSound };
}

async function createFile({ root }: Repository, path: string, text: string): Promise<void> {
  if (isOutside(path)) throw outsideFile(path);
  const target = join(root, path);
  if (lstatSync(target, { throwIfNoEntry: false })) return say(`Kept ${path} as it is.`);
  await mkdir(dirname(target), { recursive: true });
  await writeFile(target, text, { flag: "wx" });
  say(`Wrote ${path}.`);
}

async function defaultBranchName(repository: Repository): Promise<string> {
  const name = await repository
    .git(["rev-parse", "--abbrev-ref", (await defaultBranch(repository)) ?? "HEAD"])
    .catch(() => "main");
  return name.trim().replace(/^origin\//, "");
}

function nextSteps({ secrets, variables }: Keys, { nightly }: InitFlags): string[] {
  return [
    `Check that "model" in ${DEFAULT_CONFIG} is the one that production uses.`,
    ...secrets.map((name) => `Add the repository secret ${name}: gh secret set ${name}`),
    ...variables.map((name) => `Add the repository variable ${name}: gh variable set ${name}`),
    "Commit these files and push.",
    'Make the job "evals" a required check, under Settings, Rules.',
    nightly
      ? "For the nightly trend in Slack, add the secret SLACK_WEBHOOK_URL."
      : "To catch a model that changes under you, add a nightly workflow: prompt-evals init --nightly",
  ];
}
