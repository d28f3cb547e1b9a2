import { lineFinder } from "../formats/lines.ts";
import { isObject, type Json, type JsonObject } from "../json.ts";
import { at, missingVariable, refuse, withinLimit } from "./errors.ts";
import type { Place, Source, Template } from "./types.ts";

export interface Placeholder {
  names: string[];
  fill(vars: JsonObject): string;
}

/** Compiles a syntax with no logic. `read` turns a match of `pattern` into a placeholder, or an escape into text. */
export function compilePlaceholders(
  source: Source,
  pattern: RegExp,
  read: (match: RegExpExecArray) => Placeholder | string,
): Template {
  const placeOf = placeFinder(source);
  const names = new Set<string>();
  const parts: (string | ((vars: JsonObject) => string))[] = [];
  let end = 0;
  for (const match of source.text.matchAll(pattern)) {
    const place = placeOf(match.index);
    const part = at(place, () => read(match));
    parts.push(source.text.slice(end, match.index));
    end = match.index + match[0].length;
    if (typeof part === "string") {
      parts.push(part);
      continue;
    }
    for (const name of part.names) names.add(name);
    parts.push((vars) => at(place, () => part.fill(vars)));
  }
  parts.push(source.text.slice(end));
  const render = (vars: JsonObject) =>
    parts.reduce<string>(
      (text, part) => withinLimit(text + (typeof part === "string" ? part : part(vars))),
      "",
    );
  return { names, render };
}

export function placeFinder({ text, file, line }: Source): (index: number) => Place {
  const lineAt = lineFinder(text);
  return (index) => ({ file, line: line + lineAt(index) - 1 });
}

/** Only a value's own keys count: `constructor` and a list's `length` are missing like any other name. */
export function lookUp(vars: JsonObject, path: string[]): Json {
  return path.reduce<Json>((parent, key, depth) => {
    const child = Array.isArray(parent) && /^\d+$/.test(key) ? parent[Number(key)] : ownValue(parent, key);
    if (child !== undefined) return child;
    if (typeof parent !== "object") refuse(`"${path.join(".")}", a part of a text or a number,`);
    const nameOf = (last: string) => [...path.slice(0, depth), last].join(".");
    return missingVariable(nameOf(key), isObject(parent) ? Object.keys(parent).map(nameOf) : []);
  }, vars);
}

export function ownValue(parent: Json, key: string): Json | undefined {
  return isObject(parent) && Object.hasOwn(parent, key) ? parent[key] : undefined;
}
