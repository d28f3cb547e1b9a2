import { refuse } from "../errors.ts";
import { compilePlaceholders, lookUp, type Placeholder } from "../placeholders.ts";
import type { Source, Template } from "../types.ts";
import { compileFormatSpec } from "./format-spec.ts";
import { ascii, repr, str, type Value } from "./values.ts";

const BRACES = /\{\{|\}\}|\{([^{}]*)\}|[{}]/g;
const WORD = String.raw`[\p{L}\p{M}\p{N}_]`;
const FIELD = new RegExp(
  String.raw`^((?:${WORD}|-)+(?: ${WORD}+)*)((?:\.(?!\d)${WORD}+|\[[^\]]+\])*)(?:!([rsa]))?(?::(.*))?$`,
  "su",
);
const CONVERSIONS: Record<string, (value: Value) => string> = { r: repr, s: str, a: ascii };

/** `template.format(**vars)`. */
export function compilePython(source: Source): Template {
  return compilePlaceholders(source, BRACES, ([typed, field]) => {
    if (typed === "{{" || typed === "}}") return typed.charAt(0);
    return (
      readField(field ?? "") ??
      refuse(
        `${JSON.stringify(typed.slice(0, 40))}, which is not a plain named field,`,
        "Double the braces that are meant as text: {{ and }}.",
      )
    );
  });
}

function readField(field: string): Placeholder | undefined {
  const [, name, steps = "", conversion = "", spec = ""] = FIELD.exec(field) ?? [];
  if (name === undefined || /^\d+$/.test(name)) return undefined;
  // An attribute reads a key: a dataset writes production's objects as mappings.
  const keys = Array.from(
    steps.matchAll(/\.([^.[]+)|\[([^\]]+)\]/g),
    ([, dotted, indexed]) => dotted ?? indexed ?? "",
  );
  const path = [name, ...keys];
  const convert = CONVERSIONS[conversion] ?? ((value: Value) => value);
  const format = compileFormatSpec(spec, conversion !== "");
  return { names: [name], fill: (vars) => format(convert(lookUp(vars, path))) };
}
