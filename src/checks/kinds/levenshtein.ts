import { distance } from "fastest-levenshtein";
import { againstMin, type CheckKind, DEFAULT_MIN, fault } from "../contract.ts";
import { comparable, quoteReference, referencesIn, requiredTexts } from "../values.ts";

export const levenshtein: CheckKind = {
  bind(spec, source) {
    const value = requiredTexts(spec, source, "reference", "expected");
    if (spec.max_distance === undefined) return { ...spec, value, min: spec.min ?? DEFAULT_MIN };
    if (spec.min !== undefined)
      fault('The levenshtein check has both "min" and "max_distance".', "Keep one.");
    return { ...spec, value };
  },

  grade(check, subject) {
    const text = comparable(subject.text, check.ignore_case);
    let [edits, score] = [Number.POSITIVE_INFINITY, 0];
    for (const reference of referencesIn(check.value)) {
      const wanted = comparable(reference, check.ignore_case);
      const apart = distance(text, wanted);
      edits = Math.min(edits, apart);
      score = Math.max(score, 1 - apart / Math.max(text.length, wanted.length));
    }
    if (check.max_distance === undefined) return againstMin(check, "likeness", score);
    return {
      score,
      pass: edits <= check.max_distance,
      reason: `edit distance ${edits} (max ${check.max_distance})`,
    };
  },

  describe: ({ value }) => `close to ${quoteReference(value)}`,
};
