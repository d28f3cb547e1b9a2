import { asText, isObject, type Json, type JsonObject } from "../../json.ts";
import { type Row, refuse } from "../row.ts";

const TEMPLATE_TAG = /\{\{\s*([A-Za-z_]\w*(?:\.\w+)*)\s*\}\}|\{[{%]/g;

/** promptfoo loads such a value from elsewhere. */
function isReference(value: Json): boolean {
  return typeof value === "string" && /^(file:\/\/|package:)/.test(value);
}

/** An assertion's value with the test's variables in place of `{{name}}`. */
export function fillIn(value: Json, vars: JsonObject, row: Row): Json {
  if (Array.isArray(value)) return value.map((item) => fillIn(item, vars, row));
  if (typeof value !== "string") return value;
  if (isReference(value)) {
    refuse(
      row,
      `An assertion takes its value from "${value}", which prompt-evals does not load.`,
      'Write the value out. For a schema file use a "schema" check, and for code a "command" check.',
    );
  }
  return value.replace(TEMPLATE_TAG, (_tag, path: string | undefined) => {
    if (!path) {
      refuse(
        row,
        "An assertion's value has template code other than {{name}}.",
        'Write the result out, or use "checks", whose values are plain text.',
      );
    }
    const found = path.split(".").reduce<Json | undefined>(member, vars);
    if (found !== undefined) return asText(found ?? "");
    return refuse(
      row,
      `An assertion names the variable "${path}", which this test lacks.`,
      'Add it to the test\'s "vars".',
    );
  });
}

function member(parent: Json | undefined, key: string): Json | undefined {
  if (Array.isArray(parent)) return parent[Number(key)];
  return isObject(parent) && Object.hasOwn(parent, key) ? parent[key] : undefined;
}

/** Refuses the variables that promptfoo would not send as they are written. */
export function refuseComputedVariables(vars: JsonObject, row: Row): void {
  for (const [name, value] of Object.entries(vars)) {
    if (isReference(value)) {
      refuse(
        row,
        `The variable "${name}" comes from "${value}", which prompt-evals does not load.`,
        `Write the text out, or give it to the suite: vars: { ${name}: { file: PATH } }.`,
      );
    }
    if (typeof value !== "string") continue;
    for (const [, inner = ""] of value.matchAll(/\{\{\s*(\w+)/g)) {
      if (!Object.hasOwn(vars, inner)) continue;
      refuse(
        row,
        `The variable "${name}" uses {{${inner}}}, but values are never rendered again.`,
        "Write the text out.",
      );
    }
  }
}
