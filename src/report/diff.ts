import { diffArrays } from "diff";
import { readAnswerJson } from "../checks/answer-json.ts";
import type { Sides } from "../compare/types.ts";

export interface Part {
  change: "same" | "removed" | "added";
  text: string;
}

/** A side that lacks the field is undefined. */
export type FieldChange = { path: string } & Sides<string | undefined>;

// Diffing takes time in proportion to length times edits. Past these, the middle counts as replaced.
const MOST_EDITS = 400;
const MOST_TOKENS = 20_000;
const DEEPEST_FIELD = 12;

/** The fields that differ, as JSON; undefined unless both answers are JSON objects or lists. */
export function diffFields(base: string, head: string): FieldChange[] | undefined {
  const [before, after] = [readAnswerJson(base), readAnswerJson(head)];
  if (!isContainer(before) || !isContainer(after)) return undefined;
  return changedFields(before, after, "", 0);
}

function isContainer(value: unknown): value is object {
  return typeof value === "object" && value !== null;
}

function changedFields(base: unknown, head: unknown, path: string, depth: number): FieldChange[] {
  const isList = Array.isArray(base);
  if (isContainer(base) && isContainer(head) && isList === Array.isArray(head) && depth < DEEPEST_FIELD) {
    const [before, after] = [new Map(Object.entries(base)), new Map(Object.entries(head))];
    return [...new Set([...before.keys(), ...after.keys()])].flatMap((key) => {
      const inner = isList ? `${path}[${key}]` : `${path}${path && "."}${key}`;
      return changedFields(before.get(key), after.get(key), inner, depth + 1);
    });
  }
  const change = { path: path || "answer", base: JSON.stringify(base), head: JSON.stringify(head) };
  return change.base === change.head ? [] : [change];
}

export function diffWords(base: string, head: string): Part[] {
  // Chinese and Japanese have no spaces, so each of their characters is a word.
  const words = (text: string) => text.match(/[\u3040-\u9fff]|[\p{L}\p{M}\p{N}_']+|\s+|./gsu) ?? [];
  return intoPhrases(diffTokens(words(base), words(head)));
}

/** A part for each line, in the order of a unified diff. */
export function diffLines(base: string, head: string): Part[] {
  const lines = (text: string) => text.replaceAll("\r\n", "\n").match(/[^\n]*\n|[^\n]+/g) ?? [];
  return diffTokens(lines(base), lines(head)).flatMap(({ change, text }) =>
    lines(text).map((line) => ({ change, text: line.replace(/\n$/, "") })),
  );
}

function diffTokens(base: string[], head: string[]): Part[] {
  const shorter = Math.min(base.length, head.length);
  let [start, end] = [0, 0];
  while (start < shorter && base[start] === head[start]) start++;
  while (start + end < shorter && base.at(-1 - end) === head.at(-1 - end)) end++;
  const [before, after] = [base.slice(start, base.length - end), head.slice(start, head.length - end)];
  const isSmall = before.length + after.length <= MOST_TOKENS;
  const changes = isSmall ? diffArrays(before, after, { maxEditLength: MOST_EDITS }) : undefined;
  const part = (change: Part["change"], tokens: string[]): Part => ({ change, text: tokens.join("") });
  const middle = changes?.map(({ added, removed, value }) => {
    if (added) return part("added", value);
    return part(removed ? "removed" : "same", value);
  }) ?? [part("removed", before), part("added", after)];
  const parts = [part("same", base.slice(0, start)), ...middle, part("same", base.slice(base.length - end))];
  return parts.filter(({ text }) => text !== "");
}

/** Changed words with only a space between them read better as one phrase out and one phrase in. */
function intoPhrases(parts: Part[]): Part[] {
  const phrases: Part[] = [];
  let pending = { removed: "", added: "" };
  const flush = () => {
    for (const change of ["removed", "added"] as const) {
      if (pending[change]) phrases.push({ change, text: pending[change] });
    }
    pending = { removed: "", added: "" };
  };
  parts.forEach((part, index) => {
    const isGap = part.text === " " && index > 0 && index < parts.length - 1;
    if (part.change === "same" && !isGap) {
      flush();
      phrases.push(part);
      return;
    }
    if (part.change !== "added") pending.removed += part.text;
    if (part.change !== "removed") pending.added += part.text;
  });
  flush();
  return phrases;
}

/** Whether enough is left in common for a diff by word to help. */
export function isEdit(parts: Part[]): boolean {
  const length = (some: Part[]) => some.reduce((sum, { text }) => sum + text.length, 0);
  const same = length(parts.filter(({ change }) => change === "same"));
  return same >= 20 && same >= length(parts) / 5;
}
