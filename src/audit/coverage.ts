import { clip } from "../report/document.ts";
import { singleLine } from "../report/escape.ts";
import { counted } from "../report/format.ts";
import type { Mutant } from "./mutants.ts";

export interface Audit {
  prompt: string;
  /** `guards` is absent for a piece that could not be removed. */
  pieces: (Mutant & { guards?: string[] })[];
  duplicates: string[][];
  alwaysFailing: string[];
  flaky: string[];
  missingKinds: string[];
}

/** The prompt, annotated like a coverage report, then the dataset's faults. */
export function renderAudit({
  prompt,
  pieces,
  duplicates,
  alwaysFailing,
  flaky,
  missingKinds,
}: Audit): string {
  const tested = pieces.filter(({ guards }) => guards);
  const unnoticed = tested.filter(({ guards }) => guards?.length === 0);
  const idleTokens = unnoticed.reduce((sum, { tokens }) => sum + tokens, 0);
  return [
    prompt,
    ...pieces.flatMap(annotate),
    "",
    `${tested.length - unnoticed.length} of ${counted(tested.length, "instruction")} guarded.`,
    ...(unnoticed.length > 0
      ? [
          `No case notices the other ${unnoticed.length}, about ${idleTokens} tokens a call: add a case for each, or cut it.`,
        ]
      : []),
    `Duplicates: ${some(
      duplicates.map((ids) => some(ids, " = ")),
      "; ",
    )}`,
    `Always failing: ${some(alwaysFailing)}`,
    `Flaky: ${some(flaky)}`,
    `Missing kinds, going by tags: ${some(missingKinds)}`,
  ].join("\n");
}

function annotate({ line, text, tokens, guards }: Audit["pieces"][number]): string[] {
  const mark = !guards ? " " : guards.length > 0 ? "✓" : "✗";
  const source = `${mark} ${String(line).padStart(4)} │ ${clip(text, 300)}`;
  if (!guards) return [source];
  const finding = guards.length > 0 ? `guarded by ${some(guards)}` : "not noticed by any case";
  return [source, `       │   └ ${finding} · about ${counted(tokens, "token")}`];
}

function some(items: string[], separator = ", "): string {
  const shown = singleLine(items.slice(0, 8).join(separator)) || "none";
  return items.length > 8 ? `${shown} and ${items.length - 8} more` : shown;
}
