import { isNumeric } from "../decimal.ts";
import { missingVariable, refuse } from "../errors.ts";
import { describe, entriesOf, Float, isDict, str, type Value } from "../python/values.ts";

/** A missing variable or key. With no name it is what `a if b` gives where b is false, which prints as nothing. */
export class Undefined {
  constructor(
    readonly name?: string,
    readonly beside: Value = null,
  ) {}
}

/** The text from `tojson` or `safe`, which in Jinja2 escapes whatever is combined with it. */
export class Markup {
  constructor(readonly text: string) {}
}

/** One of Python's generators or views: it can be looped over, but not printed, measured or tested. */
export class Stream {
  constructor(private items: Value[] | null) {}

  get size(): number {
    return this.items?.length ?? 0;
  }

  take(): Value[] {
    const items = this.items ?? refuse("a second pass over a generator", ADD_LIST);
    this.items = null;
    return items;
  }
}

export type Result = Value | Undefined | Markup | Stream;

const ADD_LIST = "Add `| list` after it.";

export function plain(result: Result): Value {
  if (result instanceof Stream) return refuse("a generator in this place", ADD_LIST);
  if (result instanceof Markup) return refuse("the output of `tojson` or `safe` in this place");
  if (!(result instanceof Undefined)) return result;
  if (result.name === undefined) return refuse('an "if" with no "else" in this place');
  return missingVariable(result.name, isDict(result.beside) ? Object.keys(result.beside) : []);
}

export function printed(result: Result): string {
  if (result instanceof Markup) return result.text;
  return result instanceof Undefined && result.name === undefined ? "" : str(plain(result));
}

export function isTrue(result: Result): boolean {
  if (result instanceof Undefined) return false;
  const value = plain(result);
  if (typeof value === "string" && /^(false|False|FALSE|0|0\.0+)$/.test(value)) {
    refuse(`a test of the text "${value}", which is true as text but looks false,`, USE_TYPES);
  }
  if (Array.isArray(value)) return value.length > 0;
  if (isDict(value)) return Object.keys(value).length > 0;
  return Boolean(value instanceof Float ? value.value : value);
}

export const USE_TYPES =
  "Write it as an unquoted number, true or false in a YAML or JSON dataset, or say what is meant in the template.";

export function itemsOf(result: Result): Value[] {
  if (result instanceof Stream) return result.take();
  const value = plain(result);
  if (typeof value === "string") return [...value];
  if (isDict(value)) return entriesOf(value).map(([key]) => key);
  return Array.isArray(value) ? Array.from(value) : refuse(`a loop over ${describe(value)}`);
}

export function textOf(result: Result): string {
  const value = plain(result);
  return typeof value === "string" ? value : refuse(`${describe(value)} in place of text`);
}

/** Where Python takes only numbers, production has a number, even if the dataset could only hold its text. */
export function numberOf(result: Result): { value: number; isFloat: boolean } {
  const value = plain(result);
  if (value instanceof Float) return { value: value.value, isFloat: true };
  if (typeof value === "number") return { value, isFloat: !Number.isInteger(value) };
  if (isNumeric(value)) return { value: Number(value), isFloat: /[.e]/i.test(value) };
  return refuse(`${describe(value)} in place of a number`);
}

export function integerOf(result: Result): number {
  const { value, isFloat } = numberOf(result);
  return isFloat ? refuse(`${value} in place of a whole number`) : value;
}

export function isNumber(result: Result): result is number | Float {
  return typeof result === "number" || result instanceof Float;
}

/** Names that Jinja2 finds on a dict itself, beside its keys. */
const DICT_ATTRIBUTE = /^(clear|copy|fromkeys|get|items|keys|pop|popitem|setdefault|update|values|__\w+__)$/;

/** `parent.key` where `dotted`, or else `parent[key]`. */
export function member(result: Result, key: Value, dotted = false): Result {
  const parent = plain(result);
  if (parent === null && typeof key === "string" && !key.startsWith("__")) return new Undefined(key);
  if (isDict(parent) && typeof key === "string") {
    const isOwn = Object.hasOwn(parent, key);
    if (DICT_ATTRIBUTE.test(key) && (dotted || !isOwn)) {
      refuse(`".${key}", which is a method of Python's dict,`, `Write ["${key}"] for a key of that name.`);
    }
    return isOwn ? (parent[key] ?? null) : new Undefined(key, parent);
  }
  if (!(typeof parent === "string" || Array.isArray(parent)) || typeof key !== "number") {
    return refuse(`${describe(key)} of ${describe(parent)}`);
  }
  const item = (typeof parent === "string" ? [...parent] : parent).at(integerOf(key));
  return item === undefined ? new Undefined(`[${key}]`) : item;
}

/** `parent[start:stop:step]`, forwards or whole and backwards. */
export function slice(result: Result, [start, stop, step = 1]: (number | undefined)[]): Value {
  const parent = plain(result);
  const isReversal = step === -1 && start === undefined && stop === undefined;
  if (step !== 1 && !isReversal) refuse("a slice with a step");
  const cut = <T>(items: T[]) => (isReversal ? items.slice().reverse() : items.slice(start, stop));
  return Array.isArray(parent) ? cut(parent) : cut([...textOf(parent)]).join("");
}
