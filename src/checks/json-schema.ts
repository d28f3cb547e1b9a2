import { Ajv, type ErrorObject, type Options, type ValidateFunction } from "ajv";
import { Ajv2019 } from "ajv/dist/2019.js";
import { Ajv2020 } from "ajv/dist/2020.js";
import addFormats from "ajv-formats";
import { distance } from "fastest-levenshtein";
import type { Json, JsonObject } from "../json.ts";
import { EvaluationError } from "../problem.ts";
import { fault } from "./contract.ts";
import { compilePattern } from "./pattern.ts";
import { quote, shorten } from "./values.ts";

export interface CompiledSchema {
  /** The first copy that was seen, for all cases with an equal one to share. */
  schema: JsonObject;
  hasPatterns: boolean;
  /** The first thing that is wrong with the value. */
  faultIn(value: Json): string | undefined;
}

const byIdentity = new WeakMap<JsonObject, CompiledSchema>();
const byContent = new Map<string, CompiledSchema>();

export function compileSchema(schema: JsonObject): CompiledSchema {
  const known = byIdentity.get(schema);
  if (known) return known;
  const content = JSON.stringify(schema);
  const compiled = byContent.get(content) ?? compileAnew(schema, content);
  byContent.set(content, compiled);
  byIdentity.set(compiled.schema, compiled);
  return compiled;
}

function compileAnew(schema: JsonObject, content: string): CompiledSchema {
  // With `$async` the result would be a promise, which is always truthy.
  const { $schema, $async: _, ...body } = schema;
  const validate = compileInFirstOf(draftsFor(String($schema)), body);
  return {
    schema,
    hasPatterns: /"(pattern|patternProperties|format)":/.test(content),
    faultIn: (value) => (validate(value) ? undefined : explain(validate.errors?.at(-1))),
  };
}

type Draft = typeof Ajv | typeof Ajv2019 | typeof Ajv2020;

function draftsFor(declared: string): Draft[] {
  if (declared.includes("2020-12")) return [Ajv2020];
  if (declared.includes("2019-09")) return [Ajv2019];
  // Pydantic writes 2020-12 without saying so, and draft 7 would overlook its `prefixItems`.
  return declared.includes("draft-0") ? [Ajv] : [Ajv2020, Ajv];
}

function compileInFirstOf(drafts: Draft[], schema: JsonObject): ValidateFunction {
  let cause = "";
  for (const draft of drafts) {
    try {
      return compileIn(instanceOf(draft), schema);
    } catch (error) {
      if (error instanceof EvaluationError) throw error;
      cause ||= (error as Error).message;
    }
  }
  return fault(
    `The schema does not compile: ${shorten(cause, 200)}.`,
    "Write JSON Schema (draft 7, 2019-09 or 2020-12) in which every $ref points into the same file; the " +
      "types are object, array, string, number, integer, boolean and null.",
  );
}

const unknownKeywords = new Set<string>();

function compileIn(ajv: Ajv, schema: JsonObject): ValidateFunction {
  unknownKeywords.clear();
  // A format that ajv-formats lacks, such as Pydantic's uuid4, is only a note.
  for (const [, format = ""] of JSON.stringify(schema).matchAll(/"format":"([^"]*)"/g)) {
    if (!ajv.formats[format]) ajv.addFormat(format, true);
  }
  try {
    const validate = ajv.compile(schema);
    refuseIdleKeywords(schema, Object.keys(ajv.RULES.all));
    return validate;
  } finally {
    // Base and head, or two cases, may hold different schemas under one `$id`.
    ajv.removeSchema();
  }
}

/** JSON Schema ignores what it does not know, so a slip would let every answer pass. Extensions are left alone. */
function refuseIdleKeywords(schema: JsonObject, keywords: string[]): void {
  for (const unknown of unknownKeywords) {
    const meant = keywords.find((keyword) => distance(unknown, keyword) <= (keyword.length > 7 ? 2 : 1));
    if (meant) fault(`The schema has the unknown keyword "${unknown}".`, `Did you mean "${meant}"?`);
  }
  const keys = Object.keys(schema);
  if (keys.length > 0 && !keys.some((key) => keywords.includes(key))) {
    fault(
      `The schema ${quote(schema)} would accept any JSON.`,
      'Write a JSON Schema, such as {"type": "object", "required": ["reply"]}.',
    );
  }
}

const OPTIONS: Options = {
  strict: false,
  strictSchema: "log",
  logger: {
    log() {},
    error() {},
    warn(message) {
      const keyword = /unknown keyword: "(.*)"/.exec(String(message))?.[1];
      if (keyword) unknownKeywords.add(keyword);
    },
  },
  ownProperties: true,
  multipleOfPrecision: 8,
  code: { optimize: false, regExp: Object.assign((text: string) => compilePattern(text), { code: "" }) },
};

const instances = new Map<Draft, Ajv>();

function instanceOf(draft: Draft): Ajv {
  const ajv = instances.get(draft) ?? addFormats(new draft(OPTIONS));
  instances.set(draft, ajv);
  return ajv;
}

function explain(error: ErrorObject | undefined): string {
  const place = error?.instancePath.slice(1).replaceAll("/", ".") || "the JSON";
  const detail: Json | undefined = error?.params.additionalProperty ?? error?.params.allowedValues;
  return `${shorten(place)} ${error?.message}${detail === undefined ? "" : `: ${quote(detail)}`}`;
}
