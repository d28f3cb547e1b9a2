import { asText, type Json } from "../json.ts";
import type { Answer } from "../models/types.ts";
import { readAnswerJson } from "./answer-json.ts";
import { absent, type Outcome, type Subject } from "./contract.ts";
import { KINDS } from "./kinds.ts";
import type { BoundCheck, Grade, Graded, GradingContext } from "./types.ts";
import { valueAt } from "./values.ts";

const CUT_REASONS = {
  truncated: "the answer was cut off at the token limit",
  refused: "the model refused to answer",
};

/** Throws where a check could not grade: that is an error, and never a score. */
export async function gradeAnswer(
  checks: BoundCheck[],
  answer: Answer,
  context: GradingContext,
): Promise<Graded> {
  if (answer.cut) return gradeCut(checks, CUT_REASONS[answer.cut]);
  const subject = subjectOf(answer);
  const run = (paid: boolean) =>
    Promise.all(
      checks
        .filter((check) => (KINDS[check.type].paid ?? false) === paid)
        .map(async (check) => ({ check, grade: await gradeOne(check, subject, context) })),
    );
  const free = await run(false);
  const schemaFailed = free.some(({ check, grade }) => demandsSchema(check) && !grade.pass);
  const results = schemaFailed ? free : free.concat(await run(true));
  const grades = results.map(({ grade }) => grade);
  const pass = grades.every((grade) => grade.pass);
  return { pass, score: schemaFailed ? 0 : (weightedMean(results) ?? Number(pass)), schemaFailed, grades };
}

function gradeCut(checks: BoundCheck[], reason: string): Graded {
  const grades = checks.slice(0, 1).map(({ type }) => ({ type, score: 0, pass: false, reason }));
  return { pass: false, score: 0, schemaFailed: checks.some(demandsSchema), grades };
}

function demandsSchema(check: BoundCheck): boolean {
  return check.type === "schema" && !check.not;
}

function subjectOf({ text, agent }: Answer): Subject {
  let parsed: { json: Json | undefined } | undefined;
  return {
    text,
    agent,
    json() {
      parsed ??= { json: readAnswerJson(text) };
      return parsed.json;
    },
  };
}

async function gradeOne(check: BoundCheck, subject: Subject, context: GradingContext): Promise<Grade> {
  const { type, field, not } = check;
  const outcome = await (field === undefined
    ? KINDS[type].grade(check, subject, context)
    : gradeField(check, field, subject, context));
  const { pass, score, reason } = outcome;
  if (!not) return { type, score, pass, reason };
  if (outcome.absent) return { type, score: 0, pass: false, reason };
  return { type, score: 1 - score, pass: !pass, reason: pass ? `${reason}, which is not allowed` : reason };
}

async function gradeField(
  check: BoundCheck,
  field: string,
  whole: Subject,
  context: GradingContext,
): Promise<Outcome> {
  const json = whole.json();
  if (json === undefined) return absent("the answer is not JSON");
  const part = valueAt(json, field);
  if (part === undefined) return absent(`${field} is missing`);
  const subject = { text: asText(part), json: () => part, agent: whole.agent };
  const outcome = await KINDS[check.type].grade(check, subject, context);
  return { ...outcome, reason: `${field}: ${outcome.reason}` };
}

/** Undefined where no check has weight. */
function weightedMean(results: { check: BoundCheck; grade: Grade }[]): number | undefined {
  let [sum, weights] = [0, 0];
  for (const { check, grade } of results) {
    sum += grade.score * (check.weight ?? 1);
    weights += check.weight ?? 1;
  }
  return weights > 0 ? sum / weights : undefined;
}
