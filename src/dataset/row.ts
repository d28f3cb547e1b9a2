import type { JsonObject } from "../json.ts";
import { LIMITS } from "../limits.ts";
import { EvaluationError } from "../problem.ts";

export type Format = "yaml" | "json" | "jsonl" | "table";

/** One entry of a dataset file, before its keys are given a meaning. */
export interface Row {
  /** For schemas, weights and options. */
  value: JsonObject;
  /** For all that a model is sent or an answer is compared with: 007 and 1.10 are text here. */
  asTyped: JsonObject;
  format: Format;
  file: string;
  line: number;
}

const FORMATS = new Map<string, Format>([
  ["yml", "yaml"],
  ["yaml", "yaml"],
  ["json", "json"],
  ["jsonl", "jsonl"],
  ["ndjson", "jsonl"],
  ["csv", "table"],
  ["tsv", "table"],
]);

export function formatOf(file: string): Format {
  const format = FORMATS.get(file.slice(file.lastIndexOf(".") + 1).toLowerCase());
  if (format) return format;
  const endings = [...FORMATS.keys()].map((ending) => `.${ending}`).join(", ");
  return refuse(
    { file },
    "This is not a kind of file that cases are read from.",
    `Save it as one of ${endings}.`,
  );
}

export function refuse(
  { file, line }: { file: string; line?: number },
  message: string,
  help: string,
): never {
  throw new EvaluationError({ file, line, message, help });
}

export function refuseTooManyCases(count: number, file: string): void {
  if (count <= LIMITS.casesPerSuite) return;
  refuse(
    { file },
    `A suite may have at most ${LIMITS.casesPerSuite} cases.`,
    "Split it into several suites.",
  );
}

/** A parsed value takes far more memory than its text, so values are counted first, by what parts them. */
export function refuseTooManyValues(text: string, file: string, format: Format): void {
  const separator = format === "table" ? /[,;|\t]/g : /[,[{\r\n][\r\n]?/g;
  for (let count = 1; text.length > LIMITS.valuesPerFile && separator.test(text); count++) {
    if (count <= LIMITS.valuesPerFile) continue;
    refuse(
      { file },
      `This file has more than ${LIMITS.valuesPerFile} values or lines.`,
      "Split it into several files.",
    );
  }
}
