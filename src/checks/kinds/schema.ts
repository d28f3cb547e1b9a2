import { isObject, type Json, type JsonObject } from "../../json.ts";
import { jsonWithin, parseJson } from "../answer-json.ts";
import { type CheckKind, fault, passIf, type Subject } from "../contract.ts";
import { isSchemaPath } from "../files.ts";
import { withinTimeLimit } from "../time-limit.ts";
import type { BoundCheck } from "../types.ts";
import { quote } from "../values.ts";

export const schema: CheckKind = {
  async bind({ value, ...spec }, source) {
    const named = spec.schema ?? value ?? source.take("schema");
    const given = isSchemaPath(named) ? await source.readData(named) : named;
    const content = typeof given === "string" ? parseJson(given) : given;
    if (!isObject(content)) {
      fault(
        named ? `The schema ${quote(named)} is not a JSON object.` : "The schema check has no schema.",
        'Give the check a "schema", or the case an "expected_schema": a JSON Schema or its path. {} takes any JSON.',
      );
    }
    return { ...spec, schema: (await compile(content)).schema };
  },

  async grade(check, subject) {
    const candidates = candidatesIn(subject, check);
    if (candidates.length === 0) {
      const isFenced = subject.json() !== undefined;
      return passIf(false, isFenced ? "the JSON is in a Markdown fence" : "the answer is not JSON");
    }
    const compiled = await compile(check.schema as JsonObject);
    const validate = () => candidates.map(compiled.faultIn);
    const faults = compiled.hasPatterns
      ? await withinTimeLimit(`schema check ${quote(compiled.schema)}`, validate)
      : validate();
    return faults.includes(undefined) ? passIf(true, "fits the schema") : passIf(false, faults[0] ?? "");
  },

  describe: () => "JSON that fits the schema",
};

let compiler: Promise<typeof import("../json-schema.ts")> | undefined;

async function compile(content: JsonObject) {
  compiler ??= import("../json-schema.ts");
  return (await compiler).compileSchema(content);
}

/** By default only what the team's own parser would take. */
function candidatesIn(subject: Subject, { field, allow_fence, allow_prose }: BoundCheck): Json[] {
  const json = field !== undefined || allow_fence || allow_prose ? subject.json() : parseJson(subject.text);
  if (json !== undefined) return [json];
  return allow_prose ? jsonWithin(subject.text) : [];
}
