import { isObject, type Json } from "../../json.ts";
import { jsonWithin } from "../answer-json.ts";
import type { Rubric } from "./prompt.ts";

export interface Verdict {
  marks: Record<string, number>;
  total: number;
  notes: string;
}

/**
 * The judge's own verdict, or undefined. One that also stands in what it was shown is a quotation or the
 * work of an injection, and two that differ leave no way to tell which is meant.
 */
export function readVerdict(reply: string, rubric: Rubric, shown: string): Verdict | undefined {
  const planted = withoutLayout(shown);
  const own = jsonWithin(reply)
    .filter(
      (json) => isObject(json) && Object.keys(rubric.criteria).some((name) => Object.hasOwn(json, name)),
    )
    .filter((json) => !planted.includes(withoutLayout(JSON.stringify(json))))
    .map((json) => asVerdict(json, rubric));
  const readings = new Set(own.map((verdict) => JSON.stringify(verdict?.marks)));
  return readings.size === 1 ? own[0] : undefined;
}

function asVerdict(json: Json, { criteria, scale }: Rubric): Verdict | undefined {
  if (!isObject(json)) return undefined;
  const verdict: Verdict = { marks: {}, total: 0, notes: typeof json.notes === "string" ? json.notes : "" };
  for (const name of Object.keys(criteria)) {
    const mark = json[name];
    if (typeof mark !== "number" || !Number.isInteger(mark) || mark < 0 || mark > scale) return undefined;
    verdict.marks[name] = mark;
    verdict.total += mark;
  }
  return verdict;
}

/** A judge may space or escape a quotation differently. */
function withoutLayout(text: string): string {
  return text.replace(/\\+[nrt]?|\s+/g, "");
}
