import { isObject, type Json, type JsonObject } from "../../json.ts";
import { suggestName } from "../../problem.ts";
import { isCaseKey } from "../keys.ts";
import { type Row, refuse, refuseTooManyCases } from "../row.ts";
import { HELP_FOR_OPTION, toCheck } from "./assertions.ts";
import { refuseComputedVariables } from "./values.ts";

const TEST_KEYS = ["description", "vars", "assert", "metadata", "options"];
/** Options that change no verdict, or that we follow. */
const UNDERSTOOD_OPTIONS = ["runSerially", "disableConversationVar", "disableVarExpansion"];

const HELP_FOR_SETTING = new Map([
  ...HELP_FOR_OPTION,
  ["threshold", "Remove it: a case passes when all its checks do."],
  ["assertScoringFunction", 'Use a "command" check.'],
  ["providerOutput", 'Remove it, or answer from a "command" suite.'],
  ["providers", "Give each model a suite of its own."],
  ["prompts", "Give each prompt a suite of its own."],
  ["prefix", "Put the text into the prompt, or into a variable."],
  ["suffix", "Put the text into the prompt, or into a variable."],
  ["repeat", 'Use the suite\'s "repeats".'],
]);

/** A test with no assertions of its own is known by having `vars` and more of promptfoo's keys, and no others. */
export function isPromptfooTest({ value }: Row): boolean {
  if (Object.hasOwn(value, "assert")) return true;
  if (!Object.hasOwn(value, "vars")) return false;
  const keys = Object.keys(value);
  return keys.length > 1 && keys.every((key) => TEST_KEYS.includes(key) || HELP_FOR_SETTING.has(key));
}

/** The rows, in our own keys, that one of promptfoo's tests stands for. Our keys may be mixed in. */
export function fromPromptfooTest(row: Row): Row[] {
  refuseSettings(row);
  const { assert: typedAssertions = [], description, metadata } = row.asTyped;
  const { assert: assertions = [] } = row.value;
  if (!Array.isArray(assertions) || !Array.isArray(typedAssertions)) {
    refuse(
      row,
      '"assert" must be a list of assertions.',
      'Start each with a dash, as in "- { type: contains, value: refund }".',
    );
  }
  const tags = tagsOf(metadata);
  const combinations = combinationsOf(row);
  return combinations.map((vars, index) => {
    refuseComputedVariables(vars, row);
    const checks = typedAssertions.map((typed, at) => toCheck(assertions[at], typed, vars, row));
    const inOurKeys = (test: JsonObject, ownVars: Json): JsonObject => ({
      notes: description ?? null,
      tags,
      ...Object.fromEntries(Object.entries(test).filter(([key]) => isCaseKey(key))),
      ...(test.id && combinations.length > 1 && { id: `${test.id}-${index + 1}` }),
      vars: ownVars,
      checks: [...checks, test.checks ?? []].flat(),
    });
    return {
      ...row,
      value: inOurKeys(row.value, row.value.vars ?? {}),
      asTyped: inOurKeys(row.asTyped, vars),
    };
  });
}

function refuseSettings(row: Row): void {
  const { options } = row.value;
  const [setting] = [
    ...Object.keys(row.value).filter((key) => !TEST_KEYS.includes(key) && !isCaseKey(key)),
    ...Object.keys(isObject(options) ? options : {}).filter((key) => !UNDERSTOOD_OPTIONS.includes(key)),
  ];
  if (setting === undefined) return;
  const help = `Remove it, or move it under "vars" if it is a variable. ${suggestName(setting, [...TEST_KEYS, "critical"])}`;
  refuse(row, `"${setting}" in a promptfoo test is not supported.`, HELP_FOR_SETTING.get(setting) ?? help);
}

/** promptfoo runs a test once for each text in a variable that is a list of texts. */
function combinationsOf(row: Row): JsonObject[] {
  const vars = row.asTyped.vars ?? {};
  if (!isObject(vars))
    refuse(
      row,
      '"vars" must map the names of variables to their values.',
      "Write them out; files of variables are not loaded.",
    );
  const { options, vars: plain } = row.value;
  if (!isObject(plain) || (isObject(options) && options.disableVarExpansion)) return [vars];
  let combinations = [vars];
  for (const [name, values] of Object.entries(plain)) {
    if (!Array.isArray(values) || typeof values[0] !== "string") continue;
    refuseTooManyCases(combinations.length * values.length, row.file);
    const typed = (vars[name] ?? values) as Json[];
    combinations = combinations.flatMap((others) => typed.map((value) => ({ ...others, [name]: value })));
  }
  return combinations;
}

/** `category: billing` is the tag `category:billing`, and each item of `tags` is a tag. */
function tagsOf(metadata: Json | undefined): string[] {
  return Object.entries(isObject(metadata) ? metadata : {}).flatMap(([key, values]) =>
    [values]
      .flat()
      .filter((value) => typeof value !== "object")
      .map((value) => (key === "tags" ? String(value) : `${key}:${value}`)),
  );
}
