import { refuse } from "./errors.ts";

const NUMERIC = /^[-+]?(\d+(\.\d*)?|\.\d+)(e[-+]?\d+)?$/i;
/** As many as JavaScript prints, and enough to tell an exact tie from a near one. */
const ALL_DIGITS = 100;
const MOST_PLACES = 40;

/** Numbers from CSV, or typed like 1.10, arrive as text. */
export function isNumeric(value: unknown): value is `${number}` {
  return typeof value === "string" && NUMERIC.test(value);
}

export function isNegative(value: number): boolean {
  return value < 0 || Object.is(value, -0);
}

/** Past 2^53 the digits that the dataset held are lost. */
export function exactly(value: number): number {
  return Math.abs(value) <= Number.MAX_SAFE_INTEGER ? value : refuse(`a number as large as ${value}`);
}

/** C's `%.{places}f`, without the sign. */
export function fixed(value: number, places: number): string {
  return roundTiesToEven((digits) => Math.abs(exactly(value)).toFixed(digits), places);
}

/** C's `%.{places}e`, without the sign. */
export function scientific(value: number, places: number): string {
  return withLongExponent(roundTiesToEven((digits) => Math.abs(value).toExponential(digits), places));
}

/** How Python and Ruby print a float. `point` follows a lone digit before an exponent: 1e-05 or 1.0e-05. */
export function shortest(value: number, point: "" | ".0"): string {
  if (Number.isInteger(exactly(value))) return `${isNegative(value) ? "-" : ""}${Math.abs(value)}.0`;
  if (Math.abs(value) >= 1e-4) return String(value);
  return withLongExponent(value.toExponential()).replace(/^(-?\d)e/, `$1${point}e`);
}

function withLongExponent(text: string): string {
  return text.replace(/(e[-+])(\d)$/, "$10$2");
}

/** JavaScript rounds an exact tie away from zero. */
function roundTiesToEven(print: (digits: number) => string, places: number): string {
  if (places > MOST_PLACES) refuse(`more than ${MOST_PLACES} decimal places`);
  return downToEven(print(ALL_DIGITS), places) ?? print(places);
}

/** `digits` cut to `places`, where they lie exactly halfway and the lower neighbour is even. */
export function downToEven(digits: string, places: number): string | undefined {
  const [, whole, kept, exponent = ""] =
    new RegExp(`^(\\d+)\\.(\\d{${places}})50*(e.*)?$`).exec(digits) ?? [];
  const cut = kept ? `${whole}.${kept}` : whole;
  return cut && /[02468]$/.test(cut) ? cut + exponent : undefined;
}
