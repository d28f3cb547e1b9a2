import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { renderComment } from "../src/report/comment.ts";
import { headline } from "../src/report/headline.ts";
import { withoutData } from "../src/report/private.ts";
import type { SuiteReport } from "../src/report/types.ts";
import { configWith, labelledCases, labellingProject, promptThatBreaks } from "./harness/labelling.ts";
import {
  caseWith,
  HOSTILE,
  projectThatChanges,
  reportWith,
  sideWith,
  suiteFullOf,
  suiteWith,
  summaryWith,
} from "./harness/reports.ts";
import type { Evaluated } from "./harness/repository.ts";

const count = (text: string, pattern: RegExp) => text.match(pattern)?.length ?? 0;
const written = ({ out }: Evaluated, name: string) => readFileSync(join(out, name), "utf8");
const everythingPublished = (run: Evaluated) =>
  [run.output, ...readdirSync(run.out).map((name) => written(run, name))].join("\n");
const commentOn = (suite: Partial<SuiteReport>) => renderComment(reportWith({ suites: [suiteWith(suite)] }));

function expectToFit(comment: string): void {
  expect(comment.length).toBeLessThan(65_000);
  expect(Buffer.byteLength(comment)).toBeLessThan(250_000);
  expect(count(comment, /^<details( open)?><summary>/gm)).toBe(count(comment, /^<\/details>$/gm));
  expect(comment).toMatch(/<\/sub>\n$/);
}

