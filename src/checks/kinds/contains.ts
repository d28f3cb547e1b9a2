import { asText } from "../../json.ts";
import { type CheckKind, passIf } from "../contract.ts";
import { comparable, listOf, quoteAll, requiredTexts } from "../values.ts";

export const contains: CheckKind = {
  bind(spec, source) {
    // A list in `expected` means any of, and a list of forbidden words means none of.
    const any = spec.any ?? (spec.value === undefined || spec.not === true);
    return { ...spec, value: requiredTexts(spec, source, "expected"), any };
  },

  grade({ value, any, ignore_case }, subject) {
    const text = comparable(subject.text, ignore_case);
    const wanted = listOf(value);
    const found = wanted.filter((part) => text.includes(comparable(asText(part), ignore_case)));
    const missing = wanted.filter((part) => !found.includes(part));
    return (any ? found.length > 0 : missing.length === 0)
      ? passIf(true, `contains ${quoteAll(found, "and")}`)
      : passIf(false, `does not contain ${quoteAll(missing, "or")}`);
  },

  describe: ({ value, any }) => `contains ${quoteAll(listOf(value), any ? "or" : "and")}`,
};
