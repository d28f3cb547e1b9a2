import { asText, type Json } from "../../json.ts";
import { type CheckKind, passIf, type Subject } from "../contract.ts";
import type { BoundCheck } from "../types.ts";
import { listOf, quote, quoteAll, requiredValue, sameValue } from "../values.ts";

export const exact: CheckKind = {
  bind: (spec, source) => ({ ...spec, value: requiredValue(spec, source, "expected") }),

  grade(check, subject) {
    const wanted = listOf(check.value);
    const match = wanted.find((value) => matches(value, subject, check));
    if (match !== undefined) return passIf(true, `is ${quote(match)}`);
    return passIf(false, `expected ${quoteAll(wanted, "or")}, got ${quote(subject.text.trim())}`);
  },

  describe: ({ value }) => listOf(value).map(asText).join(" or "),
};

function matches(expected: Json, subject: Subject, { field, ignore_case }: BoundCheck): boolean {
  if (field !== undefined) return sameValue(expected, subject.json(), ignore_case);
  if (sameValue(expected, subject.text, ignore_case)) return true;
  // A whole answer is text: "1.1" is not the version "1.10", nor is a label in quotes the label.
  const json = subject.json();
  const isData = typeof json === "object" || (typeof json === "number" && typeof expected === "number");
  return isData && sameValue(expected, json, ignore_case);
}
