import { distance } from "fastest-levenshtein";
import { parseYaml } from "../formats/yaml.ts";
import { isObject, type Json, type JsonObject } from "../json.ts";
import { EvaluationError, type Problem } from "../problem.ts";
import type { Source } from "./types.ts";

export interface Settings {
  model?: string;
  params: JsonObject;
}

const SETTINGS = ["model", "params"];
const MODEL = /^[A-Za-z][A-Za-z0-9_-]*:.+$/;
const FENCED = /^---[ \t]*\n((?:.*?\n)??)---[ \t]*(?:\n|$)/s;
/** Ignoring one of these would evaluate another request than the author meant. */
const REQUEST_KEY =
  /^(parameters|config|(model_?)(parameters|params|config|settings)|temperature|top_?[pk]|max_?\w*tokens|stop(_sequences)?|seed|tools|tool_choice|response_format|output_config|thinking|reasoning_effort)$/i;

/** Splits a text prompt into its settings and its body. */
export function splitFrontMatter(text: string, file: string): { settings: Settings; body: Source } {
  const [fenced, yaml = ""] = FENCED.exec(text) ?? [];
  if (fenced === undefined && /^---[ \t]*\n(model|params):/.test(text)) {
    throw new EvaluationError({
      file,
      line: 1,
      message: "The front matter never ends.",
      help: "Close it with a --- line.",
    });
  }
  if (fenced === undefined || !looksLikeSettings(yaml))
    return { settings: { params: {} }, body: { text, file, line: 1 } };
  const body = { text: text.slice(fenced.length), file, line: fenced.split("\n").length };
  // The blank line stands for the opening fence, so that line numbers are the file's.
  return { settings: readSettings(`\n${yaml}`, file), body };
}

/** A prompt may also open with prose between two rules, even "Note: be brief". */
function looksLikeSettings(yaml: string): boolean {
  const lines = yaml.split("\n").filter((line) => line.trim() && !line.trimStart().startsWith("#"));
  if (lines.some((line) => intendedSetting(/^\s*["']?(\w+)["']?\s*:/.exec(line)?.[1] ?? ""))) return true;
  const isKey = (line: string) => /^[a-z_][\w-]*:(\s|$)/.test(line);
  return lines.length === 0
    ? yaml.trim() === ""
    : isKey(lines[0] ?? "") && lines.every((line) => isKey(line) || /^[\s-]/.test(line));
}

function intendedSetting(key: string): string | undefined {
  const typed = key.toLowerCase();
  const letters = (word: string) => [...word].sort().join("");
  return SETTINGS.find((name) => distance(typed, name) <= 1 || letters(typed) === letters(name));
}

function readSettings(yaml: string, file: string): Settings {
  const { value, lineOf } = parseYaml(yaml, file);
  const settings = value ?? {};
  if (!isObject(settings)) {
    const help = "Write it as `key: value` lines, with a space after each colon.";
    throw new EvaluationError({ file, line: 2, message: "The front matter is not a mapping.", help });
  }
  const problems = Object.entries(settings).flatMap(([key, given]) => {
    const problem = problemWith(key, given);
    return problem ? [{ file, line: lineOf([key]), ...problem }] : [];
  });
  if (problems.length > 0) throw new EvaluationError(problems);
  const { model, params } = settings;
  return { ...(typeof model === "string" && { model }), params: isObject(params) ? params : {} };
}

/** Other keys, such as `name` and `description`, are notes for people. */
function problemWith(key: string, value: Json): Problem | undefined {
  if (key === "model") {
    if (typeof value === "string" && MODEL.test(value)) return undefined;
    return {
      message: `${JSON.stringify(value)} is not a model.`,
      help: "Write provider:model, as in ollama:qwen3:0.6b.",
    };
  }
  if (key === "params") {
    if (value === null || isObject(value)) return undefined;
    return { message: "`params` is not a mapping.", help: "Write it as in params: { max_tokens: 512 }." };
  }
  const message = `The front matter key "${key}" would have no effect.`;
  const intended = intendedSetting(key);
  if (intended) return { message, help: `Did you mean "${intended}"?` };
  if (REQUEST_KEY.test(key)) return { message, help: "Request parameters go under `params`." };
  if (key === "syntax" || key === "vars") return { message, help: "Set it on the suite, in the config." };
  return undefined;
}
