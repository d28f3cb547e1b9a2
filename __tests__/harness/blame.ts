import { labelledCases, labellingProject } from "./labelling.ts";
import type { Call, Reply } from "./model-server.ts";

export const LINES = Array.from({ length: 13 }, (_, index) => `Rule ${index + 1} is plain.\n`);

export function edited(lines: string[]): string[] {
  return lines.map((line) => line.replace("plain", "edited"));
}

export function harmedBy({ system }: Call, line: number): boolean {
  return system.includes(`Rule ${line} is edited`);
}

/** A PR that edits all thirteen lines of a prompt. `fails` gets each call and its case's number. */
export async function blameProject(fails: (call: Call, caseNumber: number) => boolean | Reply, cases = 40) {
  const project = await labellingProject(
    { "prompt.md": LINES.join(""), "cases.yml": labelledCases(cases) },
    (call) => {
      const outcome = fails(call, Number(call.user.slice(1)));
      return typeof outcome === "boolean" ? (outcome ? "wrong" : "ok") : outcome;
    },
  );
  project.repo.commit({ "prompt.md": edited(LINES).join("") });
  return project;
}
