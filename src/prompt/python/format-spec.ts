import { exactly, fixed, isNegative, isNumeric, scientific } from "../decimal.ts";
import { checkLength, refuse } from "../errors.ts";
import { describe, repr, str, type Value } from "./values.ts";

const SPEC =
  /^(?:(?<fill>.)?(?<align>[<>=^]))?(?<sign>[-+ ])?(?<zero>0)?(?<width>\d*)(?<grouping>[,_])?(?:\.(?<precision>\d+))?(?<type>[sdbxXofeEg%])?$/su;
const RADIX: Record<string, number> = { d: 10, b: 2, o: 8, x: 16, X: 16 };

type Spec = Partial<
  Record<"fill" | "align" | "sign" | "zero" | "width" | "grouping" | "precision" | "type", string>
>;

/** Python's `format(value, typed)`. What `!r` or `!s` has made is text, however much it looks like a number. */
export function compileFormatSpec(typed: string, isConverted = false): (value: Value) => string {
  if (typed === "") return str;
  const spec: Spec = SPEC.exec(typed)?.groups ?? refuse(`the format spec "${typed}"`);
  checkLength(Number(spec.width));
  const needsNumber = spec.sign || spec.grouping || spec.align === "=" || (spec.type && spec.type !== "s");
  // Nobody who writes {n:03} wants the text "5" padded to "500".
  const wantsNumber = needsNumber || (spec.zero && !spec.type);
  return (value) => {
    const isNumber = typeof value === "number" || (wantsNumber && !isConverted && isNumeric(value));
    if (typeof value === "string" && !isNumber && !needsNumber) return formatText(value, spec);
    const formatted = isNumber ? formatNumber(value, spec) : undefined;
    return formatted ?? refuse(`${describe(value)} with the format spec "${typed}"`);
  };
}

function formatText(text: string, spec: Spec): string {
  const cut = spec.precision ? [...text].slice(0, Number(spec.precision)).join("") : text;
  return pad("", cut, spec, "<");
}

function formatNumber(value: number | string, spec: Spec): string | undefined {
  const number = exactly(Number(value));
  const isInteger = typeof value === "string" ? /^[-+]?\d+$/.test(value) : Number.isInteger(value);
  const body = isInteger && (spec.type ?? "d") in RADIX ? integer(number, spec) : float(number, spec);
  // Python puts separators among the zeros too.
  if (body === undefined || (spec.grouping && (spec.zero || spec.fill === "0"))) return undefined;
  const grouped = spec.grouping ? body.replace(/^\d+/, (whole) => group(whole, spec.grouping)) : body;
  const sign = isNegative(isInteger ? number + 0 : number) ? "-" : (spec.sign ?? "").replace("-", "");
  return pad(sign, grouped, spec, spec.zero ? "=" : ">");
}

function group(digits: string, separator = ""): string {
  return digits.replace(/\B(?=(\d{3})+$)/g, separator);
}

function integer(number: number, { type = "d", precision, grouping }: Spec): string | undefined {
  if (precision || (grouping && type !== "d")) return undefined;
  const digits = Math.abs(number).toString(RADIX[type]);
  return type === "X" ? digits.toUpperCase() : digits;
}

function float(number: number, { type, precision }: Spec): string | undefined {
  const places = Number(precision ?? 6);
  if (type === "f") return fixed(number, places);
  if (type === "%") return `${fixed(number * 100, places)}%`;
  if (type === "e" || type === "E") return scientific(number, places).replace("e", type);
  if (type === "g") return general(number, Math.max(1, places), 0);
  if (type) return undefined;
  const text = precision ? general(number, Math.max(1, places), 1) : repr(Math.abs(number));
  return /[.e]/.test(text) ? text : `${text}.0`;
}

/** Significant digits. With no type, Python keeps room for one decimal place. */
function general(number: number, digits: number, reserved: number): string {
  const withExponent = scientific(number, digits - 1);
  const exponent = Number(withExponent.split("e")[1]);
  const fits = exponent >= -4 && exponent < digits - reserved;
  const text = fits ? fixed(number, digits - 1 - exponent) : withExponent;
  return text.includes(".") ? text.replace(/\.?0*(?=e|$)/, "") : text;
}

function pad(sign: string, body: string, spec: Spec, defaultAlign: string): string {
  const align = spec.align ?? defaultAlign;
  const fill = spec.fill ?? spec.zero ?? " ";
  const room = Math.max(0, Number(spec.width) - sign.length - [...body].length);
  if (align === "=") return sign + fill.repeat(room) + body;
  const left = align === "^" ? Math.floor(room / 2) : align === ">" ? room : 0;
  return fill.repeat(left) + sign + body + fill.repeat(room - left);
}
