import { posix } from "node:path";
import { toCheck } from "../dataset/promptfoo/assertions.ts";
import { readText } from "../formats/text.ts";
import { parseYaml } from "../formats/yaml.ts";
import type { Revision } from "../git/revision.ts";
import { isObject, type Json, type JsonObject } from "../json.ts";
import { EvaluationError } from "../problem.ts";
import { matcherOf } from "../suite/globs.ts";
import { freeName, type Proposal } from "./discover.ts";

export const PROMPTFOO_CONFIG = /(^|\/)promptfooconfig\.(ya?ml|json)$/;

/** One suite for each prompt. Files that the config names are used where they are; inline ones are written out. */
export async function fromPromptfoo(
  head: Revision,
  file: string,
  proposal: Proposal,
  toYaml: (value: Json) => string,
) {
  const { value, asTyped } = parseYaml(await readText(head, file), file);
  if (!isObject(value) || !isObject(asTyped))
    throw new EvaluationError({ file, message: "This is not a promptfoo config." });
  const folder = posix.dirname(file);
  const pathOf = (reference: string) => posix.join(folder, reference.replace(/^file:\/\//, ""));
  const isFile = (text: string) => text.startsWith("file://") || head.paths.includes(pathOf(text));

  const { model, params } = providerOf(listOf(value.providers ?? value.targets), file, proposal.remarks);
  proposal.model ??= model;
  const tests = listOf(value.tests);
  const inlineTests = tests.filter(isObject);
  const dataset = tests.filter((test) => typeof test === "string").map(pathOf);
  if (inlineTests.length > 0) {
    // promptfoo's config is a dataset as it stands, unless it adds to its tests.
    const standsAlone = dataset.length === 0 && !value.defaultTest && !value.scenarios;
    const path = standsAlone ? file : pathOf("evals/cases.yml");
    if (!standsAlone) proposal.files[path] = toYaml(inlineTests);
    dataset.push(path);
  }
  if (value.scenarios) proposal.remarks.push(`The scenarios in ${file} were left out; write them as tests.`);
  const shared = {
    dataset: dataset.length === 1 ? (dataset[0] ?? "") : dataset,
    ...(model && model !== proposal.model && { model }),
    ...(params && { params }),
    ...sharedByTests(value.defaultTest, asTyped.defaultTest, file),
  };

  for (const entry of listOf(value.prompts)) {
    const text = isObject(entry) ? (entry.raw ?? entry.id) : entry;
    if (typeof text !== "string" || /\.(py|[cm]?js|ts)(:\w+)?$/.test(text)) {
      proposal.remarks.push(`A prompt in ${file} is built by code; give it a "command" suite.`);
      continue;
    }
    const inlinePath = () => pathOf(`prompts/${freeName("main", proposal.suites)}.txt`);
    const paths = isFile(text) ? head.paths.filter(matcherOf([pathOf(text)])) : [inlinePath()];
    for (const prompt of paths) {
      if (!isFile(text)) proposal.files[prompt] = text;
      const source = proposal.files[prompt] ?? (await readText(head, prompt));
      const usesLogic = /\{%|\{\{[^}]*\|/.test(source);
      proposal.suites[freeName(prompt, proposal.suites)] = {
        prompt,
        ...(usesLogic && { syntax: "jinja" }),
        ...shared,
      };
    }
  }
}

function providerOf(
  providers: Json[],
  file: string,
  remarks: string[],
): { model?: string; params?: JsonObject } {
  const [first] = providers;
  const id = isObject(first) ? first.id : first;
  const [, provider, name] =
    /^(anthropic|openai|ollama):(?:(?:messages|chat|completion|responses):)?(.+)$/.exec(String(id)) ?? [];
  if (providers.length > 1) remarks.push(`Of the providers in ${file}, only the first is used.`);
  if (!name) {
    remarks.push(`The provider in ${file} has no counterpart here; check "model".`);
    return {};
  }
  const config = isObject(first) && isObject(first.config) ? first.config : {};
  // Addresses and keys come from the environment only.
  const params = Object.entries(config).filter(([key]) => !/^(api[A-Z]|headers|organization)/.test(key));
  return { model: `${provider}:${name}`, params: params.length > 0 ? Object.fromEntries(params) : undefined };
}

function sharedByTests(plain: Json | undefined, typed: Json | undefined, file: string): JsonObject {
  if (!isObject(plain) || !isObject(typed)) return {};
  const row = { value: plain, asTyped: typed, format: "yaml" as const, file, line: 0 };
  const vars = isObject(typed.vars) ? typed.vars : {};
  const checks = listOf(typed.assert).map((assertion, index) =>
    toCheck(listOf(plain.assert)[index], assertion, vars, row),
  );
  return { ...(Object.keys(vars).length > 0 && { vars }), ...(checks.length > 0 && { checks }) };
}

function listOf(value: Json | undefined): Json[] {
  return value == null ? [] : Array.isArray(value) ? value : [value];
}
