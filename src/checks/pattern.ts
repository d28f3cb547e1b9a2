import { fault } from "./contract.ts";
import { shorten } from "./values.ts";

const compiled = new Map<string, RegExp>();
const FOREIGN_ANCHOR = /(?<!\\)(?:\\\\)*\\[AzZ]/;

export function compilePattern(pattern: string, ignoreCase = false): RegExp {
  const flags = ignoreCase ? "i" : "";
  const key = `${flags}/${pattern}`;
  const regex = compiled.get(key) ?? compile(pattern, flags);
  compiled.set(key, regex);
  return regex;
}

function compile(pattern: string, flags: string): RegExp {
  const name = `The pattern /${shorten(pattern)}/`;
  if (FOREIGN_ANCHOR.test(pattern)) {
    fault(`${name} uses \\A, \\z or \\Z, which JavaScript reads as plain letters.`, "Use ^ and $.");
  }
  let cause = "";
  // \p{L} and emoji need Unicode mode, but that refuses escapes such as \_, which other languages allow.
  for (const mode of /\\[pP]\{/.test(pattern) ? ["u"] : ["u", ""]) {
    try {
      return new RegExp(pattern, flags + mode);
    } catch (error) {
      cause = String(error).split(": ").at(-1) ?? "";
    }
  }
  return fault(
    `${name} does not compile: ${cause}.`,
    'Use JavaScript syntax: a backslash before a literal ( [ * + or ?, and "ignore_case" in place of (?i).',
  );
}
