import { sentencesOf } from "../blame/segments.ts";

/** A line of a prompt file, or a sentence of a long line. */
export interface Piece {
  line: number;
  text: string;
  /** The file without it; absent for front matter, blank lines and the structure of a message list. */
  without?: string;
}

const FRONT_MATTER = /^---\n[\s\S]*?\n---\n/;
/** In a YAML or JSON message list: what stands around a message's text on its line. */
const AROUND_CONTENT = /^(.*?\bcontent"?:\s*["']?)(.*?)(["']?\s*\}?,?\s*)$/s;
const ROLE_ONLY = /\brole"?:/;

export function piecesOf(source: string, isMessageList: boolean): Piece[] {
  const bodyStart = isMessageList ? 0 : (FRONT_MATTER.exec(source)?.[0].length ?? 0);
  const pieces: Piece[] = [];
  for (const [index, { 0: whole, index: start }] of [...source.matchAll(/[^\n]*\n|[^\n]+/g)].entries()) {
    const [, lead = "", content = whole] = (isMessageList && AROUND_CONTENT.exec(whole)) || [];
    if (start < bodyStart || !/\p{L}/u.test(content) || (isMessageList && !lead && ROLE_ONLY.test(whole))) {
      pieces.push({ line: index + 1, text: whole.trimEnd() });
      continue;
    }
    const sentences = sentencesOf(content);
    let from = start + lead.length;
    for (const sentence of sentences) {
      // One of several sentences leaves the line's indentation and its end in place.
      const removed = sentences.length > 1 ? sentence.replace(/\n$/, "").trimStart() : sentence;
      const at = from + sentence.indexOf(removed);
      pieces.push({
        line: index + 1,
        text: sentence.trimEnd(),
        without: source.slice(0, at) + source.slice(at + removed.length),
      });
      from += sentence.length;
    }
  }
  return pieces;
}
