import type { Block, Line, Mark, Span } from "../document.ts";
import { type Child, html } from "./dom.ts";

const MARKS: Record<Mark, string> = { pass: "✓", fail: "✕", warn: "!", error: "!", accepted: "✓" };
const TAGS = { code: "code", label: "strong", removed: "del", added: "ins" } as const;

export function drawMark(mark: Mark): Child {
  return html("span", { class: `mark ${mark}`, role: "img", "aria-label": mark }, MARKS[mark]);
}

function drawSpan(span: Span): Child {
  if (typeof span === "string") return span;
  if ("mark" in span) return drawMark(span.mark);
  return "url" in span ? span.text : html(TAGS[span.style], "", span.text);
}

const drawLine = (line: Line) => line.map(drawSpan);

export function drawTable(header: string[], rows: Child[][]): Child {
  const row = (tag: "th" | "td", cells: Child[]) =>
    html(
      "tr",
      "",
      cells.map((cell) => html(tag, "", cell)),
    );
  const body = html(
    "tbody",
    "",
    rows.map((cells) => row("td", cells)),
  );
  return html("div", "scrolls", html("table", "", html("thead", "", row("th", header)), body));
}

export function drawBlocks(blocks: Block[]): Child[] {
  return blocks.map(drawBlock);
}

function drawBlock(block: Block): Child {
  switch (block.kind) {
    case "heading":
      return html("h1", "", drawLine(block.line));
    case "paragraph":
    case "smallPrint":
      return html(
        "p",
        block.kind,
        block.lines.map((line) => html("span", "line", drawLine(line))),
      );
    case "quote":
      return html("blockquote", "", drawLine(block.line));
    case "list":
      return html(
        "ul",
        "",
        block.items.map((item) => html("li", "", drawLine(item))),
      );
    case "table":
      return drawTable(
        block.header,
        block.rows.map((row) => row.map(drawLine)),
      );
    case "code": {
      const changes: Record<string, string> =
        block.language === "diff" ? { "-": "removed", "+": "added" } : {};
      const lines = block.text.split("\n");
      return html(
        "pre",
        "block",
        lines.map((line) => html("span", `line ${changes[line.charAt(0)] ?? ""}`, line)),
      );
    }
    case "fold":
      return html("details", "", html("summary", "", block.title), drawBlocks(block.blocks));
  }
}
