// Figures as people read them.

export const UNKNOWN = "unknown";

/** A figure is never rounded onto or across one of `limits`. */
type Format<Value> = (value: Value, limits?: number[]) => string;

function orUnknown(format: Format<number>): Format<number | null | undefined> {
  return (value, limits) => (value === null || value === undefined ? UNKNOWN : format(value, limits));
}

/** More decimals where fewer would mislead: 2.04 past a limit of 2 must not read as 2, nor 99.99 as 100. */
export function roundBeside(value: number, decimals: number, limits: number[] = []): number {
  const rounded = Number(value.toFixed(decimals));
  const side = (figure: number, limit: number) =>
    Math.abs(Math.abs(figure) - limit) < 1e-9 ? 0 : Math.sign(Math.abs(figure) - limit);
  const misleads = [0, 100, ...limits].some((limit) => side(rounded, limit) !== side(value, limit));
  return misleads && decimals < 6 ? roundBeside(value, decimals + 1, limits) : rounded;
}

export function signed(value: number): string {
  return value === 0 ? "0" : `${value < 0 ? "−" : "+"}${Math.abs(value)}`;
}

const grouped = (value: number) => String(value).replace(/\B(?=(\d{3})+$)/g, ",");

export const whole = orUnknown((value) => grouped(Math.round(value)));
export const mean = orUnknown((value) => String(Number(value.toFixed(2))));
export const percent = orUnknown((rate, limits) => `${roundBeside(rate * 100, 1, limits)}%`);
export const score = orUnknown((value, limits = []) => {
  const points = roundBeside(
    value * 100,
    1,
    limits.map((limit) => limit * 100),
  );
  return (points / 100).toFixed(8).replace(/0{1,6}$/, "");
});
/** Rounded up, so that a time past a limit never reads as the limit. */
export const milliseconds = orUnknown((value) => `${grouped(Math.ceil(value))} ms`);

/** Three significant digits, so that a small amount never reads as $0. */
export const dollars = orUnknown((usd) => {
  if (usd === 0) return "$0";
  const decimals = Math.min(12, Math.max(2, 2 - Math.floor(Math.log10(usd))));
  return `$${usd.toFixed(decimals).replace(/(\.\d\d\d*?)0+$/, "$1")}`;
});

export function pointsChange(base: number, head: number, limits?: number[]): string {
  const points = roundBeside((head - base) * 100, 1, limits);
  return points === 0 ? "none" : `${signed(points)} ${Math.abs(points) === 1 ? "point" : "points"}`;
}

export function percentChange(base: number, head: number, limits?: number[]): string {
  if (base === 0) return head === 0 ? "none" : "up from 0";
  const change = roundBeside((head / base - 1) * 100, 0, limits);
  return change === 0 ? "none" : `${signed(change)}%`;
}

export function meanChange(base: number, head: number): string {
  const change = Number((head - base).toFixed(2));
  return change === 0 ? "none" : signed(change);
}

/** Rounded outwards. */
export function interval([low, high]: [number, number]): string {
  if (high - low < 1e-9) return "no noise seen";
  const [from, to] = [Math.floor(low * 1000 + 1e-6) / 10, Math.ceil(high * 1000 - 1e-6) / 10];
  return `95% interval ${signed(from)} to ${signed(to)}`;
}

export function counted(count: number, noun: string): string {
  return `${whole(count)} ${noun}${count === 1 ? "" : "s"}`;
}

const BARS = "▁▂▃▄▅▆▇█";

/** From the least value to the greatest; an unknown one is a dot. */
export function sparkline(values: (number | null)[]): string {
  const known = values.filter((value) => value !== null);
  const [low, high] = [Math.min(...known), Math.max(...known)];
  const level = (value: number) => (high === low ? 0.5 : (value - low) / (high - low));
  return values.map((value) => (value === null ? "·" : BARS[Math.round(level(value) * 7)])).join("");
}
