// The answer changelog: a few cases that stand for the rest.
import { failsCritically, failsSchema, notableCases, representatives, scoreChange } from "../cases.ts";
import { diffFields, diffWords, type FieldChange, isEdit, type Part } from "../diff.ts";
import {
  type Block,
  clip,
  clipStart,
  code,
  type Detail,
  fold,
  type Line,
  label,
  type Mark,
  paragraph,
  signedLines,
} from "../document.ts";
import { counted, score, whole } from "../format.ts";
import type { CaseReport, CaseSide, Report, SuiteReport } from "../types.ts";

const QUOTED_CHARS = 300;
const CONTEXT_CHARS = 70;
const MOST_REASONS = 3;
const MOST_FIELDS = 5;

export function changelog(suite: SuiteReport, report: Report, detail: Detail): Block[] {
  const notable = notableCases(suite);
  const shown = representatives(suite, notable, detail.cases);
  const chars = Math.min(detail.chars, QUOTED_CHARS);
  const entries = shown.flatMap((item) => [
    ...paragraph(...caseLines(item, chars)),
    ...(report.run.private ? [] : answerBlocks(item, chars)),
  ]);
  const hidden = notable.length - shown.length;
  const unchanged = suite.cases.filter(({ change }) => change === "unchanged").length;
  const rest = [
    hidden > 0 ? `${whole(hidden)} more in the full report.` : "",
    unchanged > 0 ? `${counted(unchanged, "case")} unchanged.` : "",
  ];
  if (notable.length === 0) return [];
  const title = `Answer changelog: ${hidden > 0 ? `${shown.length} of ` : ""}${counted(notable.length, "case")}`;
  const blocks = [...entries, ...paragraph(hidden + unchanged > 0 ? [rest.join(" ").trim()] : [])];
  return fold(title, blocks, suite.verdict === "fail");
}

export function caseMark(item: CaseReport): Mark {
  if (failsCritically(item)) return "fail";
  if (item.change === "flaky" || !item.head) return "warn";
  return item.head.pass ? "pass" : "fail";
}

function caseLines(item: CaseReport, chars: number): Line[] {
  const quoted = (name: string, text?: string, most = chars): Line =>
    text ? [label(name), " ", clip(text.trim(), most).replace(/[\r\n]+/g, " ↵ ")] : [];
  return [
    [{ mark: caseMark(item) }, " ", code(clip(item.id, chars)), " ", caseFacts(item).join(" · ")],
    quoted("Input:", item.input),
    quoted("Expected:", item.expected),
    ...failures(item.head)
      .slice(0, MOST_REASONS)
      .map((reason) => quoted("Why:", reason, chars * 2)),
    quoted("Trails part at:", item.trailsPartAt),
    quoted("Notes:", item.notes),
  ];
}

/** Why an answer failed, with the judges' reasons. */
export function failures(side: CaseSide | null): string[] {
  if (side?.cut) return [side.cut === "refused" ? "the model refused" : "cut off at the token limit"];
  const failed = side?.checks.filter(({ pass }) => !pass) ?? [];
  return failed.map(({ type, reason }) => (reason ? `${reason} (${type} check)` : `${type} check failed`));
}

export function caseFacts(item: CaseReport): string[] {
  const { base, head } = item;
  const passes = ({ passed, asked }: CaseSide) => `${passed} of ${asked}`;
  const wavered = head && [base, head].some((side) => side && side.passed > 0 && side.passed < side.asked);
  const isGraded = base && head && scoreChange(item) !== 0 && Math.abs(scoreChange(item)) < 1;
  return [
    outcomeOf(item),
    item.critical && "critical",
    item.removed && "removed by this change",
    onBase(item),
    wavered && `passed ${base ? `${passes(base)} on base, ` : ""}${passes(head)} on head`,
    isGraded && `score ${score(base.score)} → ${score(head.score)}`,
    item.tags.length > 0 && `tagged ${clip(item.tags.join(", "), 100)}`,
  ].filter((fact) => typeof fact === "string");
}

function outcomeOf({ change, head }: CaseReport): string {
  const result = head?.pass ? "passes" : "fails";
  if (change === "changed") return `changed, still ${result}`;
  return change === "new" || change === "unchanged" ? `${change}, ${result}` : change;
}

/** Critical and schema failures block whatever base did, so the reader is told whether they are new. */
function onBase(item: CaseReport): string | undefined {
  if (!item.base) return undefined;
  if (failsSchema(item.head))
    return failsSchema(item.base) ? "base fails the schema too" : "base fits the schema";
  if (failsCritically(item)) return item.base.pass ? "base passes it" : "base fails it too";
  return undefined;
}

function answerBlocks({ base, head }: CaseReport, chars: number): Block[] {
  if (!head) return [];
  const side = (sign: string, { answer }: CaseSide) => signedLines(sign, answer.trim() || "(empty)", chars);
  const diff = (lines: string[]): Block[] => [{ kind: "code", language: "diff", text: lines.join("\n") }];
  if (!base || base.answer === head.answer) return diff(side(" ", head));
  const fields = diffFields(base.answer, head.answer);
  // A fence or prose around the JSON can be the very reason for a schema failure.
  const isWrappingNew = /^\s*[{[]/.test(base.answer) !== /^\s*[{[]/.test(head.answer);
  if (fields?.length && !isWrappingNew) return diff(fieldLines(fields, chars / 2));
  const parts = fields ? [] : diffWords(base.answer, head.answer);
  const beginAlike = parts[0]?.change === "same" && parts[0].text.length > chars / 2;
  if (isEdit(parts) || beginAlike) return [{ kind: "quote", line: wordLine(parts, chars * 2) }];
  return diff([...side("-", base), ...side("+", head)]);
}

function fieldLines(fields: FieldChange[], chars: number): string[] {
  const lines = fields.slice(0, MOST_FIELDS).flatMap(({ path, base = "(missing)", head = "(missing)" }) => {
    // Long values that begin alike would look the same once clipped.
    let shared = 0;
    while (shared < base.length && base[shared] === head[shared]) shared++;
    const skipped = Math.max(base.length, head.length) > chars ? Math.max(0, shared - chars / 3) : 0;
    const line = (value: string) =>
      `${clip(path.replace(/\s/g, " "), 60)}: ${clip(clipStart(value, value.length - skipped), chars)}`;
    return [`- ${line(base)}`, `+ ${line(head)}`];
  });
  const hidden = fields.length - MOST_FIELDS;
  return hidden > 0 ? [...lines, `  and ${counted(hidden, "more field")}`] : lines;
}

/** The changes, with a little of what surrounds each. */
function wordLine(parts: Part[], chars: number): Line {
  const line: Line = [];
  let length = 0;
  for (const [index, { change, text }] of parts.entries()) {
    if (length > chars && change !== "added") return [...line, " …"];
    const shown = change === "same" ? context(text, index, parts.length) : clip(text, chars / 3);
    line.push(change === "same" ? shown : { style: change, text: shown });
    length += shown.length + 10;
  }
  return line;
}

function context(text: string, index: number, count: number): string {
  if (index === 0) return clipStart(text, CONTEXT_CHARS);
  if (index === count - 1) return clip(text, CONTEXT_CHARS);
  if (text.length <= CONTEXT_CHARS * 2) return text;
  return `${clip(text, CONTEXT_CHARS)} ${clipStart(text, CONTEXT_CHARS)}`;
}
