import { type Block, FULL_DETAIL, type Line, type Mark, type Span } from "./document.ts";
import { plainText, singleLine } from "./escape.ts";
import { findings } from "./findings/report.ts";
import type { Report } from "./types.ts";

const STYLES = {
  bold: [1, 22],
  dim: [2, 22],
  red: [31, 39],
  green: [32, 39],
  yellow: [33, 39],
  cyan: [36, 39],
};
type Style = keyof typeof STYLES;

const MARKS: Record<Mark, [string, Style]> = {
  pass: ["✓", "green"],
  fail: ["✗", "red"],
  warn: ["!", "yellow"],
  error: ["✗", "red"],
  accepted: ["✓", "yellow"],
};

/** The comment's findings, unfolded. */
export function renderTerminal(report: Report, { color }: { color: boolean }): string {
  const text = `${drawBlocks(findings(report, FULL_DETAIL), color).join("\n")}\n`;
  // Without colours between them, two harmless pieces could add up to a log command.
  return color ? text : plainText(text);
}

function paint(text: string, style: Style, color: boolean): string {
  const [on, off] = STYLES[style];
  return color ? `\u001b[${on}m${text}\u001b[${off}m` : text;
}

function drawBlocks(blocks: Block[], color: boolean): string[] {
  return blocks.flatMap((block, index) => {
    const continues = index === 0 || ["code", "quote"].includes(block.kind);
    return [...(continues ? [] : [""]), ...drawBlock(block, color)];
  });
}

function drawBlock(block: Block, color: boolean): string[] {
  const draw = (line: Line) => drawLine(line, color);
  switch (block.kind) {
    case "heading":
      return [paint(draw(block.line), "bold", color)];
    case "paragraph":
      return block.lines.map(draw);
    case "smallPrint":
      return block.lines.map((line) => paint(drawLine(line, false), "dim", color));
    case "quote":
      return [`  ${draw(block.line)}`];
    case "list":
      return block.items.map((item) => `  ${draw(item)}`);
    case "table":
      return drawTable([block.header.map((text): Line => [{ style: "label", text }]), ...block.rows], color);
    case "code":
      return plainText(block.text)
        .split("\n")
        .map((line) => `  ${block.language === "diff" ? drawDiffLine(line, color) : line}`);
    case "fold":
      return [
        paint(block.title, "bold", color),
        "",
        ...drawBlocks(block.blocks, color).map((line) => line && `  ${line}`),
      ];
  }
}

function drawDiffLine(line: string, color: boolean): string {
  if (line.startsWith("-")) return paint(line, "red", color);
  return line.startsWith("+") ? paint(line, "green", color) : line;
}

function drawTable(rows: Line[][], color: boolean): string[] {
  const width = (cell: Line = []) => drawLine(cell, false).length;
  const widths = (rows[0] ?? []).map((_, column) => Math.max(...rows.map((row) => width(row[column]))));
  return rows.map((row) =>
    row
      .map((cell, column) => drawLine(cell, color) + " ".repeat((widths[column] ?? 0) - width(cell)))
      .join("   ")
      .trimEnd(),
  );
}

function drawLine(line: Line, color: boolean): string {
  return line.map((span) => drawSpan(span, color)).join("");
}

function drawSpan(span: Span, color: boolean): string {
  if (typeof span === "string") return singleLine(span);
  if ("mark" in span) return paint(...MARKS[span.mark], color);
  const text = singleLine(span.text);
  if ("url" in span) return text;
  if (span.style === "removed") return paint(`[-${text}-]`, "red", color);
  if (span.style === "added") return paint(`{+${text}+}`, "green", color);
  return paint(text, span.style === "code" ? "cyan" : "dim", color);
}
