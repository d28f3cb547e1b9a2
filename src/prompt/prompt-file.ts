import { readText } from "../formats/text.ts";
import { parseYaml } from "../formats/yaml.ts";
import type { Files } from "../git/revision.ts";
import { isObject, type Json } from "../json.ts";
import { LIMITS } from "../limits.ts";
import type { Message } from "../models/types.ts";
import { EvaluationError, type Problem, suggestName } from "../problem.ts";
import { type Settings, splitFrontMatter } from "./front-matter.ts";
import type { Source } from "./types.ts";

/** A prompt file, read but not compiled. */
export interface PromptFile {
  settings: Settings;
  /** Every text in it that may hold placeholders. */
  sources: Source[];
  /** Puts the rendered `sources` back: the text of a text prompt, or the messages of a list. */
  assemble(texts: string[]): string | Message[];
}

const ROLES = ["system", "developer", "user", "assistant", "tool", "function"];
/** Inside `content`, the keys that hold text. All else is sent as written. */
const TEXT_KEYS = new Set(["content", "text", "url", "data"]);

export async function readPromptText(files: Files, path: string): Promise<string> {
  const text = await readText(files, path);
  if (Buffer.byteLength(text) <= LIMITS.promptBytes) return text;
  const message = `This prompt is larger than the limit of ${LIMITS.promptBytes} bytes.`;
  throw new EvaluationError({ file: path, message, help: "Check that the path names a prompt." });
}

export async function readPromptFile(files: Files, path: string): Promise<PromptFile> {
  const text = await readPromptText(files, path);
  if (/\.(ya?ml|json)$/i.test(path)) return readMessageList(text, path);
  const { settings, body } = splitFrontMatter(text, path);
  if (body.text.trim() === "") {
    throw new EvaluationError({
      file: path,
      message: "The prompt is empty.",
      help: "Write the text to send.",
    });
  }
  return { settings, sources: [body], assemble: ([rendered = ""]) => rendered };
}

function readMessageList(text: string, file: string): PromptFile {
  const { value, lineOf } = parseYaml(text, file);
  if (!Array.isArray(value) || value.length === 0) {
    const help = "Write a list of { role, content } messages, or save a text prompt as .md or .txt.";
    throw new EvaluationError({ file, line: 1, message: "This prompt is not a list of messages.", help });
  }
  const problems = value.flatMap((message, index) => {
    const problem = problemWithMessage(message);
    return problem ? [{ file, line: lineOf([index]), ...problem }] : [];
  });
  if (problems.length > 0) throw new EvaluationError(problems);

  const lines = text.split("\n");
  const sources: Source[] = [];
  const builders = (value as Message[]).map((message, index) => {
    const keyLine = lineOf([index, "content"]);
    const line = keyLine + Number(/:\s+[|>][-+\d]*\s*$/.test(lines[keyLine - 1] ?? ""));
    const { content } = message;
    if (content === undefined) return () => message;
    const build = builderOf(content, "content", (text) => sources.push({ text, file, line }) - 1);
    return (texts: string[]) => ({ ...message, content: build(texts) });
  });
  return { settings: { params: {} }, sources, assemble: (texts) => builders.map((build) => build(texts)) };
}

/** Hands each text in `value` to `addSource`, which answers with the index at which it will come back. */
function builderOf(value: Json, key: string, addSource: (text: string) => number): (texts: string[]) => Json {
  if (typeof value === "string" && TEXT_KEYS.has(key)) {
    const index = addSource(value);
    return (texts) => texts[index] ?? "";
  }
  if (Array.isArray(value)) {
    const items = value.map((item) => builderOf(item, key, addSource));
    return (texts) => items.map((build) => build(texts));
  }
  if (!isObject(value)) return () => value;
  const fields = Object.entries(value).map(
    ([name, field]) => [name, builderOf(field, name, addSource)] as const,
  );
  return (texts) => Object.fromEntries(fields.map(([name, build]) => [name, build(texts)]));
}

export function problemWithMessage(message: Json): Problem | undefined {
  if (!isObject(message) || typeof message.role !== "string") {
    return { message: "A message has no `role`.", help: "Write each message as { role, content }." };
  }
  const { role, content } = message;
  if (!ROLES.includes(role)) return { message: `"${role}" is not a role.`, help: suggestName(role, ROLES) };
  const callsTools = role === "assistant" && (message.tool_calls ?? message.function_call) !== undefined;
  if (typeof content === "string" || Array.isArray(content) || (callsTools && !content)) return undefined;
  return {
    message: `The \`content\` of a ${role} message is neither text nor a list of blocks.`,
    help: 'Check the key, and put quotes around a number or text that starts with a brace: content: "{{ input }}".',
  };
}
