import type { Syntax } from "../config/types.ts";
import type { Problem } from "../problem.ts";
import { USE_COMMAND } from "./errors.ts";
import { placeFinder } from "./placeholders.ts";
import type { Source } from "./types.ts";

/** A placeholder that the prompt's syntax would send as text. It is wrong only where it names a variable, or none. */
export interface Stray {
  name?: string;
  problem: Problem;
}

const NAME = String.raw`([\p{L}_][\p{L}\p{N}_]*)`;
const PATH = String.raw`${NAME}(?:\.[\w.]+)?`;
const pattern = (text: string) => new RegExp(text, "gu");

/** Not JSON, whose keys are quoted, nor a sketch of it such as {label:string} or {urgency:1}. */
const PYTHON_FIELD = pattern(
  String.raw`(?<![%$#{])\{${NAME}(?:[.[!][\w.[\]!]+)?(?::(?!\d+\})[<>^+,.\d]*[sdfeg%]?)?\}`,
);

const LOOKS: [Syntax | "unknown", RegExp][] = [
  ["mustache", pattern(String.raw`\{\{\s*${PATH}\s*\}\}`)],
  ["python", PYTHON_FIELD],
  ["ruby", pattern(String.raw`(?<!%)%[-+.\d]*(?:\{${NAME}\}|<${NAME}>[-+.\d]*[a-z])`)],
  ["jinja", pattern(String.raw`\{\{\s*${PATH}\s*(?:[|[(~+*]|-\}\})|\{\{-\s*${NAME}`)],
  [
    "jinja",
    pattern(String.raw`\{%-?\s*(?:(?:if|elif|for [\w, ]{1,80} in)\s+(?:not\s+)?${NAME}|include(?=\s*["']))`),
  ],
  ["unknown", pattern(String.raw`[$#]\{${PATH}\}|\{\{\s*[#^](?:(?:if|each|unless|with)\s+)?${NAME}`)],
];
const JINJA_RAW = /(?<=\{%[-+]?\s{0,9}raw\s{0,9}-?%\}).*?(?:endraw|$)|\{#.*?(?:#\}|$)/gs;

/** `used` holds the variables that the prompt does read. */
export function findStrays(sources: Source[], syntax: Syntax, used: Set<string>): Stray[] {
  const own: string[] = [syntax];
  if (syntax === "jinja") own.push("mustache");
  // Beside Python's own fields, {{name}} is an escape and %{name} a field after a percent sign.
  if (syntax === "python" && sources.some(({ text }) => text.search(PYTHON_FIELD) >= 0))
    own.push("mustache", "ruby");

  const strays = new Map<string | undefined, Stray>();
  for (const source of sources) {
    const placeOf = placeFinder(source);
    const text =
      syntax === "jinja" ? source.text.replace(JINJA_RAW, (raw) => " ".repeat(raw.length)) : source.text;
    for (const [other, look] of LOOKS.filter(([other]) => !own.includes(other))) {
      for (const match of text.matchAll(look)) {
        const name = match[1] ?? match[2];
        // A prompt that fills in a name may also show it in braces, as an example of the answer.
        const isExample = other !== "ruby" && other !== "jinja" && used.has(name ?? "");
        if (isExample || strays.has(name)) continue;
        strays.set(name, { name, problem: { ...placeOf(match.index), ...explain(match[0], other) } });
      }
    }
  }
  return [...strays.values()];
}

function explain(typed: string, other: Syntax | "unknown"): Problem {
  const message = `${JSON.stringify(typed)} is in another syntax than the prompt's, and would not be filled in.`;
  if (other === "unknown") return { message, help: `Rewrite it in the suite's syntax. ${USE_COMMAND}` };
  return { message, help: `Set \`syntax: ${other}\` on the suite.` };
}
