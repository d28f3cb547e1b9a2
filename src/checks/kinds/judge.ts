import type { CheckSpec } from "../../config/types.ts";
import type { Json } from "../../json.ts";
import { suggestName } from "../../problem.ts";
import { type CheckKind, fault, type Source } from "../contract.ts";
import { askJudge } from "../judging/ask.ts";
import { BUILT_IN_CRITERIA, type Rubric } from "../judging/prompt.ts";
import type { BoundCheck } from "../types.ts";
import { optionalValue, quoteReference, requiredTexts, shorten } from "../values.ts";

const DEFAULT_SCALE = 2;

export const judge: CheckKind = {
  paid: true,

  bind(spec, source) {
    const model = [spec.model ?? source.suite.judge].flat();
    if (model.length === 0) {
      fault(
        'The judge check, which "reference_output" also implies, has no model.',
        'Set "judge" in the config, such as anthropic:claude-haiku-5-5.',
      );
    }
    const reference = optionalValue(spec, source, "reference") ?? undefined;
    const criteria = criteriaOf(spec, reference);
    const needsReference = criteria.agreement === BUILT_IN_CRITERIA.agreement;
    const value = needsReference ? requiredTexts(spec, source, "reference", "expected") : reference;
    if (spec.context !== undefined || criteria.faithfulness === BUILT_IN_CRITERIA.faithfulness) {
      return withMarks({ ...spec, model, value, criteria, context: contextOf(spec, source) });
    }
    return withMarks({ ...spec, model, value, criteria });
  },

  async grade(check, subject, context) {
    const rubric = rubricOf(check);
    const material = {
      vars: context.vars,
      context: check.context,
      reference: check.value,
      answer: subject.text,
    };
    const { marks, total, notes } = await askJudge([check.model ?? []].flat(), rubric, material, context);
    const each = Object.entries(marks).map(([name, mark]) => `${name} ${mark}`);
    const sum = `${total} of ${rubric.most} (pass at ${rubric.pass}${each.length > 1 ? `; ${each.join(", ")}` : ""})`;
    const reason = notes ? `${sum}: ${shorten(notes, 500)}` : sum;
    return { score: total / rubric.most, pass: total >= rubric.pass, reason };
  },

  describe(check) {
    const names = Object.keys(rubricOf(check).criteria).map((name) =>
      name === "rubric" && check.rubric ? quoteReference(check.rubric) : name,
    );
    const reference = check.value === undefined ? "" : `, with the reference ${quoteReference(check.value)}`;
    return `judged on ${names.join(", ")}${reference}`;
  },
};

function criteriaOf({ criteria, rubric, context }: CheckSpec, reference?: Json): Record<string, string> {
  if (criteria === undefined && rubric === undefined) {
    if (context === undefined) return builtIn(["agreement"]);
    return builtIn(reference === undefined ? ["faithfulness"] : ["faithfulness", "agreement"]);
  }
  const named = Array.isArray(criteria) ? builtIn(criteria) : (criteria ?? {});
  if ("notes" in named)
    fault('A criterion is named "notes", where the judge gives its reasons.', "Rename it.");
  return rubric === undefined ? named : { ...named, rubric };
}

function builtIn(names: string[]): Record<string, string> {
  const known = new Map<string, string>(Object.entries(BUILT_IN_CRITERIA));
  const unknown = (name: string) =>
    fault(
      `"${name}" is not a built-in criterion.`,
      `${suggestName(name, [...known.keys()])} Write your own as "name: what it asks".`,
    );
  return Object.fromEntries(names.map((name) => [name, known.get(name) ?? unknown(name)]));
}

function contextOf({ context = "context" }: CheckSpec, source: Source): string {
  const names = source.variables();
  if (names.includes(context)) return context;
  return fault(
    `The judge's context is the variable "${context}", which is missing.`,
    `Set "context" to the variable that holds the source text. ${suggestName(context, names)}`.trim(),
  );
}

function withMarks(check: BoundCheck): BoundCheck {
  const { scale, pass, most } = rubricOf(check);
  if (pass > most)
    fault(`The judge passes at ${pass}, but can give only ${most}.`, 'Lower "pass" or raise "scale".');
  return { ...check, scale, pass };
}

function rubricOf(check: BoundCheck): Rubric {
  const criteria = criteriaOf(check, check.value);
  const scale = check.scale ?? DEFAULT_SCALE;
  const most = Object.keys(criteria).length * scale;
  return { criteria, scale, most, pass: check.pass ?? Math.ceil((most * 4) / 5) };
}
