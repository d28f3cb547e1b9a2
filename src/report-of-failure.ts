import type { RunOptions } from "./options.ts";
import type { Report } from "./report/types.ts";
import { findingsOfFailure, reportOfRun } from "./report-of-run.ts";

export function reportOfFailure(error: unknown, configPath: string, options: RunOptions): Report {
  return reportOfRun(findingsOfFailure(error), { configPath }, options);
}
