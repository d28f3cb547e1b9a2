import type { CaseReport, CaseSide, Report, SuiteReport, Summary } from "../../src/report/types.ts";
import { configWith, labellingProject } from "./labelling.ts";

/** Text that a forge, a log, a browser or a spreadsheet would act on. */
export const HOSTILE = [
  "@team </details> ![x](https://example.invalid/x.png) [y](https://example.invalid) #12 =1+1",
  "````",
  "::error::stop",
  "so ##[error]stop \u001b[31mred\u0000 \u202eright",
  "</script><img src=x onerror=\"document.title='run'\"><!-- ]]> &amp; | *b*",
].join("\n");

/** A pull request whose prompt turns every answer of `before` into that of `after`. */
export async function projectThatChanges(
  cases: object[],
  answers: Record<"before" | "after", (input: string) => string>,
  config: object = configWith(),
) {
  const project = await labellingProject(
    { "cases.yml": cases, "prompt-evals.yml": config },
    ({ system, user }) => answers[system.includes("Be brief") ? "after" : "before"](user),
  );
  project.repo.commit({ "prompt.md": "Label the ticket.\nBe brief.\n" });
  return project;
}

const SIDE: CaseSide = {
  answer: "ok",
  pass: true,
  score: 1,
  asked: 1,
  passed: 1,
  checks: [],
  latencyMs: 200,
  usd: 0.001,
  tokens: 100,
};
const SUMMARY: Summary = {
  passRate: 1,
  score: 1,
  costPerCase: 0.001,
  tokensPerCase: 100,
  p50LatencyMs: 200,
  p95LatencyMs: 300,
};

// For what would take a run too long to produce. Rendering reads nothing but the report.
export function sideWith(parts: Partial<CaseSide>): CaseSide {
  return { ...SIDE, ...parts };
}

export function summaryWith(parts: Partial<Summary>): Summary {
  return { ...SUMMARY, ...parts };
}

export function caseWith(parts: Partial<CaseReport>): CaseReport {
  const place = { id: "t0", file: "cases.yml", line: 1, tags: [], critical: false, removed: false };
  return { ...place, input: "in", expected: "ok", change: "unchanged", base: SIDE, head: SIDE, ...parts };
}

export function suiteWith(parts: Partial<SuiteReport>): SuiteReport {
  const identity = { name: "tickets", fingerprint: "3f9a1c07be52", models: { base: null, head: null } };
  const lists = {
    reasons: [],
    tags: [],
    gates: [],
    edits: [],
    notes: [],
    problems: [],
    cases: [],
    blame: [],
    promptChanges: [],
  };
  const results = { accepted: false, dropped: false, base: SUMMARY, head: SUMMARY, intervals: null };
  return { ...identity, ...lists, ...results, verdict: "pass", ...parts };
}

export function reportWith(parts: Partial<Report>): Report {
  const revisions = { config: "prompt-evals.yml", base: null, head: null, edited: false };
  return {
    version: 1,
    verdict: parts.suites?.[0]?.verdict ?? "pass",
    run: { ...revisions, tier: "full", weakenedBy: [], model: null, private: false },
    spend: { calls: 0, cached: 0, usd: 0 },
    problems: [],
    warnings: [],
    suites: [],
    ...parts,
  };
}

/** A failed suite with `text` in every place that a user or a model can write to, `count` times in every list. */
export function suiteFullOf(text: string, count: number): SuiteReport {
  const many = <T>(make: (index: number) => T) => Array.from({ length: count }, (_, index) => make(index));
  const checks = many(() => ({ type: "judge" as const, score: 0, pass: false, reason: text }));
  const counts = Object.fromEntries(many((index) => [text + index, index]));
  const agent = {
    funnel: counts,
    stopReasons: counts,
    precisionAt5: 0.4,
    precisionAt10: null,
    iterations: 2,
  };
  const answers = [
    [text, "other"],
    [JSON.stringify({ [text]: 1 }), JSON.stringify({ [text]: text })],
    [`The start of both answers. ${text}`, `The start of both answers. ${text.slice(1)}${text}`],
  ];
  return suiteWith({
    name: text,
    verdict: "fail",
    models: { base: text, head: `${text}2` },
    reasons: many(() => text),
    edits: many(() => text),
    notes: many(() => text),
    problems: many(() => ({ message: text, help: text, file: text })),
    gates: many(() => ({ name: text, status: "fail", message: text })),
    tags: many(() => ({ tag: text, cases: 1, base: SUMMARY, head: SUMMARY })),
    blame: many((index) => ({
      file: text,
      setting: text,
      line: 1,
      cases: [],
      tried: 1,
      before: text,
      after: text,
      cause: index % 4,
    })),
    blameNote: text,
    agent: { base: agent, head: agent, losingStage: text },
    cases: many((index) => {
      const [base, head] = answers[index % 3] ?? [];
      const texts = { id: text, input: text, expected: text, notes: text, trailsPartAt: text, tags: [text] };
      const sides = {
        base: sideWith({ answer: base }),
        head: sideWith({ answer: head, pass: false, checks }),
      };
      return caseWith({ ...texts, ...sides, change: "broken" });
    }),
  });
}
