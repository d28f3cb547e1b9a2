import { type Block, type Detail, FULL_DETAIL, type Line, type Mark, type Span } from "./document.ts";
import { markdownCode, markdownFence, markdownText } from "./escape.ts";
import { findings } from "./findings/report.ts";
import type { Report } from "./types.ts";

/** GitHub takes 65,536 characters and 262,144 bytes, and a character here is at most three bytes. */
const MOST_CHARS = 64_000;

const DETAILS: Detail[] = [
  FULL_DETAIL,
  { suites: 30, cases: 10, items: 20, chars: 400 },
  { suites: 30, cases: 5, items: 12, chars: 240 },
  { suites: 30, cases: 2, items: 8, chars: 180 },
  { suites: 20, cases: 0, items: 8, chars: 180 },
  { suites: 5, cases: 0, items: 6, chars: 120 },
];

/** Fits whatever the report holds. */
const LEAST_DETAIL: Detail = { suites: 1, cases: 0, items: 3, chars: 90 };

/** The pull request's comment, in as much detail as fits. It is never cut, so its markup is always closed. */
export function renderComment(report: Report, { pageUrl }: { pageUrl?: string } = {}): string {
  for (const detail of DETAILS) {
    const comment = markdownWithinLimit(findings(report, detail, pageUrl));
    if (comment) return comment;
  }
  return `${markdown(findings(report, LEAST_DETAIL, pageUrl))}\n`;
}

function markdownWithinLimit(blocks: Block[]): string | undefined {
  let text = "";
  for (const block of blocks) {
    text += `${text && "\n"}${markdownBlock(block)}\n`;
    if (text.length > MOST_CHARS) return undefined;
  }
  return text;
}

function markdown(blocks: Block[]): string {
  return blocks.map(markdownBlock).join("\n\n");
}

function markdownBlock(block: Block): string {
  switch (block.kind) {
    case "heading":
      return `### ${markdownLine(block.line)}`;
    case "paragraph":
      return block.lines.map(markdownLine).join("  \n");
    case "smallPrint":
      return block.lines.map((line) => `<sub>${markdownLine(line)}</sub>`).join("  \n");
    case "quote":
      return `> ${markdownLine(block.line)}`;
    case "list":
      return block.items.map((item) => `- ${markdownLine(item)}`).join("\n");
    case "table":
      return [block.header, block.header.map(() => ":--"), ...block.rows.map((row) => row.map(markdownLine))]
        .map((cells) => `| ${cells.join(" | ")} |`)
        .join("\n");
    case "code":
      return markdownFence(block.text, block.language);
    case "fold":
      return `<details${block.open ? " open" : ""}><summary>${block.title}</summary>\n\n${markdown(block.blocks)}\n\n</details>`;
  }
}

function markdownLine(line: Line): string {
  // Neighbouring strings are escaped as one, or harmless halves could add up to markup.
  const spans: Span[] = [];
  for (const span of line) {
    if (typeof span === "string" && typeof spans.at(-1) === "string") spans.push(`${spans.pop()}${span}`);
    else spans.push(span);
  }
  return spans.map(markdownSpan).join("");
}

const MARKS: Record<Mark, string> = { pass: "✅", fail: "❌", warn: "⚠️", error: "🛑", accepted: "☑️" };

function markdownSpan(span: Span): string {
  if (typeof span === "string") return markdownText(span);
  if ("mark" in span) return MARKS[span.mark];
  if ("url" in span)
    return `[${span.text}](${span.url
      .replace(/[\s<>\\]/g, encodeURIComponent)
      .replaceAll("(", "%28")
      .replaceAll(")", "%29")})`;
  if (span.style === "code") return markdownCode(span.text);
  if (span.style === "label") return `**${span.text}**`;
  const tag = span.style === "removed" ? "del" : "ins";
  return `<${tag}>${markdownText(span.text)}</${tag}>`;
}
