import { parseYaml } from "../formats/yaml.ts";
import type { Json } from "../json.ts";
import { problemsOf } from "../problem.ts";
import { isCaseKey, isFieldKey } from "./keys.ts";
import { type Row, refuse } from "./row.ts";

interface Cell {
  value: Json;
  asTyped: Json;
}

const STRUCTURED = new Set(["checks", "vars", "inputs", "tags", "relevant", "expected_schema"]);

/** Whether a cell of this column may be a list or a mapping, written as JSON. */
export function holdsStructure(key: string): boolean {
  return STRUCTURED.has(key) || isFieldKey(key);
}

/** A table holds only text: this gives its cells the shapes that their keys have in the other formats. */
export function withTypedCells(row: Row): Row {
  const cells = Object.entries(row.asTyped).flatMap(([key, text]) => {
    const cell = isCaseKey(key) ? caseCell(key, String(text).trim(), row) : variableCell(String(text));
    return cell ? [{ key, cell }] : [];
  });
  const reading = (name: keyof Cell) => Object.fromEntries(cells.map(({ key, cell }) => [key, cell[name]]));
  return { ...row, value: reading("value"), asTyped: reading("asTyped") };
}

export function variableCell(text: string): Cell {
  const isBoolean = /^(true|True|TRUE|false|False|FALSE)$/.test(text);
  return { value: isBoolean ? text.toLowerCase() === "true" : text, asTyped: text };
}

function caseCell(key: string, text: string, row: Row): Cell | undefined {
  if (text === "") return undefined;
  const isBracketed = /^[[{]/.test(text);
  if (key === "checks" || (isBracketed && STRUCTURED.has(key)))
    return parseInline(text, `The "${key}" cell`, row);
  return { value: text, asTyped: key === "relevant" ? splitList(text) : text };
}

/** YAML or JSON that is written inside a value. */
export function parseInline(text: string, what: string, row: Row): Cell {
  try {
    return parseYaml(text, row.file);
  } catch (error) {
    return refuse(row, `${what} is neither JSON nor YAML.`, problemsOf(error)[0]?.message ?? "");
  }
}

/** Splits at commas; `\,` is a comma inside an item. */
export function splitList(text: string): string[] {
  const items = text.split(/(?<!\\),/).map((item) => item.replaceAll("\\,", ",").trim());
  return items.filter(Boolean);
}
