// Figures as people read them.

export const UNKNOWN = "unknown";

type Format = (value: number) => string;

function orUnknown(format: Format): (value: number | null | undefined) => string {
  return (value) => (value === null || value === undefined ? UNKNOWN : format(value));
}

/**
 * One decimal, or more where that would land on a whole or half number that the value is not. Limits lie
 * there: 2.04 past a limit of 2 must not read as 2, nor 99.99 as 100.
 */
function faithful(value: number): number {
  for (let decimals = 1; decimals < 6; decimals++) {
    const rounded = Number(value.toFixed(decimals));
    if (!Number.isInteger(rounded * 2) || Math.abs(rounded - value) < 1e-9) return rounded;
  }
  return Number(value.toFixed(6));
}

export function signed(value: number): string {
  return value === 0 ? "0" : `${value < 0 ? "−" : "+"}${Math.abs(value)}`;
}

const grouped = (value: number) => String(value).replace(/\B(?=(\d{3})+$)/g, ",");

export const whole = orUnknown((value) => grouped(Math.round(value)));
export const mean = orUnknown((value) => String(Number(value.toFixed(2))));
export const percent = orUnknown((rate) => `${faithful(rate * 100)}%`);
export const score = orUnknown((value) => (faithful(value * 100) / 100).toFixed(8).replace(/0{1,6}$/, ""));
/** Rounded up, so that a time past a limit never reads as the limit. */
export const milliseconds = orUnknown((value) => `${grouped(Math.ceil(value))} ms`);

/** Three significant digits, so that a small amount never reads as $0. */
export const dollars = orUnknown((usd) => {
  if (usd === 0) return "$0";
  const decimals = Math.min(12, Math.max(2, 2 - Math.floor(Math.log10(usd))));
  return `$${usd.toFixed(decimals).replace(/(\.\d\d\d*?)0+$/, "$1")}`;
});

export function pointsChange(base: number, head: number): string {
  const points = faithful((head - base) * 100);
  return points === 0 ? "none" : `${signed(points)} ${Math.abs(points) === 1 ? "point" : "points"}`;
}

export function percentChange(base: number, head: number): string {
  if (base === 0) return head === 0 ? "none" : "up from 0";
  const change = faithful((head / base - 1) * 100);
  return change === 0 ? "none" : `${signed(change)}%`;
}

export function meanChange(base: number, head: number): string {
  const change = Number((head - base).toFixed(2));
  return change === 0 ? "none" : signed(change);
}

/** Rounded outwards. */
export function interval([low, high]: [number, number]): string {
  return `${signed(Math.floor(low * 1000 + 1e-6) / 10)} to ${signed(Math.ceil(high * 1000 - 1e-6) / 10)}`;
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
