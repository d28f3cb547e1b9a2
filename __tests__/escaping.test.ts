import fc from "fast-check";
import { expect, test } from "vitest";
import { renderComment } from "../src/report/comment.ts";
import { diffLines, diffWords, type Part } from "../src/report/diff.ts";
import {
  markdownCode,
  markdownFence,
  markdownText,
  plainText,
  singleLine,
  slackText,
  xmlText,
} from "../src/report/escape.ts";
import { renderTerminal } from "../src/report/terminal.ts";
import { reportWith, suiteFullOf } from "./harness/reports.ts";

const PIECES = [
  ..."@#:[]()<>&\"'`*_~|\\!$-+=.1a \t\n\r\u0000\u001b\u009b\u200b\u2028\u202e\ufffe\ud800",
  ...[
    "::",
    "##",
    "```",
    "error",
    "team",
    "://",
    "www.",
    "&lt;",
    "</details>",
    "<b>",
    "The same words as before. ",
  ],
];
const hostileText = fc
  .array(
    fc.oneof(
      { weight: 9, arbitrary: fc.constantFrom(...PIECES) },
      fc.string({ unit: "binary", maxLength: 2 }),
    ),
    { size: "medium", maxLength: 30 },
  )
  .map((pieces) => pieces.join(""));

function holds(check: (text: string, other: string) => void, numRuns = 1000): void {
  fc.assert(fc.property(hostileText, hostileText, check), { seed: 1, numRuns });
}

const unescapeXml = (text: string) =>
  text.replaceAll("&lt;", "<").replaceAll("&gt;", ">").replaceAll("&quot;", '"').replaceAll("&amp;", "&");

function expectHarmlessInLog(text: string): void {
  expect(text).not.toMatch(/(?![\n\t])[\p{Cc}\p{Cs}\p{Bidi_Control}\u2028\ufffe]/u);
  expect(text.replace(/\p{DI}/gu, "")).not.toMatch(/^\s*::(?!\d)|##\[/m);
}

test("plain text holds no control character and no log command, and a second pass changes nothing", () => {
  holds((text) => {
    expectHarmlessInLog(plainText(text));
    expect(plainText(plainText(text))).toBe(plainText(text));
  });
});

test("ordinary text is left as it is", () => {
  const text = "Foo::Bar at [::1]\n\t## 日本語 👩‍💻";
  expect(plainText(text)).toBe(text);
  expect(markdownText("max_tokens: p@5 fell 7.5 points (limit 2) at $0.25")).toBe(
    "max_tokens: p@5 fell 7.5 points (limit 2) at $0.25",
  );
});

test("Markdown text has no active character, and reads as the original", () => {
  holds((text) => {
    const escaped = markdownText(text);
    const active = escaped.replace(/\\[^a-z\d\s]/gi, "\0");
    expect(active).not.toMatch(/[\n<>`*[\]~|\\]|\b_|_\b|&(?!lt;|gt;|amp;)|^ *([#+=-]|\d+[.)])( |$)|^ {4}/);
    const shown = unescapeXml(escaped.replace(/\\(.)/g, "$1"));
    expect(shown).not.toMatch(/@[a-z]|#\d|:\/\/|www\.|\[\[/);
    expect(shown.replaceAll("\u2060", "").trim()).toBe(singleLine(text).replaceAll("\u2060", "").trim());
  });
});

test("nothing closes a code span or a fence from within", () => {
  holds((text) => {
    for (const code of [markdownCode(text), markdownFence(text, "diff")]) {
      const [opening = "", ...runs] = code.match(/`+/g) ?? [];
      expect(runs.filter((run) => run.length >= opening.length)).toEqual([opening]);
      expect(code.endsWith(opening)).toBe(true);
    }
  });
});

test("XML and Slack text has no markup", () => {
  holds((text) => {
    expect(xmlText(text)).not.toMatch(/[<>"]|&(?!lt;|gt;|amp;|quot;)/);
    expect(unescapeXml(xmlText(text))).toBe(plainText(text));
    expect(slackText(text)).not.toMatch(/[<>]|@\w|:\/\/|&(?!lt;|gt;|amp;)/);
  });
});

test("text in any field of a report stays text in the comment and the terminal", () => {
  holds((text) => {
    const report = reportWith({ suites: [suiteFullOf(text, 3)] });
    expectHarmlessInLog(renderTerminal(report, { color: false }));
    const colours = new RegExp(`${"\u001b"}\\[\\d+m`, "g");
    expectHarmlessInLog(renderTerminal(report, { color: true }).replace(colours, "m"));
    const markup = renderComment(report)
      .replace(/^(`{3,})(?:diff|text|yaml)\n.*?\n\1$/gms, "")
      .replace(/\\.|(`+)(?!`).*?(?<!`)\1(?!`)/g, " ")
      .replace(/<\/?(details( open)?|summary|sub|del|ins)>/g, " ");
    expect(markup).not.toMatch(/[<`[]|@[a-z]|:\/\//);
  }, 100);
});

test("a diff loses nothing of either side", () => {
  const without = (parts: Part[], left: Part["change"]) =>
    parts.filter(({ change }) => change !== left).map(({ text }) => text);
  holds((base, head) => {
    const words = diffWords(base, head);
    expect([without(words, "added").join(""), without(words, "removed").join("")]).toEqual([base, head]);
    expect(without(diffLines(`${base}.`, `${head}.`), "removed")).toEqual(`${head}.`.split(/\r?\n/));
  }, 500);
});
