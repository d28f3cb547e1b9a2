import { asText, isObject, type JsonObject } from "../../json.ts";
import { absent, type CheckKind, fault } from "../contract.ts";
import type { BoundCheck } from "../types.ts";
import { quote, sameValue, valueAt } from "../values.ts";

export const fields: CheckKind = {
  bind(spec, source) {
    const value = spec.value ?? source.take("fields", "expected");
    if (!isObject(value) || Object.keys(value).length === 0) {
      fault(
        "The fields check has nothing to compare with.",
        'Give the check a "value" that maps fields to values, or the case keys such as "expected_category".',
      );
    }
    return { ...spec, value };
  },

  grade(check, subject) {
    const json = subject.json();
    if (json === undefined) return absent("the answer is not JSON");
    const all = Object.entries(fieldsOf(check)).map(([path, expected]) => ({
      path,
      expected,
      actual: valueAt(json, path),
    }));
    const wrong = all.filter(({ expected, actual }) => !sameValue(expected, actual, check.ignore_case));
    const faults = wrong.map(({ path, expected, actual }) =>
      actual === undefined
        ? `${path} is missing`
        : `${path}: expected ${quote(expected)}, got ${quote(actual)}`,
    );
    return {
      pass: wrong.length === 0,
      score: (all.length - wrong.length) / all.length,
      reason: faults.join("; ") || "every field matches",
      absent: wrong.some(({ actual }) => actual === undefined) || undefined,
    };
  },

  describe: (check) =>
    Object.entries(fieldsOf(check))
      .map(([path, value]) => `${path}: ${asText(value)}`)
      .join(", "),
};

export function fieldsOf({ value }: BoundCheck): JsonObject {
  return isObject(value) ? value : {};
}