describe("a run", () => {
  test("that fails leads with the consequence and its cause, and passes with the printed line", async () => {
    const { repo } = await labellingProject();
    repo.commit({ "prompt.md": promptThatBreaks(3) });
    const failed = await repo.run();
    const [title, tally, cause] = failed.comment.split("\n\n");
    expect(title).toBe("### ❌ `tickets`: pass rate fell 15 points (limit 2)");
    expect(tally).toMatch(/^3 of 20 cases broke/);
    expect(cause).toBe("Likely cause: `prompt.md` line 2. Undoing it repairs 3 of 3.");
    expect(failed.comment).toContain("```diff\n- ok\n+ wrong\n```");
    expect(failed.comment).toMatch(/full tier · \d+ calls.* spend unknown/);
    expect(failed.stdout).toContain("Likely cause: prompt.md line 2. Undoing it repairs 3 of 3.");
    expect(written(failed, "junit.xml").match(/(?<=name=")t\d+(?="[^>]*><failure)/g)).toEqual([
      "t0",
      "t1",
      "t2",
    ]);

    const accept = /^accept: (\w+)$/m.exec(failed.comment)?.[1];
    repo.commit({ "prompt-evals.yml": configWith({ accept }) });
    const accepted = await repo.run();
    expect(accepted.code).toBe(0);
    expect(accepted.comment).toMatch(/^### ☑️ `tickets` passes, with an accepted failure: pass rate fell 15/);
    expect(accepted.comment).not.toContain("accept: ");
    expect(written(accepted, "junit.xml")).not.toMatch(/<(failure|error)/);
  });

  test("that passes fits in a glance, and a case that broke within the limit is no JUnit failure", async () => {
    const { repo } = await labellingProject({ "cases.yml": labelledCases(100) });
    repo.commit({ "prompt.md": promptThatBreaks(1) });
    const run = await repo.run();
    const unfolded = run.comment
      .replace(/<details>.*<\/details>/s, "")
      .split("\n")
      .filter(Boolean);
    expect(unfolded.slice(0, 2)).toEqual([
      "### ✅ `tickets` passes: pass rate 99% (−1 point)",
      "1 of 100 cases broke",
    ]);
    expect(unfolded.length).toBeLessThanOrEqual(5);
    expect(written(run, "junit.xml")).toMatch(/<testsuites [^>]* failures="0" errors="0" skipped="1">/);
  });

  test("that could not finish says what is known and what is missing, and cannot be accepted", async () => {
    const { repo } = await labellingProject({}, ({ system, user }) =>
      system.includes("Break") && user === "t19" ? { status: 400 } : "ok",
    );
    repo.commit({ "prompt.md": promptThatBreaks(0) });
    const run = await repo.run();
    expect(run.comment).toMatch(/^### 🛑 `tickets`: could not evaluate\n\n.*rejected the request/);
    expect(run.comment).toContain("19 scored cases, none broke");
    expect(run.comment).toContain("Missing: 1 of 20 cases could not be scored (`t19`).");
    expect(run.comment + run.output).not.toContain("accept:");
    expect(written(run, "junit.xml")).toContain("<error ");
  });

  test("with 500 regressions of 2,000 characters gives one comment, and counts the rest", async () => {
    const words = (word: string) => `${word} `.repeat(400).trim();
    const cases = labelledCases(500).map(({ id }) => ({
      id,
      input: `${id} ${words("text")}`,
      expected: words("good"),
    }));
    const { repo } = await projectThatChanges(cases, {
      before: () => words("good"),
      after: () => words("poor"),
    });
    const { comment, report } = await repo.run();
    expectToFit(comment);
    expect(count(comment, /^❌ `t\d+` broken/gm)).toBe(10);
    expect(comment).toContain("490 more in the full report.");
    expect(report.suites[0]?.cases.filter(({ head }) => head?.answer === words("poor"))).toHaveLength(500);
  });

  test("keeps a hostile answer as text in the comment, the log, the page and the XML", async () => {
    const cases = [
      { id: "@team <b>", input: HOSTILE, expected: "ok", tags: ["<img src=x>|"], notes: HOSTILE },
    ];
    const { repo } = await projectThatChanges(cases, { before: () => "ok", after: () => HOSTILE });
    const run = await repo.run();
    const markup = run.comment.replace(/^(`{3,})\w+\n.*?\n\1$/gms, "").replace(/(?<!\\)`[^`\n]+`/g, "");
    expect(run.comment).toContain("+ @team </details>");
    expect(markup).not.toMatch(/@team|<img|<b>|<!--|<\/script|(?<!\\)\[|https:\/\/|#12|````/);
    expect(count(markup, /<\/details>/g)).toBe(count(markup, /<details/g));
    for (const text of [run.output, run.comment, written(run, "junit.xml")]) {
      expect(text).toContain("\\u001b");
      expect(text).not.toMatch(/::error|##\[|(?![\n\t])[\p{Cc}\p{Bidi_Control}]/u);
    }
    expect(written(run, "junit.xml")).toContain("&lt;/script&gt;&lt;img src=x onerror=&quot;");
    expect(written(run, "report.html")).not.toMatch(/<img src=x|<!-- \]\]>/);
    expect(run.report.suites[0]?.cases[0]?.head?.answer).toBe(HOSTILE);
  });
});

describe("private: true", () => {
  const config = configWith({}, { private: true });
  const cases = labelledCases(4).map(({ id }) => ({
    id,
    input: `${id} Zanzibar`,
    expected: "Quagga",
    notes: "Okapi",
  }));
  const DATA = /Zanzibar|Quagga|Okapi|Narwhal/;

  test("publishes verdicts and no data", async () => {
    const { repo } = await projectThatChanges(
      cases,
      { before: () => "Quagga", after: () => "Narwhal" },
      config,
    );
    const run = await repo.run();
    expect(run.comment).toContain("❌ `t0` broken");
    expect(run.comment).toContain("**Why:** exact check failed");
    expect(run.comment).not.toMatch(/Input:|```diff/);
    expect(everythingPublished(run)).not.toMatch(DATA);
  });

  test.each(["head", "base"])("keeps out a provider's message about %s", async (side) => {
    const { repo } = await labellingProject(
      { "cases.yml": cases, "prompt-evals.yml": config },
      ({ system, user }) =>
        system.includes("Break") === (side === "head")
          ? { status: side === "head" ? 400 : 404, body: { error: { message: `cannot take ${user}` } } }
          : "Quagga",
    );
    repo.commit({ "prompt.md": promptThatBreaks(0), "prompt-evals.yml": { ...config, model: "acme:next" } });
    const run = await repo.run();
    expect(run.comment).toMatch(side === "head" ? /rejected the request …/ : /base can no longer run/);
    expect(everythingPublished(run)).not.toMatch(DATA);
  });

  test("keeps out a command's log, and a dataset's faulty value", async () => {
    const suites = { app: { command: "cat >&2; exit 1", dataset: "cases.yml" } };
    const { repo } = await labellingProject({ "cases.yml": cases });
    repo.commit({ "prompt-evals.yml": { ...config, suites: { ...config.suites, ...suites } } });
    const crashed = await repo.run();
    repo.commit({ "cases.yml": [{ ...cases[0], critical: "Narwhal" }] });
    const mistyped = await repo.run();
    expect(crashed.comment).toContain("without an answer.");
    expect(mistyped.comment).toContain("`cases.yml:2`");
    expect(everythingPublished(crashed) + everythingPublished(mistyped)).not.toMatch(DATA);
  });

  test("keeps the way out of a problem that quotes nothing", () => {
    const problem = {
      message: 'ACME_API_KEY is not set, so "acme:" models cannot be called.',
      help: "Do this: set it.",
    };
    expect(withoutData(reportWith({ problems: [problem] })).problems).toEqual([problem]);
  });
});

describe("rendering", () => {
  const broken = (id: string, base: string, head: string, tags: string[] = []) =>
    caseWith({
      id,
      tags,
      change: "broken",
      base: sideWith({ answer: base }),
      head: sideWith({ answer: head, pass: false }),
    });

  test("picks critical cases first, spreads over tags, and keeps room for a fixed case", () => {
    const common = Array.from({ length: 40 }, (_, index) => broken(`c${index}`, "a", "b", ["common"]));
    const others = [broken("rare", "a", "b", ["rare"]), caseWith({ id: "better", change: "fixed" })];
    const comment = commentOn({
      cases: [...common, ...others, { ...broken("vital", "a", "b", ["common"]), critical: true }],
    });
    const ids = comment.match(/(?<=^[❌✅] `)\w+/gmu);
    expect([ids?.length, ids?.[0], ids?.[1], ids?.[9]]).toEqual([10, "vital", "rare", "better"]);
  });

  test("diffs JSON by field and prose by word, however long", () => {
    const filler = "and so on ".repeat(99_000);
    const unlike = (step: number) =>
      Array.from({ length: 150_000 }, (_, index) => (index * step) % 997).join(" ");
    const comment = commentOn({
      cases: [
        broken("json", '{"a":{"b":[1,2]},"same":0,"gone":true}', '{"same":0,"a":{"b":[1,3]}}'),
        broken(
          "prose",
          `${filler}Refunds take five days. ${filler}`,
          `${filler}Refunds take ten weeks. ${filler}`,
        ),
        broken("unlike", unlike(3), unlike(7)),
      ],
    });
    expect(comment).toContain("```diff\n- a.b[1]: 2\n+ a.b[1]: 3\n- gone: true\n+ gone: (missing)\n```");
    expect(comment).toContain("Refunds take <del>five days</del><ins>ten weeks</ins>. and so on");
    expect(comment.length).toBeLessThan(3000);
  });

  test("never rounds a figure onto its limit, to perfection or to nothing", () => {
    const comment = commentOn({
      verdict: "fail",
      gates: [
        { name: "max_pass_rate_drop", status: "fail", message: "pass rate fell 2.32 points (limit 2.3)" },
      ],
      base: summaryWith({ passRate: 0.9999, costPerCase: 0.0000004 }),
      head: summaryWith({ passRate: 0.9767, costPerCase: null }),
      intervals: { passRate: [-0.0401, -0.0004], score: [0, 0] },
    });
    expect(comment).toContain("| Pass rate ❌ | 99.99% | 97.7% | −2.32 points (95% interval −4.1 to 0) |");
    expect(comment).toContain("| Cost per case | $0.0000004 | unknown | unknown |");
  });

  test("shows an agent's funnel, the stage that lost ground, and the trend", () => {
    const side = (retrieved: number) => ({
      funnel: { retrieved },
      precisionAt5: retrieved / 50,
      precisionAt10: null,
      iterations: 2,
      stopReasons: { done: 9 },
    });
    const night = (passRate: number, day: number) => ({
      date: `2027-01-0${day + 1}T02:00:00Z`,
      passRate,
      costPerCase: null,
      p95LatencyMs: 90,
      reference: day === 0,
    });
    const comment = commentOn({
      agent: { base: side(40), head: side(4), losingStage: "retrieved" },
      trend: [0.9, 0.9, 0.6].map(night),
    });
    expect(comment).toContain("First stage to lose ground: `retrieved`, from 40 to 4 per case.");
    expect(comment).toContain("| p@5 | 0.8 | 0.08 | −0.72 |");
    expect(comment).toContain("| Pass rate | ██▁ | 90% | 60% |");
  });

  test("says that a plumbing run did not judge quality", () => {
    const report = reportWith({ suites: [suiteWith({})] });
    report.run.weakenedBy = ["plumbing"];
    expect(headline(report)).toBe("tickets runs; quality was not judged");
  });

  test("offers no accept line for a failed suite while another could not be evaluated", () => {
    const suites = [
      suiteWith({ verdict: "fail" }),
      suiteWith({ name: "down", verdict: "error", problems: [{ message: "No key." }] }),
    ];
    const report = reportWith({ verdict: "error", suites });
    expect(headline(report)).toBe("down: could not evaluate: No key.");
    expect(renderComment(report)).toContain("Also blocking: `tickets`.");
    expect(renderComment(report)).not.toContain("accept:");
  });

  test.each(["\u0001", "`", "語&"])("fits with 6 suites full of %j", (text) => {
    const suite = suiteFullOf(text.repeat(1000), 60);
    const comment = renderComment(
      reportWith({ suites: Array(6).fill(suite), problems: suite.problems, warnings: suite.problems }),
    );
    expectToFit(comment);
    expect(comment).toContain("accept: 3f9a1c07be52");
  });

  test("fits with 2,000 failing suites, and counts the rest", () => {
    const suites = Array(2000).fill(suiteWith({ verdict: "fail", cases: [broken("t0", "a", "b")] }));
    const comment = renderComment(reportWith({ suites }), { pageUrl: "https://example.invalid/a (1)" });
    expectToFit(comment);
    expect(comment).toContain("| and 1900 more |");
    expect(comment).toContain("[Open the full report](https://example.invalid/a%20%281%29)");
  });
});
