import type { Syntax } from "../config/types.ts";
import type { Problem } from "../problem.ts";
import { USE_COMMAND } from "./errors.ts";
import { placeFinder } from "./placeholders.ts";
import type { Source } from "./types.ts";

const NAME = String.raw`([\p{L}_][\p{L}\p{N}_]*)`;
const pattern = (text: string) => new RegExp(text, "gu");

/** What each syntax's placeholders look like. None of them matches JSON, whose keys are quoted. */
const LOOKS: [Syntax | "none", RegExp][] = [
  ["mustache", pattern(String.raw`\{\{\s*${NAME}[\w.]*\s*\}\}`)],
  ["python", pattern(String.raw`(?<![%$#{])\{${NAME}(?:[.[!][\w.[\]!]+)?(?::[^\s{}"']+)?\}`)],
  ["ruby", pattern(String.raw`(?<!%)%[-+.\d]*(?:\{${NAME}\}|<${NAME}>[-+.\d]*[a-z])`)],
  ["jinja", pattern(String.raw`\{\{-?\s*${NAME}[\w.]*\s*(?:[|[(~+*]|-\}\})|\{\{-\s*${NAME}`)],
  ["jinja", pattern(String.raw`\{%-?\s*(?:if|elif|for [\w, ]{1,80} in)\s+(?:not\s+)?${NAME}`)],
  ["none", pattern(String.raw`[$#]\{${NAME}[\w.]*\}|\{\{\s*[#^](?:(?:if|each|unless|with)\s+)?${NAME}`)],
];
const JINJA_RAW = /(?<=\{%[-+]?\s{0,9}raw\s{0,9}-?%\}).*?(?:endraw|$)|\{#.*?(?:#\}|$)/gs;

/**
 * By name, the placeholders that `syntax` would send as text. Each is a problem only where a variable has its name.
 * `used` holds the variables that the prompt does read.
 */
export function otherSyntaxes(sources: Source[], syntax: Syntax, used: Set<string>): Map<string, Problem> {
  const found = new Map<string, Problem>();
  for (const source of sources) {
    const placeOf = placeFinder(source);
    const text =
      syntax === "jinja" ? source.text.replace(JINJA_RAW, (raw) => " ".repeat(raw.length)) : source.text;
    for (const [other, look] of LOOKS.filter(([other]) => isForeign(other, syntax, used))) {
      for (const match of text.matchAll(look)) {
        const name = match[1] ?? match[2] ?? "";
        if (found.has(name) || (used.has(name) && !isAlwaysWrong(other, syntax))) continue;
        found.set(name, { ...placeOf(match.index), ...explain(match[0], name, other) });
      }
    }
  }
  return found;
}

function isForeign(other: Syntax | "none", syntax: Syntax, used: Set<string>): boolean {
  if (other !== "mustache") return other !== syntax;
  // Beside Python's own fields, {{name}} is the escape for {name}.
  return syntax === "ruby" || (syntax === "python" && used.size === 0);
}

/** Otherwise a prompt that fills in a name may also show it in braces, as an example of the answer. */
function isAlwaysWrong(other: Syntax | "none", syntax: Syntax): boolean {
  return other === "jinja" || (syntax === "mustache" && other !== "python");
}

function explain(typed: string, name: string, other: Syntax | "none"): Problem {
  const message = `The variable "${name}" is not filled in at ${JSON.stringify(typed)}, which is in another syntax.`;
  if (other === "none") return { message, help: `Rewrite it in the suite's syntax. ${USE_COMMAND}` };
  return { message, help: `Set \`syntax: ${other}\` on the suite.` };
}
