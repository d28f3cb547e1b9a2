import type { SuiteConfig } from "../config/types.ts";
import { readText } from "../formats/text.ts";
import type { Files, Revision } from "../git/revision.ts";
import type { JsonObject } from "../json.ts";
import type { ChatRequest } from "../models/types.ts";
import { EvaluationError, mapOrReportAll } from "../problem.ts";
import { loadPrompt, syntaxOf } from "../prompt/load.ts";

/** A command in one revision. */
export interface Program {
  command: string;
  suite: SuiteConfig;
  revision: Revision;
  treeId: string;
}

export type Question = { request: ChatRequest } | { program: Program; id: string; vars: JsonObject };

/** What one side has under test: a prompt with its model, or the team's command. */
export interface Subject {
  /** The model that we call; a command calls its own. */
  model: string | null;
  suiteVars: JsonObject;
  /** Throws an EvaluationError where the prompt cannot be rendered from these variables. */
  question(caseId: string, vars: JsonObject): Question;
}

export async function loadSubject(suite: SuiteConfig, revision: Revision): Promise<Subject> {
  if (suite.command === undefined) return loadPromptSubject(suite, revision);
  const program = { command: suite.command, suite, revision, treeId: await revision.treeId() };
  const suiteVars = await loadSuiteVars(suite, revision);
  return {
    model: null,
    suiteVars,
    question: (id, vars) => ({ program, id, vars: { ...suiteVars, ...vars } }),
  };
}

export async function loadPromptSubject(suite: SuiteConfig, files: Files): Promise<Subject> {
  const path = suite.prompt ?? "";
  const prompt = await loadPrompt(files, path, syntaxOf(path, suite.syntax));
  const suiteVars = await loadSuiteVars(suite, files);
  const model = suite.ownModel ?? prompt.model ?? suite.model;
  if (!model) {
    throw new EvaluationError({
      message: `Suite "${suite.name}" has no model.`,
      help: `Add "model: provider:model" to the config, or to the front matter of ${path}.`,
    });
  }
  const params = { ...suite.params, ...prompt.params, ...suite.ownParams };
  return {
    model,
    suiteVars,
    question: (_id, vars) => ({ request: { model, messages: prompt.render(vars, suiteVars), params } }),
  };
}

async function loadSuiteVars(suite: SuiteConfig, files: Files): Promise<JsonObject> {
  const fromFiles = await mapOrReportAll(Object.entries(suite.varFiles), async ([name, path]) => [
    name,
    await readText(files, path),
  ]);
  return { ...suite.vars, ...Object.fromEntries(fromFiles) };
}
