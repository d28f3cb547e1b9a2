import { asText } from "../../json.ts";
import { type CheckKind, fault, passIf } from "../contract.ts";
import { compilePattern } from "../pattern.ts";
import { withinTimeLimit } from "../time-limit.ts";
import type { BoundCheck } from "../types.ts";
import { listOf, requiredTexts, shorten } from "../values.ts";

export const regex: CheckKind = {
  bind(spec, source) {
    const value = requiredTexts(spec, source, "expected");
    if (listOf(value).some((pattern) => typeof pattern === "object")) {
      fault("The regex check's pattern is not text.", "Put quotes around it.");
    }
    const check = { ...spec, value };
    regexesOf(check);
    return check;
  },

  async grade(check, subject) {
    const text = subject.text.trim();
    const shown = showPatterns(check);
    const isMatch = await withinTimeLimit(`regex check ${shown}`, () =>
      regexesOf(check).some((pattern) => pattern.test(text)),
    );
    return passIf(isMatch, `${isMatch ? "matches" : "does not match"} ${shown}`);
  },

  describe: (check) => `matches ${showPatterns(check)}`,
};

function regexesOf({ value, ignore_case }: BoundCheck): RegExp[] {
  return listOf(value).map((pattern) => compilePattern(asText(pattern), ignore_case));
}

function showPatterns({ value }: BoundCheck): string {
  return listOf(value)
    .map((pattern) => `/${shorten(asText(pattern))}/`)
    .join(" or ");
}
