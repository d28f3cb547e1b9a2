import { describeProblem, type Problem } from "../problem.ts";
import { behindFailedGate } from "./cases.ts";
import { clip } from "./document.ts";
import { xmlText } from "./escape.ts";
import { caseFacts, failures } from "./findings/changelog.ts";
import { headline } from "./headline.ts";
import type { CaseReport, GateResult, Report, SuiteReport } from "./types.ts";

interface Test {
  name: string;
  /** `skipped` is what went wrong and does not block. */
  outcome: "passed" | "failure" | "error" | "skipped";
  message?: string;
  body?: string;
  file?: string;
  line?: number;
  seconds?: number;
}

const MOST_CHARS = 2000;

/** junit.xml, piece by piece. Only what blocks is a failure, so the file agrees with the exit code. */
export function* junitPieces(report: Report): Generator<string> {
  const groups = report.suites.map((suite) => ({ name: suite.name, tests: suiteTests(suite) }));
  const outcome = ({ pass: "passed", fail: "failure", error: "error" } as const)[report.verdict];
  const verdict: Test = { name: "verdict", outcome, message: headline(report) };
  groups.unshift({ name: "prompt-evals", tests: [verdict, ...report.problems.map(problemTest)] });
  yield '<?xml version="1.0" encoding="UTF-8"?>\n';
  yield `<testsuites name="prompt-evals"${totals(groups.flatMap(({ tests }) => tests))}>\n`;
  for (const { name, tests } of groups) {
    yield `  <testsuite${attributes({ name })}${totals(tests)}>\n`;
    for (const test of tests) yield testXml(test, name);
    yield "  </testsuite>\n";
  }
  yield "</testsuites>\n";
}

function suiteTests(suite: SuiteReport): Test[] {
  const blocks = suite.verdict === "fail";
  const isBehindGate = behindFailedGate(suite);
  return [
    ...(suite.verdict === "error" ? suite.problems.map(problemTest) : []),
    ...suite.gates.map((gate) => gateTest(gate, blocks)),
    ...suite.cases.map((item) => caseTest(item, blocks && isBehindGate(item))),
  ];
}

function problemTest(problem: Problem, index: number): Test {
  const { message, file, line } = problem;
  return {
    name: `problem ${index + 1}`,
    outcome: "error",
    message,
    body: describeProblem(problem),
    file,
    line,
  };
}

function gateTest({ name, status, message }: GateResult, blocks: boolean): Test {
  const failed = status === "fail" && blocks ? "failure" : "skipped";
  return { name: `gate ${name}`, outcome: status === "pass" ? "passed" : failed, message };
}

function caseTest(item: CaseReport, blocks: boolean): Test {
  const { id: name, file, line, base, head } = item;
  const seconds = typeof head?.latencyMs === "number" ? Math.round(head.latencyMs) / 1000 : undefined;
  if (head?.pass && !blocks) return { name, file, line, seconds, outcome: "passed" };
  const message = [...caseFacts(item), ...failures(head)].join(" · ");
  if (!blocks) return { name, file, line, seconds, outcome: "skipped", message };
  const body = Object.entries({
    Input: item.input,
    Expected: item.expected,
    Base: base?.answer,
    Head: head?.answer,
  })
    .flatMap(([title, text]) => (text ? [`${title}: ${clip(text, MOST_CHARS)}`] : []))
    .join("\n");
  return { name, file, line, seconds, outcome: "failure", message, body };
}

function testXml(
  { name, outcome, message = "", body = "", file, line, seconds }: Test,
  classname: string,
): string {
  const start = `    <testcase${attributes({ classname, name, file, line, time: seconds })}`;
  if (outcome === "passed") return `${start}/>\n`;
  const details = attributes({ message: clip(message, MOST_CHARS) });
  return `${start}><${outcome}${details}>${xmlText(body)}</${outcome}></testcase>\n`;
}

function totals(tests: Test[]): string {
  const count = (outcome: Test["outcome"]) => tests.filter((test) => test.outcome === outcome).length;
  return attributes({
    tests: tests.length,
    failures: count("failure"),
    errors: count("error"),
    skipped: count("skipped"),
  });
}

function attributes(values: Record<string, string | number | undefined>): string {
  return Object.entries(values)
    .map(([name, value]) =>
      value === undefined ? "" : ` ${name}="${typeof value === "string" ? xmlText(value) : value}"`,
    )
    .join("");
}
