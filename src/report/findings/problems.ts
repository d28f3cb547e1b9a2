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

export function problemBlocks(problems: Problem[], detail: Detail, mark?: Mark): Block[] {
  const shown = problems.slice(0, detail.items).flatMap(({ file, line, message, help = "" }): Block[] => {
    const lead: Line = mark ? [{ mark }, " "] : [];
    if (file) lead.push(code(line ? `${file}:${line}` : file), ": ");
    // What follows the first line is a log, of which the end matters most.
    const logOf = (lines: string[]): Block[] =>
      lines.length > 0
        ? [{ kind: "code", language: "text", text: clipStart(lines.join("\n"), detail.chars) }]
        : [];
    const [cause = "", ...said] = message.trim().split("\n");
    const [advice = "", ...log] = help.trim().split("\n");
    const texts =
      said.length > 0
        ? [...paragraph([...lead, ...sentence(cause)]), ...logOf(said), ...paragraph(sentence(advice))]
        : paragraph([...lead, ...sentence(cause), ...sentence(advice && ` ${advice}`)]);
    return [...texts, ...logOf(log)];
  });
  const hidden = problems.length - detail.items;
  return [...shown, ...paragraph(hidden > 0 ? [`And ${whole(hidden)} more.`] : [])];
}

const MOST_CODE_SPANS = 3;

/** Messages put commands and settings in backticks. */
function sentence(text: string): Line {
  const pieces = text.split(/(?<!\S)`([^`]+)`(?![\w`])/);
  if (pieces.length > MOST_CODE_SPANS * 2 + 1) return [text];
  return pieces.map((piece, index) => (index % 2 === 1 ? code(piece) : piece)).filter(Boolean);
}

export function missingCases({ cases }: SuiteReport): Line {
  const unscored = cases.filter(({ change }) => change === "unscored");
  if (unscored.length === 0) return [];
  const ids = unscored.slice(0, MOST_IDS).map(({ id }) => [code(id)]);
  const rest = unscored.length > MOST_IDS ? ` and ${whole(unscored.length - MOST_IDS)} more` : "";
  const count = `${whole(unscored.length)} of ${counted(cases.length, "case")}`;
  return [`Missing: ${count} could not be scored (`, ...joined(ids, ", "), `${rest}).`];
}
