import { exactly, isNumeric } from "../decimal.ts";
import { checkLength, refuse, withinLimit } from "../errors.ts";
import { compileFormatSpec } from "../python/format-spec.ts";
import { byCodePoint } from "../python/strings.ts";
import { describe, Float, isDict, str, Tuple, type Value } from "../python/values.ts";
import {
  integerOf,
  isNumber,
  itemsOf,
  numberOf,
  plain,
  printed,
  type Result,
  textOf,
  Undefined,
  USE_TYPES,
} from "./results.ts";

type Operation = (left: Result, right: Result) => Value;

export const COMPARISONS: Record<string, Operation> = {
  "==": equals,
  "!=": (left, right) => !equals(left, right),
  "<": (left, right) => order(left, right) < 0,
  "<=": (left, right) => order(left, right) <= 0,
  ">": (left, right) => order(left, right) > 0,
  ">=": (left, right) => order(left, right) >= 0,
  in: isIn,
  "not in": (left, right) => !isIn(left, right),
};

export const OPERATORS: Record<string, Operation> = {
  ...COMPARISONS,
  "~": (left, right) => withinLimit(printed(left) + printed(right)),
  "+": add,
  "-": (left, right) => calculate(left, right, (a, b) => a - b),
  "*": multiply,
  "/": (left, right) => toNumber(numberOf(left).value / divisor(numberOf(right).value), true),
  "//": (left, right) => (integerOf(left) - modulo(left, right)) / integerOf(right) + 0,
  "%": (left, right) => {
    if (typeof left !== "string" || isNumeric(left)) return modulo(left, right);
    return interpolate(left, right instanceof Tuple ? right : [plain(right)]);
  },
};

export function toNumber(value: number, isFloat: boolean): Value {
  return isFloat ? new Float(exactly(value)) : exactly(value) + 0;
}

function calculate(left: Result, right: Result, operate: (a: number, b: number) => number): Value {
  const [a, b] = [numberOf(left), numberOf(right)];
  return toNumber(operate(a.value, b.value), a.isFloat || b.isFloat);
}

function divisor(value: number): number {
  return value === 0 ? refuse("a division by zero") : value;
}

/** The sign is the divisor's. */
function modulo(left: Result, right: Result): number {
  const [a, b] = [exactly(integerOf(left)), divisor(exactly(integerOf(right)))];
  const rest = a % b;
  return rest * b < 0 ? rest + b : rest + 0;
}

/** Text that looks like a number may be either in production, and here the two would give different results. */
function ambiguous(left: Result, sign: string, right: Result): never {
  return refuse(
    `${describe(plain(left))} ${sign} ${describe(plain(right))}, where text looks like a number,`,
    USE_TYPES,
  );
}

export function add(left: Result, right: Result): Value {
  if (isNumeric(left) && isNumeric(right)) return ambiguous(left, "+", right);
  if (typeof left === "string" && typeof right === "string") return withinLimit(left + right);
  if (!isList(left) || !isList(right)) return calculate(left, right, (a, b) => a + b);
  checkLength(left.length + right.length);
  return left.concat(right);
}

function isList(result: Result): result is Value[] {
  return Array.isArray(result) && !(result instanceof Tuple);
}

function multiply(left: Result, right: Result): Value {
  const [text, times] = typeof left === "string" ? [left, right] : [right, left];
  const canRepeat = typeof text === "string" && typeof times === "number" && Number.isInteger(times);
  if (!canRepeat) return calculate(left, right, (a, b) => a * b);
  if (isNumeric(text)) return ambiguous(left, "*", right);
  checkLength(text.length * times);
  return text.repeat(Math.max(0, times));
}

function equals(left: Result, right: Result): boolean {
  if (left instanceof Undefined || right instanceof Undefined)
    return left instanceof Undefined && right instanceof Undefined;
  const [a, b] = [plain(left), plain(right)];
  if (isCollection(a) && isCollection(b)) return equalCollections(a, b);
  if (typeof a === "string" && typeof b === "string") return a === b;
  const isSame = a === b || (magnitude(a) !== undefined && magnitude(a) === magnitude(b));
  return isSame && (typeof a === "string" || typeof b === "string") ? ambiguous(a, "==", b) : isSame;
}

function magnitude(value: Value): number | undefined {
  if (typeof value === "string" && /^(true|false)$/i.test(value)) return Number(/^t/i.test(value));
  if (typeof value === "boolean") return Number(value);
  return isNumber(value) || isNumeric(value) ? numberOf(value).value : undefined;
}

function isCollection(value: Value): value is Value[] | Record<string, Value> {
  return Array.isArray(value) || isDict(value);
}

function equalCollections(a: Value[] | Record<string, Value>, b: typeof a): boolean {
  const [ours, theirs] = [Object.entries(a), new Map(Object.entries(b))];
  if (isList(a) !== isList(b) || isDict(a) !== isDict(b) || ours.length !== theirs.size) return false;
  if (ours.some(([, item]) => isCollection(item))) refuse("a comparison of nested lists or mappings");
  return ours.every(([key, item]) => theirs.has(key) && equals(item, theirs.get(key) ?? null));
}

export function order(left: Result, right: Result): number {
  const asNumbers = () => Math.sign(numberOf(left).value - numberOf(right).value) + 0;
  if (typeof left !== "string" || typeof right !== "string") return asNumbers();
  const asText = byCodePoint(left, right);
  return isNumeric(left) && isNumeric(right) && asText !== asNumbers() ? ambiguous(left, "<", right) : asText;
}

function isIn(item: Result, whole: Result): boolean {
  if (whole instanceof Undefined) return false;
  if (typeof whole === "string") return whole.includes(textOf(item));
  return itemsOf(whole).some((other) => equals(item, other));
}

/** Python's `"%s" % values`, for %s, %d and %f. */
export function interpolate(template: string, values: Value[]): string {
  let next = 0;
  let length = 0;
  const text = template.replace(/%(?:%|s|(0?\d*)d|\d*(?:\.\d+)?f)?/g, (typed, whole) => {
    if (typed === "%%") return "%";
    const value = values[next++];
    if (typed === "%" || value === undefined) return refuse(`the format ${describe(template)}`);
    const filled =
      typed === "%s"
        ? str(value)
        : compileFormatSpec(typed.slice(1))(
            whole === undefined ? numberOf(value).value : Math.trunc(numberOf(value).value),
          );
    length += filled.length;
    checkLength(length);
    return filled;
  });
  return next === values.length
    ? text
    : refuse(`the format ${describe(template)} with ${values.length} values`);
}
