import type { Problem } from "../../problem.ts";
import {
  type Block,
  clipStart,
  code,
  type Detail,
  joined,
  type Line,
  type Mark,
  paragraph,
} from "../document.ts";
import { counted, whole } from "../format.ts";
import type { SuiteReport } from "../types.ts";

const MOST_IDS = 5;

/** Each problem's place, cause and way out. What follows its first line is a log, of which the end matters. */
export function problemBlocks(problems: Problem[], detail: Detail, mark?: Mark): Block[] {
  const shown = problems.slice(0, detail.items).flatMap(({ file, line, message, help }): Block[] => {
    const [cause = "", ...rest] = message.trim().split("\n");
    const lead: Line = mark ? [{ mark }, " "] : [];
    if (file) lead.push(code(line ? `${file}:${line}` : file), ": ");
    if (rest.length === 0) return paragraph([...lead, cause, ...(help ? [" ", help] : [])]);
    const log: Block = { kind: "code", language: "text", text: clipStart(rest.join("\n"), detail.chars) };
    return [...paragraph([...lead, cause]), log, ...paragraph(help ? [help] : [])];
  });
  const hidden = problems.length - detail.items;
  return [...shown, ...paragraph(hidden > 0 ? [`And ${whole(hidden)} more.`] : [])];
}

export function missingCases({ cases }: SuiteReport): Line {
  const unscored = cases.filter(({ change }) => change === "unscored");
  if (unscored.length === 0) return [];
  const ids = unscored.slice(0, MOST_IDS).map(({ id }) => [code(id)]);
  const rest = unscored.length > MOST_IDS ? ` and ${whole(unscored.length - MOST_IDS)} more` : "";
  const count = `${whole(unscored.length)} of ${counted(cases.length, "case")}`;
  return [`Missing: ${count} could not be scored (`, ...joined(ids, ", "), `${rest}).`];
}
