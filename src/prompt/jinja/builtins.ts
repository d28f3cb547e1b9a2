import { refuse } from "../errors.ts";
import { capitalize, replace, split, strip } from "../python/strings.ts";
import { type Dict, describe, entriesOf, isDict, join, Tuple } from "../python/values.ts";
import { COMPARISONS } from "./operators.ts";
import { integerOf, isNumber, itemsOf, plain, type Result, Stream, textOf, Undefined } from "./results.ts";

/** `parameters` names the arguments after the subject; one that starts with `=` can only be given by name. */
export interface Builtin {
  parameters: string[];
  apply(subject: Result, ...args: (Result | undefined)[]): Result;
}

export function builtin(parameters: string, apply: Builtin["apply"]): Builtin {
  return { parameters: parameters.split(" ").filter(Boolean), apply };
}

/** Whatever a table lacks has not been compared with Jinja2. */
export function allowed<T>(table: Record<string, T>, kind: string, name: string): T {
  return (Object.hasOwn(table, name) ? table[name] : undefined) ?? refuse(`the ${kind} "${name}"`);
}

export function required(argument: Result | undefined): Result {
  return argument === undefined ? refuse("a call that lacks an argument") : argument;
}

const is = (test: (value: Result) => boolean) => (result: Result) =>
  !(result instanceof Undefined) && test(plain(result));

export const TESTS: Record<string, (result: Result) => boolean> = {
  defined: (result) => !(result instanceof Undefined),
  undefined: (result) => result instanceof Undefined,
  none: is((value) => value === null),
  true: is((value) => value === true),
  false: is((value) => value === false),
  boolean: is((value) => typeof value === "boolean"),
  string: is((value) => typeof value === "string"),
  number: is((value) => isNumber(value) || typeof value === "boolean"),
  mapping: is(isDict),
  iterable: (result) => typeof plain(result) === "string" || Array.isArray(result) || isDict(result),
  odd: (result) => integerOf(result) % 2 !== 0,
  even: (result) => integerOf(result) % 2 === 0,
};

const SIGNS: Record<string, string> = {
  equalto: "==",
  eq: "==",
  ne: "!=",
  lt: "<",
  le: "<=",
  gt: ">",
  ge: ">=",
};

/** A test as `selectattr` names it, with or without an argument. */
export function testNamed(name: string, argument: Result | undefined): (result: Result) => boolean {
  if (argument === undefined) return allowed(TESTS, "test", name);
  const compare = allowed(COMPARISONS, "test", Object.hasOwn(SIGNS, name) ? String(SIGNS[name]) : name);
  const other = plain(argument);
  return (result) => compare(result, other) === true;
}

function dictOf(result: Result): Dict {
  const value = plain(result);
  return isDict(value) ? value : refuse(`${describe(value)} in place of a mapping`);
}

const onText = (apply: (text: string) => Result) => builtin("", (subject) => apply(textOf(subject)));
const text = (argument: Result | undefined) => textOf(required(argument));

export const METHODS: Record<string, Builtin> = {
  items: builtin("", (dict) => new Stream(entriesOf(dictOf(dict)).map((entry) => Tuple.from(entry)))),
  keys: builtin("", (dict) => new Stream(itemsOf(dictOf(dict)))),
  values: builtin("", (dict) => new Stream(entriesOf(dictOf(dict)).map(([, value]) => value))),
  get: builtin("key default", (subject, key, fallback = null) => {
    const dict = dictOf(subject);
    return Object.hasOwn(dict, text(key)) ? (dict[text(key)] ?? null) : fallback;
  }),
  upper: onText((subject) => subject.toUpperCase()),
  lower: onText((subject) => subject.toLowerCase()),
  capitalize: onText(capitalize),
  strip: onText(strip),
  lstrip: onText((subject) => strip(subject, { start: true, end: false })),
  rstrip: onText((subject) => strip(subject, { start: false, end: true })),
  startswith: builtin("prefix", (subject, prefix) => textOf(subject).startsWith(text(prefix))),
  endswith: builtin("suffix", (subject, suffix) => textOf(subject).endsWith(text(suffix))),
  split: builtin("sep", (subject, separator = null) =>
    split(textOf(subject), separator === null ? undefined : text(separator)),
  ),
  replace: builtin("old new", (subject, old, fresh) => replace(textOf(subject), text(old), text(fresh))),
  join: builtin("iterable", (subject, items) => join(itemsOf(required(items)), textOf, textOf(subject))),
};

/** As in Jinja2's sandbox. */
const LONGEST_RANGE = 100_000;

export const RANGE = builtin("start stop step", (_none, first, second, third = 1) => {
  const [start, stop] =
    second === undefined ? [0, integerOf(required(first))] : [integerOf(required(first)), integerOf(second)];
  const step = integerOf(third);
  const length = Math.ceil((stop - start) / step);
  if (step === 0 || length > LONGEST_RANGE) refuse(`a range of more than ${LONGEST_RANGE} numbers`);
  return new Stream(Array.from({ length }, (_, index) => start + index * step));
});
