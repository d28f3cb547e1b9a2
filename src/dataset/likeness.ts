import { asText, type JsonObject } from "../json.ts";

/** Equal for variables that differ only in case and spacing. */
export function likenessKey(vars: JsonObject): string {
  const entries = Object.entries(vars).map(([name, value]) => [
    name,
    asText(value).toLowerCase().replace(/\s+/g, " ").trim(),
  ]);
  return JSON.stringify(entries.sort());
}

/** The variables as a person would read them. */
export function describeInput(vars: JsonObject): string {
  const entries = Object.entries(vars);
  return entries
    .map(([name, value]) => (entries.length === 1 ? asText(value) : `${name}: ${asText(value)}`))
    .join("\n");
}

/** At most `count` items, evenly spread over the list. */
export function spreadSample<T>(items: T[], count: number): T[] {
  if (items.length <= count) return items;
  return Array.from({ length: count }, (_, index) => items[Math.floor((index * items.length) / count)] as T);
}
