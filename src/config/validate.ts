import { validateCheck, validateConfig } from "virtual:validators";
import type { ErrorObject, ValidateFunction } from "ajv";
import { type Problem, suggestName } from "../problem.ts";

export type Path = (string | number)[];

export function problemsInConfig(config: unknown, file: string, lineOf: (path: Path) => number): Problem[] {
  return faultsOf(validateConfig, config).map(({ path, ...problem }) => ({
    ...problem,
    file,
    line: lineOf(path),
  }));
}

export function problemsInCheck(check: unknown): Problem[] {
  return faultsOf(validateCheck, check).map(({ message, help }) => ({ message, help }));
}

function faultsOf(validate: ValidateFunction, value: unknown) {
  if (validate(value)) return [];
  // These two only repeat the error that they wrap.
  return (validate.errors ?? [])
    .filter(({ keyword }) => keyword !== "if" && keyword !== "propertyNames")
    .map(explain);
}

function explain(error: ErrorObject): Problem & { path: Path } {
  const path = error.instancePath
    .split("/")
    .slice(1)
    .map((step) => (/^\d+$/.test(step) ? Number(step) : step.replaceAll("~1", "/").replaceAll("~0", "~")));
  const name = path.length > 0 ? `"${path.join(".")}"` : "It";
  const within = path.length > 0 ? ` in ${name}` : "";
  const { params, data } = error;

  const unknownKey: string | undefined = params.additionalProperty ?? error.propertyName;
  if (unknownKey !== undefined) {
    const known = params.allowedValues ?? Object.keys(error.parentSchema?.properties ?? {});
    return {
      path: [...path, unknownKey],
      message: `Unknown key "${unknownKey}"${within}.`,
      help: suggestName(unknownKey, known),
    };
  }
  const isGate = error.parentSchema?.not !== undefined && ["not", "type"].includes(error.keyword);
  if (isGate) return { path, message: `${name} must be a number, or false to turn it off.` };
  switch (error.keyword) {
    case "enum":
      return {
        path,
        message: `${name} cannot be ${JSON.stringify(data)}.`,
        help: suggestName(String(data), params.allowedValues),
      };
    case "required":
      return { path, message: `"${params.missingProperty}" is missing${within}.` };
    case "pattern": {
      const form =
        params.pattern === "^auto$"
          ? "auto or a number"
          : "provider:model, such as anthropic:claude-haiku-5-5";
      return { path, message: `${name} cannot be ${JSON.stringify(data)}.`, help: `Write ${form}.` };
    }
    case "type": {
      const kinds = [params.type].flat().map((type: string) => TYPE_NAMES[type] ?? type);
      return {
        path,
        message: `${name} must be ${kinds.join(" or ")}.`,
        help: "Check its value and indentation.",
      };
    }
    default:
      return { path, message: `${name} ${error.message}.` };
  }
}

const TYPE_NAMES: Record<string, string> = {
  object: "a map of keys",
  array: "a list",
  string: "text",
  number: "a number",
  integer: "a whole number",
  boolean: "true or false",
};
