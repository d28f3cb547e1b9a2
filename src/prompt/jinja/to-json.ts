import { checkLength } from "../errors.ts";
import { byCodePoint } from "../python/strings.ts";
import { isDict, join, repr, type Value } from "../python/values.ts";

/** Jinja2's `tojson`: sorted keys, ASCII only, and safe inside HTML. */
export function toJson(value: Value, indent: number | undefined, margin = ""): string {
  if (typeof value === "string") return quote(value);
  if (value === null || typeof value === "boolean") return String(value);
  if (!Array.isArray(value) && !isDict(value)) return repr(value);
  checkLength(margin.length + (indent ?? 0));
  const inner = margin + " ".repeat(Math.max(0, indent ?? 0));
  const print = (item: Value = null) => toJson(item, indent, inner);
  const separator = indent === undefined ? ", " : `,\n${inner}`;
  const items = Array.isArray(value)
    ? join(value, print, separator)
    : join(Object.keys(value).sort(byCodePoint), (key) => `${quote(key)}: ${print(value[key])}`, separator);
  const body = items && indent !== undefined ? `\n${inner}${items}\n${margin}` : items;
  return Array.isArray(value) ? `[${body}]` : `{${body}}`;
}

function quote(text: string): string {
  const escaped = (unit: string) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`;
  return JSON.stringify(text).replace(/[^ -~]|[<>&']/g, escaped);
}
