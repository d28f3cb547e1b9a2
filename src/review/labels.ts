import { parseJson } from "../checks/answer-json.ts";
import { digest, isObject } from "../json.ts";
import { EvaluationError, type Problem } from "../problem.ts";

/** A person's verdict on one answer to one case: a line of the labels file. */
export interface Label {
  version: 1;
  id: string;
  input: string;
  answer: string;
  pass: boolean;
}

export function keyOf({ id, answer }: Pick<Label, "id" | "answer">): string {
  return digest([id, answer]);
}

/** By `keyOf`. Of two labels for one answer, the later holds. */
export function parseLabels(text: string, file: string): Map<string, Label> {
  const labels = new Map<string, Label>();
  const problems: Problem[] = [];
  for (const [index, line] of text.split("\n").entries()) {
    if (line.trim() === "") continue;
    const label: unknown = parseJson(line);
    if (isLabel(label)) labels.set(keyOf(label), label);
    else problems.push({ file, line: index + 1, ...NOT_A_LABEL });
  }
  if (problems.length > 0) throw new EvaluationError(problems.slice(0, 10));
  return labels;
}

const NOT_A_LABEL = {
  message: "This line is not a review label.",
  help: 'Remove it, or write it as {"version": 1, "id": "…", "input": "…", "answer": "…", "pass": true}.',
};

function isLabel(value: unknown): value is Label {
  return (
    isObject(value) &&
    value.version === 1 &&
    typeof value.id === "string" &&
    typeof value.answer === "string" &&
    typeof value.pass === "boolean"
  );
}
