// What a report says, apart from how it looks. The comment, the terminal and the page each draw these blocks,
// and none of them takes a string for markup.

export type Mark = "pass" | "fail" | "warn" | "error" | "accepted";

export type Span =
  | string
  | { style: "code" | "label" | "removed" | "added"; text: string }
  | { mark: Mark }
  | { url: string; text: string };

export type Line = Span[];

export type Block =
  | { kind: "heading"; line: Line }
  | { kind: "paragraph" | "smallPrint"; lines: Line[] }
  | { kind: "quote"; line: Line }
  | { kind: "list"; items: Line[] }
  | { kind: "table"; header: string[]; rows: Line[][] }
  | { kind: "code"; language: "diff" | "yaml" | "text"; text: string }
  /** The title is in our own words alone. */
  | { kind: "fold"; title: string; open: boolean; blocks: Block[] };

/** How much is shown; the rest is counted. */
export interface Detail {
  suites: number;
  /** For each suite. */
  cases: number;
  /** In a list or a table. */
  items: number;
  /** In one piece of text. */
  chars: number;
}

export const FULL_DETAIL: Detail = { suites: 50, cases: 10, items: 50, chars: 2000 };

export const code = (text: string): Span => ({ style: "code", text });
export const label = (text: string): Span => ({ style: "label", text });

/** No block where there is nothing to say. */
export function paragraph(...lines: Line[]): Block[] {
  const said = lines.filter((line) => line.length > 0);
  return said.length > 0 ? [{ kind: "paragraph", lines: said }] : [];
}

export function list(items: Line[], title?: string): Block[] {
  if (items.length === 0) return [];
  return [...paragraph(title ? [label(title)] : []), { kind: "list", items }];
}

export function table(header: string[], rows: Line[][]): Block[] {
  return rows.length > 0 ? [{ kind: "table", header, rows }] : [];
}

export function fold(title: string, blocks: Block[], open = false): Block[] {
  return blocks.length > 0 ? [{ kind: "fold", title, open, blocks }] : [];
}

export function joined(lines: Line[], separator: string): Line {
  return lines.flatMap((line, index) => (index > 0 ? [separator, ...line] : line));
}

export function clip(text: string, most: number): string {
  return text.length <= most ? text : `${text.slice(0, most - 1).replace(/\p{Cs}$/u, "")}…`;
}

export function clipStart(text: string, most: number): string {
  return text.length <= most ? text : `…${text.slice(1 - most).replace(/^\p{Cs}/u, "")}`;
}

const MOST_LINES = 4;

/** One side of a `diff` block: the first few lines, each after its sign. */
export function signedLines(sign: string, text: string, chars: number): string[] {
  const lines = clip(text, chars)
    .split(/\r?\n/)
    .filter((line) => line.trim() !== "");
  const shown = lines.length > MOST_LINES ? [...lines.slice(0, MOST_LINES), "…"] : lines;
  return shown.map((line) => `${sign} ${line}`);
}

/** Shortens every list, table and text to what `detail` allows. */
export function abridge(blocks: Block[], detail: Detail): Block[] {
  const clipLine = (line: Line) => line.map((span) => clipSpan(span, detail.chars));
  const some = <T>(items: T[], rest: (line: Line) => T): T[] => {
    const hidden = items.length - detail.items;
    return hidden > 0 ? [...items.slice(0, detail.items), rest([`and ${hidden} more`])] : items;
  };
  return blocks.map((block): Block => {
    if ("line" in block) return { ...block, line: clipLine(block.line) };
    if ("lines" in block) return { ...block, lines: some(block.lines, (line) => line).map(clipLine) };
    if ("items" in block) return { ...block, items: some(block.items, (line) => line).map(clipLine) };
    if ("blocks" in block) return { ...block, blocks: abridge(block.blocks, detail) };
    if ("text" in block) return { ...block, text: clip(block.text, detail.chars) };
    const rows = some(block.rows, (line) => block.header.map((_, column) => (column === 0 ? line : [])));
    return { ...block, rows: rows.map((row) => row.map(clipLine)) };
  });
}

function clipSpan(span: Span, most: number): Span {
  if (typeof span === "string") return clip(span, most);
  return "text" in span ? { ...span, text: clip(span.text, most) } : span;
}
