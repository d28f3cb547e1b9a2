import type { Problem } from "../problem.ts";
import type { AgentSummary, CaseReport, CaseSide, Report, SuiteReport } from "./types.ts";

/** The report with no input, answer or expected value in it, and nothing that could quote one. */
export function withoutData(report: Report): Report {
  return {
    ...report,
    run: { ...report.run, private: true },
    problems: report.problems.map(privateProblem),
    warnings: report.warnings.map(privateProblem),
    suites: report.suites.map(privateSuite),
  };
}

function privateSuite(suite: SuiteReport): SuiteReport {
  const { agent } = suite;
  return {
    ...suite,
    problems: suite.problems.map(privateProblem),
    cases: suite.cases.map(privateCase),
    // A prompt's examples are often cases.
    blame: suite.blame.map((part) => (part.setting === "model" ? part : { ...part, before: "", after: "" })),
    blameNote: suite.blameNote && ownWords(suite.blameNote),
    notes: suite.notes.map(ownWords),
    promptChanges: [],
    agent: agent && {
      ...agent,
      base: agent.base && privateAgent(agent.base),
      head: privateAgent(agent.head),
    },
  };
}

// Cases and sides name what they keep, so that a field added later is private until it is listed here.
function privateCase({
  id,
  file,
  line,
  tags,
  critical,
  removed,
  change,
  base,
  head,
}: CaseReport): CaseReport {
  const sides = { base: base && privateSide(base), head: head && privateSide(head) };
  return { id, file, line, input: "", expected: "", tags, critical, removed, change, ...sides };
}

function privateSide({
  pass,
  score,
  asked,
  passed,
  checks,
  cut,
  latencyMs,
  usd,
  tokens,
}: CaseSide): CaseSide {
  const grades = checks.map(({ type, score, pass }) => ({ type, score, pass, reason: "" }));
  return { answer: "", pass, score, asked, passed, checks: grades, cut, latencyMs, usd, tokens };
}

/** A stop reason that is not a plain name may be a sentence about the case. */
function privateAgent(summary: AgentSummary): AgentSummary {
  const counts = new Map<string, number>();
  for (const [reason, count] of Object.entries(summary.stopReasons)) {
    const name = /^[a-z_-]{1,40}$/.test(reason) ? reason : "other";
    counts.set(name, (counts.get(name) ?? 0) + count);
  }
  return { ...summary, stopReasons: Object.fromEntries(counts) };
}

function privateProblem({ message, help = "", file, line }: Problem): Problem {
  const cause = ownWords(message);
  // Advice about a file can name what is in it, and help of several lines is a log.
  const isAdvice = !help.includes("\n") && (!file || ownWords(help) === help);
  const advice = [isAdvice && help, (cause !== message || !isAdvice) && HIDDEN].filter(Boolean).join(" ");
  return { message: cause, help: advice || undefined, file, line };
}

const HIDDEN = "The rest is hidden by `private: true`; a local run without it shows all.";

// Messages quote data in quotation marks or brackets, after a colon, on further lines, or after these words.
const QUOTATION = /["[{\n]|: |(?<=Cannot render|replied|reply was) /;
const NAME = /^Case "[^"\n]*"[^"\n]*?: |\b(?:case|suite|variable|scorer) "[^"\n]*"|"\w+:" models/gi;

/** A message up to where it might begin to quote. The names of cases and suites are public. */
function ownWords(text: string): string {
  const blank = (found: string) => "x".repeat(found.length);
  const end = text.replace(NAME, blank).search(QUOTATION);
  return end < 0 ? text : `${text.slice(0, end).trimEnd() || "This cannot be used"} …`;
}
