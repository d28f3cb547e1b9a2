import { setOutput } from "@actions/core";
import type { Report, SuiteReport } from "../report/types.ts";

export function setOutputs({ verdict, suites, spend }: Report, reportPath: string | undefined): void {
  setOutput("verdict", verdict);
  setOutput("pass-rate", rounded(meanOverCases(suites, ({ head }) => head?.passRate ?? null)));
  setOutput("pass-rate-change", rounded(meanOverCases(suites, passRateChange)));
  setOutput("spend-usd", rounded(spend.usd));
  setOutput("report-path", reportPath);
}

function passRateChange({ base, head }: SuiteReport): number | null {
  return base?.passRate == null || head?.passRate == null ? null : head.passRate - base.passRate;
}

function meanOverCases(suites: SuiteReport[], measure: (suite: SuiteReport) => number | null): number | null {
  let sum = 0;
  let cases = 0;
  for (const suite of suites) {
    const value = measure(suite);
    if (value === null) continue;
    sum += value * suite.cases.length;
    cases += suite.cases.length;
  }
  return cases > 0 ? sum / cases : null;
}

function rounded(value: number | null): number | "" {
  return value === null ? "" : Number(value.toFixed(6));
}
