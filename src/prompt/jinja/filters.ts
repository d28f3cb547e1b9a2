import { fixed, isNegative } from "../decimal.ts";
import { checkLength, refuse } from "../errors.ts";
import { capitalize, linesOf, replace, SPACE, strip } from "../python/strings.ts";
import { isDict, join, str, type Value } from "../python/values.ts";
import { allowed, type Builtin, builtin, required, testNamed } from "./builtins.ts";
import { add, interpolate, order, toNumber } from "./operators.ts";
import {
  integerOf,
  isTrue,
  itemsOf,
  Markup,
  member,
  numberOf,
  plain,
  printed,
  type Result,
  Stream,
  textOf,
  Undefined,
} from "./results.ts";
import { toJson } from "./to-json.ts";

type Argument = Result | undefined;

const WORD = new RegExp(String.raw`([^-${SPACE}({\[<])([^-${SPACE}({\[<]*)`, "gu");

const onText = (apply: (text: string) => string) => builtin("", (subject) => apply(str(plain(subject))));
const fallback = builtin("default_value boolean", (subject, otherwise = "", ifFalse = false) =>
  subject instanceof Undefined || (isTrue(ifFalse) && !isTrue(subject)) ? otherwise : subject,
);
const length = builtin("", (subject) => {
  const value = plain(subject);
  if (Array.isArray(value)) return value.length;
  return (isDict(value) ? Object.keys(value) : [...textOf(value)]).length;
});

export const FILTERS: Record<string, Builtin> = {
  default: fallback,
  d: fallback,
  length,
  count: length,
  string: onText(String),
  upper: onText((text) => text.toUpperCase()),
  lower: onText((text) => text.toLowerCase()),
  capitalize: onText(capitalize),
  title: onText((text) => text.replace(WORD, (_, first, rest) => first.toUpperCase() + rest.toLowerCase())),
  trim: builtin("", (subject) => keepingMarkup(subject, (text) => strip(str(text)))),
  indent: builtin("width first blank", (subject, ...args) =>
    keepingMarkup(subject, (text) => indent(textOf(text), ...args)),
  ),
  truncate: builtin("length killwords end leeway", truncate),
  replace: builtin("old new", (subject, old, fresh) =>
    replace(printed(subject), printed(required(old)), printed(required(fresh))),
  ),
  format: builtin("1 2 3 4 5 6", (subject, ...args) =>
    interpolate(textOf(subject), args.filter((arg) => arg !== undefined).map(plain)),
  ),
  safe: builtin("", (subject) => new Markup(printed(subject))),
  tojson: builtin(
    "indent",
    (subject, width = null) =>
      new Markup(toJson(plain(subject), width === null ? undefined : integerOf(width))),
  ),

  int: builtin("", (subject) => toNumber(Math.trunc(numberOf(subject).value), false)),
  float: builtin("", (subject) => toNumber(numberOf(subject).value, true)),
  abs: builtin("", (subject) => toNumber(Math.abs(numberOf(subject).value), numberOf(subject).isFloat)),
  round: builtin("precision", round),

  list: builtin("", itemsOf),
  first: builtin("", (subject) => member(itemsOf(subject), 0)),
  last: builtin("", (subject) => member(itemsOf(plain(subject)), -1)),
  reverse: builtin("", (subject) => {
    const items = itemsOf(plain(subject)).reverse();
    return typeof subject === "string" ? items.join("") : new Stream(items);
  }),
  join: builtin("d attribute", (subject, separator = "", path) =>
    join(pluck(subject, path), str, printed(separator)),
  ),
  sum: builtin("attribute", sum),
  sort: builtin("reverse case_sensitive attribute", sort),
  map: builtin("filter =attribute", map),
  selectattr: builtin("attribute test value", (subject, ...args) => select(true, subject, args)),
  rejectattr: builtin("attribute test value", (subject, ...args) => select(false, subject, args)),
};

function keepingMarkup(subject: Result, apply: (value: Value) => string): Result {
  return subject instanceof Markup ? new Markup(apply(subject.text)) : apply(plain(subject));
}

function indent(text: string, width: Argument = 4, first: Argument = false, blank: Argument = false): string {
  if (typeof width !== "string") checkLength(integerOf(width));
  const margin = typeof width === "string" ? width : " ".repeat(Math.max(0, integerOf(width)));
  const indented = ([index, line]: [number, string]) =>
    (index === 0 ? isTrue(first) : line || isTrue(blank)) ? margin + line : line;
  return join([...linesOf(text).entries()], indented, "\n");
}

function truncate(
  subject: Result,
  most: Argument = 255,
  midWord: Argument = false,
  end: Argument = "...",
  leeway: Argument = 5,
): string {
  const characters = [...textOf(subject)];
  const room = integerOf(most) - [...textOf(end)].length;
  if (room < 0) refuse("a truncation to less than its ending");
  if (characters.length <= integerOf(most) + integerOf(leeway)) return textOf(subject);
  const kept = characters.slice(0, room).join("");
  const cut = isTrue(midWord) || !kept.includes(" ") ? kept : kept.slice(0, kept.lastIndexOf(" "));
  return cut + textOf(end);
}

function round(subject: Result, precision: Argument = 0): Value {
  const { value, isFloat } = numberOf(subject);
  if (integerOf(precision) < 0) refuse("rounding to tens");
  return toNumber((isNegative(value) ? -1 : 1) * Number(fixed(value, integerOf(precision))), isFloat);
}

function sum(subject: Result, path: Argument): Value {
  const items = pluck(subject, path);
  const floats = items.filter((item) => numberOf(item).isFloat);
  if (floats.length > 0 && items.length > 2) refuse("a sum of floats, which depends on the Python version,");
  return items.reduce(add, 0);
}

function sort(
  subject: Result,
  reverse: Argument = false,
  heedsCase: Argument = false,
  path?: Argument,
): Value[] {
  const direction = isTrue(reverse) ? -1 : 1;
  const keyed = itemsOf(subject).map((item) => {
    const key = plain(attribute(item, path));
    return { item, key: typeof key === "string" && !isTrue(heedsCase) ? key.toLowerCase() : key };
  });
  return keyed.sort((a, b) => direction * order(a.key, b.key)).map(({ item }) => item);
}

function map(subject: Result, filter: Argument, path: Argument): Stream {
  if (filter === undefined) return new Stream(pluck(subject, required(path)));
  if (path !== undefined) refuse("`map` with both a filter and an attribute");
  const { apply } = allowed(FILTERS, "filter", textOf(filter));
  return new Stream(itemsOf(subject).map((item) => plain(apply(item))));
}

function select(wanted: boolean, subject: Result, [path, test, argument]: Argument[]): Stream {
  const passes = test === undefined ? isTrue : testNamed(textOf(test), argument);
  return new Stream(itemsOf(subject).filter((item) => passes(attribute(item, required(path))) === wanted));
}

function pluck(subject: Result, path: Argument): Value[] {
  return itemsOf(subject).map((item) => plain(attribute(item, path)));
}

function attribute(item: Value, path: Argument): Result {
  if (path === undefined) return item;
  const keys = str(plain(path)).split(".");
  return keys.reduce<Result>((parent, key) => member(parent, /^\d+$/.test(key) ? Number(key) : key), item);
}
