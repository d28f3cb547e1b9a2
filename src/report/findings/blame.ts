import { type Block, code, joined, type Line, paragraph, signedLines } from "../document.ts";
import type { Blame, SuiteReport } from "../types.ts";

const MOST_CAUSES = 3;
const MOST_PARTS = 4;

/** Each likely cause with its evidence, and the edit itself. */
export function blameBlocks({ blame, blameNote }: SuiteReport): Block[] {
  const causes = [...new Set(blame.map(({ cause }) => cause))];
  const shown = causes.slice(0, MOST_CAUSES).flatMap((number, index) => {
    const parts = blame.filter(({ cause }) => cause === number);
    const text = parts.slice(0, MOST_PARTS).flatMap(editOf).join("\n");
    const edit: Block[] = text ? [{ kind: "code", language: "diff", text }] : [];
    return [...paragraph([index === 0 ? "Likely cause: " : "Another cause: ", ...causeOf(parts)]), ...edit];
  });
  const hidden = causes.length - MOST_CAUSES;
  return [
    ...shown,
    ...paragraph(hidden > 0 ? [`Further causes: ${hidden}.`] : [], blameNote ? [blameNote] : []),
  ];
}

function causeOf(parts: Blame[]): Line {
  const [first] = parts;
  if (!first) return [];
  const places = parts.slice(0, MOST_PARTS).map(placeOf);
  if (parts.length > MOST_PARTS) places.push([`${parts.length - MOST_PARTS} more`]);
  return [
    ...joined(places, " and "),
    `${undoing(first, parts.length)} repairs ${first.cases.length} of ${first.tried}.`,
  ];
}

function undoing({ harms }: Blame, parts: number): string {
  if (parts === 1) return ". Undoing it";
  if (harms === "together")
    return `, which harm only together. Undoing ${parts === 2 ? "either" : "any one"}`;
  return `. Undoing ${parts === 2 ? "both" : "them all"}`;
}

function placeOf({ file, line, setting }: Blame): Line {
  return setting ? [code(setting), " in ", code(file), ` line ${line}`] : [code(file), ` line ${line}`];
}

function editOf({ before, after }: Blame): string[] {
  return [...signedLines("-", before, 240), ...signedLines("+", after, 240)];
}
