import { createHash } from "node:crypto";
import { xmlText } from "../escape.ts";
import { headline } from "../headline.ts";
import type { Report } from "../types.ts";
import script from "./main.ts?inline";
import style from "./styles/page.css?inline";

const CASES_PER_BLOCK = 500;

/** report.html, piece by piece. The page may run its own script and style, and load nothing. */
export function* pagePieces(report: Report): Generator<string> {
  const policy = `default-src 'none'; script-src ${hashOf(script)}; style-src ${hashOf(style)}; base-uri 'none'; form-action 'none'; require-trusted-types-for 'script'`;
  yield `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${policy}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${xmlText(headline(report))} · prompt-evals</title>
<style>${style}</style>
</head>
<body>
<noscript>This page needs JavaScript. report.json, beside it, has the same data.</noscript>
`;
  yield dataBlock('id="report"', {
    ...report,
    suites: report.suites.map((suite) => ({ ...suite, cases: [] })),
  });
  for (const [index, { cases }] of report.suites.entries()) {
    for (let start = 0; start < cases.length; start += CASES_PER_BLOCK) {
      yield dataBlock(`data-suite="${index}"`, cases.slice(start, start + CASES_PER_BLOCK));
    }
  }
  yield `<script>${script}</script>\n</body>\n</html>\n`;
}

function hashOf(source: string): string {
  return `'sha256-${createHash("sha256").update(source).digest("base64")}'`;
}

/** With no `<` in it, the data cannot end its element. */
function dataBlock(attribute: string, data: unknown): string {
  return `<script type="application/json" ${attribute}>${JSON.stringify(data).replaceAll("<", "\\u003c")}</script>\n`;
}
