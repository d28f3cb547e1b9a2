import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { Report } from "../../src/report/types.ts";
import { PROMPT } from "./labelling.ts";
import type { TestRepository } from "./repository.ts";

/** A harmless edit, after which each case costs one call on each side. */
export const REWORDED = { "prompt.md": `${PROMPT}Be brief.\n` };

export function problemsIn(report: Report): string {
  return [...report.problems, ...report.suites.flatMap((suite) => suite.problems)]
    .map(({ message, help }) => `${message} ${help ?? ""}`)
    .join("\n");
}

export function headAnswers(report: Report, suite = 0): Record<string, string | undefined> {
  return Object.fromEntries(report.suites[suite]?.cases.map(({ id, head }) => [id, head?.answer]) ?? []);
}

export function cacheFolder(repo: TestRepository): string {
  return join(repo.home, ".cache", "prompt-evals");
}

export function filesIn(folder: string): string[] {
  return existsSync(folder) ? readdirSync(folder).map((name) => join(folder, name)) : [];
}

export function textIn(folder: string): string {
  return filesIn(folder)
    .map((path) => readFileSync(path, "utf8"))
    .join("");
}
