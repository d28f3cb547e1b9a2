// Users' and models' text stays text, wherever it is shown.

const UNPRINTABLE = /[\p{Cc}\p{Cs}\p{Zl}\p{Zp}\p{Bidi_Control}\p{Noncharacter_Code_Point}](?<![\n\t])/gu;
// The Actions runner may overlook invisible characters, so they neither hide a command nor serve to break one.
const LOG_COMMAND = /(?<!\w):(?=\p{DI}*:(?!\d))|#\p{DI}*#(?=\p{DI}*\[)/gu;

/** Spells out control and bidirectional characters as `\u001b`. Newlines and tabs are kept. */
export function visibleText(text: string): string {
  return text
    .replaceAll("\r\n", "\n")
    .replace(UNPRINTABLE, (character) => `\\u${character.codePointAt(0)?.toString(16).padStart(4, "0")}`);
}

/** Safe for a terminal and an Actions log, where `::cmd` and `##[cmd]` would be obeyed. */
export function plainText(text: string): string {
  return visibleText(text).replace(LOG_COMMAND, "$& ");
}

export function singleLine(text: string): string {
  return plainText(text).replace(/[\n\t]/g, " ");
}

const WORD_JOINER = "\u2060";
// Forges find mentions, references, addresses, emoji and formulas after Markdown's escapes are gone.
// Only a character in between stops them. `p@5` and `$0.25` are none of these.
const FORGE_SYNTAX =
  /(?!(?<=\bp)@\d+(?![\w.-]))@|[#!](?=\d)|\bGH-(?=\d)|:(?=\/\/|[\w+-]{1,40}:)|www(?=\.)|\[(?=\[)|(?=\$(?![\d.,]+(?:[ );]|$)))/gi;
// An underscore within a word is no markup, and is left so that names can be searched for.
const INLINE_MARKUP = /[\\`*[\]~|]|(?<![a-z\d])_|_(?![a-z\d])/gi;
const BLOCK_MARKUP = /^( *\d{0,9})((?<!\d)[#=+-](?!\d)|(?<=\d)[.)](?= |$))/;

/** One line of Markdown that shows `text` and does nothing else: no markup, HTML, link or mention. */
export function markdownText(text: string): string {
  return escapeAngles(singleLine(text).replace(FORGE_SYNTAX, `$&${WORD_JOINER}`))
    .replace(INLINE_MARKUP, "\\$&")
    .replace(/^ +/, " ")
    .replace(BLOCK_MARKUP, "$1\\$2");
}

/** A code span. Not for a table cell, which a `|` would end. */
export function markdownCode(text: string): string {
  const line = singleLine(text) || " ";
  const ticks = backticksAround(line, 1);
  return ticks.length > 1 ? `${ticks} ${line} ${ticks}` : `${ticks}${line}${ticks}`;
}

export function markdownFence(text: string, language: string): string {
  // Some parsers give up on very long fences, so a long run of backticks is broken up instead.
  const body = plainText(text).replace(/`{20}(?=`)/g, `$&${WORD_JOINER}`);
  const fence = backticksAround(body, 3);
  return `${fence}${language}\n${body}\n${fence}`;
}

function backticksAround(text: string, least: number): string {
  const runs = text.match(/`+/g) ?? [];
  return "`".repeat(runs.reduce((length, run) => Math.max(length, run.length + 1), least));
}

/** For XML content and double-quoted attributes. */
export function xmlText(text: string): string {
  return escapeAngles(plainText(text)).replaceAll('"', "&quot;");
}

/** For a Slack message: no `<!channel>`, `@here` or link. */
export function slackText(text: string): string {
  return escapeAngles(plainText(text).replace(/@|:(?=\/\/)|www(?=\.)/gi, `$&${WORD_JOINER}`));
}

function escapeAngles(text: string): string {
  return text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");
}
