import { isObject, type Json } from "../json.ts";
import { downToEven, exactly, fixed, isNegative, isNumeric, shortest } from "./decimal.ts";
import { checkLength, refuse } from "./errors.ts";
import { compilePlaceholders, lookUp } from "./placeholders.ts";
import type { Source, Template } from "./types.ts";

const SPEC = String.raw`[-+ 0]{0,4}(?:[1-9]\d*)?(?:\.\d+)?`;
const NAME = String.raw`[^%<>{}\n]+`;
const DIRECTIVE = new RegExp(
  String.raw`%(?:%|(${SPEC})(?:\{(${NAME})\}|<(${NAME})>(${SPEC})([a-zA-Z])))?`,
  "g",
);

/** `format(template, **vars)`, which is also `template % vars`. */
export function compileRuby(source: Source): Template {
  return compilePlaceholders(source, DIRECTIVE, ([typed, before, braced, angled, after = "", type = "s"]) => {
    if (typed === "%%") return "%";
    const name = braced ?? angled;
    if (name === undefined)
      return refuse('a "%" that starts no named placeholder', "Write a percent sign as %%.");
    if (!"spdif".includes(type) || (before && after)) refuse(typed);
    const format = formatter(before || after, type);
    return { names: [name], fill: (vars) => format(lookUp(vars, [name])) };
  });
}

function formatter(spec: string, type: string): (value: Json) => string {
  const [, flags = "", digits, places] = /^([-+ 0]*)(\d*)(?:\.(\d+))?$/.exec(spec) ?? [];
  const width = Number(digits);
  const precision = places === undefined ? undefined : Number(places);
  checkLength(width + (precision ?? 0));
  const pad = (text: string) => {
    const spaces = width ? " ".repeat(Math.max(0, width - [...text].length)) : "";
    return flags.includes("-") ? text + spaces : spaces + text;
  };
  if (type === "s" || type === "p") {
    const cut = (text: string) => (precision === undefined ? text : [...text].slice(0, precision).join(""));
    return (value) => pad(cut(type === "s" ? toS(value) : inspect(value)));
  }
  if (type !== "f" && precision === 0) refuse(`%.0${type}`);
  const plus = ["+", " "].find((flag) => flags.includes(flag)) ?? "";
  const padsWithZeros =
    flags.includes("0") && !flags.includes("-") && (type === "f" || precision === undefined);
  return (value) => {
    const number = toNumber(value, type);
    const sign = isNegative(number) ? "-" : plus;
    const body =
      type === "f" ? float(number, precision ?? 6) : `${Math.abs(number)}`.padStart(precision ?? 0, "0");
    return pad(sign + (padsWithZeros ? body.padStart(width - sign.length, "0") : body));
  };
}

function toNumber(value: Json, type: string): number {
  // Ruby reads the text "010" as octal, and a dataset's 010 as ten.
  const isNumber =
    typeof value === "number" || (isNumeric(value) && (type === "f" || !/^[-+]?0\d/.test(value)));
  if (!isNumber) return refuse(`${JSON.stringify(value).slice(0, 40)} with %${type}`);
  return exactly(type === "f" ? Number(value) : Math.trunc(Number(value)) + 0);
}

/** Unlike C, Ruby takes 2.675 for the tie that it looks like, and rounds it to even. */
function float(value: number, places: number): string {
  const exact = fixed(value, places);
  const scaled = Math.abs(value) * 10 ** places;
  if (Math.abs((scaled % 1) - 0.5) > scaled * 1e-14 || Number.isInteger(value)) return exact;
  const typed = String(Math.abs(value));
  const isTie = new RegExp(`\\.\\d{${places}}5$`).test(typed) && scaled >= 1 && scaled < 1e12;
  if (!isTie) return refuse(`${value} rounded to ${places} places`);
  return downToEven(typed, places) ?? fixed(Math.abs(value) + 0.25 / 10 ** places, places);
}

function toS(value: Json): string {
  if (value === null) return "";
  return typeof value === "string" ? value : inspect(value);
}

function inspect(value: Json): string {
  if (value === null) return "nil";
  if (typeof value === "string")
    return `"${value.replace(/["\\]|#(?=[{$@])|[\p{Cc}\p{Cs}\p{Cn}\p{Zl}\p{Zp}]/gu, escaped)}"`;
  if (typeof value === "number") return Number.isInteger(value) ? `${exactly(value)}` : shortest(value, ".0");
  if (Array.isArray(value)) return `[${value.map(inspect).join(", ")}]`;
  if (!isObject(value)) return String(value);
  return refuse("a Hash, whose text depends on the Ruby version and on the kind of its keys,");
}

const ESCAPES: Record<string, string> = { "\n": "n", "\r": "r", "\t": "t", '"': '"', "\\": "\\", "#": "#" };

function escaped(character: string): string {
  return `\\${ESCAPES[character] ?? refuse("an unprintable character inside a list or %p")}`;
}
