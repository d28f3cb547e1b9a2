import { asText, isObject, type Json, type JsonObject } from "../json.ts";
import type { Message } from "../models/types.ts";
import { EvaluationError } from "../problem.ts";
import { problemWithMessage } from "./prompt-file.ts";

interface Variables {
  /** Those that the prompt reads. */
  used: Set<string>;
  caseVars: JsonObject;
  suiteVars: JsonObject;
}

/** Decides the role of a rendered prompt, and whether the case's `input` follows it. No `input` is ever dropped. */
export function toConversation(
  rendered: string | Message[],
  { used, caseVars, suiteVars }: Variables,
): Message[] {
  const as = (role: string) => (typeof rendered === "string" ? [{ role, content: rendered }] : rendered);
  const fromCase = Object.keys(caseVars).filter((name) => used.has(name));
  const input = used.has("input") ? null : (caseVars.input ?? null);
  if (input === null) {
    if (fromCase.length > 0) return as("user");
    throw nothingFromCase(caseVars);
  }
  // A case that overrides a suite's variable does not turn a system prompt into a user message.
  const own = fromCase.find((name) => !Object.hasOwn(suiteVars, name));
  if (own !== undefined && as("user").at(-1)?.role === "user") throw unusedInput(own);
  return [...as("system"), ...messagesOf(input)];
}

function messagesOf(input: Json): Message[] {
  const isConversation = Array.isArray(input) && input.some((item) => isObject(item) && "role" in item);
  if (!isConversation) return [{ role: "user", content: asText(input) }];
  for (const message of input) {
    const problem = problemWithMessage(message);
    if (problem)
      throw new EvaluationError({ ...problem, message: `In the case's \`input\`: ${problem.message}` });
  }
  return input as Message[];
}

function nothingFromCase(caseVars: JsonObject): EvaluationError {
  const [name] = Object.keys(caseVars).filter((key) => key !== "input");
  return new EvaluationError({
    message:
      "Nothing of the case would reach the model: it has no `input`, and the prompt uses none of its variables.",
    help: name
      ? `Add a placeholder for "${name}" to the prompt, or set \`columns: { input: ${name} }\` on the suite.`
      : "Give the case an `input`.",
  });
}

function unusedInput(used: string): EvaluationError {
  return new EvaluationError({
    message: `The case's \`input\` would not reach the model: the prompt uses "${used}", so it is the user message.`,
    help: `Add a placeholder for "input", or keep it a system prompt by giving "${used}" a default in the suite's \`vars\`.`,
  });
}
