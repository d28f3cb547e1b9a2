import { isObject, type Json } from "../json.ts";
import { intendedKey, isCaseKey } from "./keys.ts";
import { type Row, refuse } from "./row.ts";

const MUST_NOT_NEST = /^(checks|critical|expected|expected_.+|reference_output)$/;
/** What such a key looks like once a block of text has swallowed it. */
const SWALLOWED = /\n *(?:(checks): *(?:\[|\n *- )|(critical): *true\s*(?:\n|$)|(expected\w*): [^\n]*\n?$)/;

/** Gives a function that refuses a row in which a key has become a variable by mistake. */
export function slipGuard(columns: Record<string, string>): (row: Row) => void {
  const settled = new Set<string>();
  return (row) => {
    for (const [key, value] of Object.entries(row.asTyped)) {
      if (Object.hasOwn(columns, key)) continue;
      if (key === "vars" || key === "inputs" || !isCaseKey(key)) refuseNestedKey(row, key, value);
      if (isCaseKey(key) || settled.has(key)) continue;
      const intended = intendedKey(key);
      // A header is reported once, not for each row.
      if (!intended || row.format === "table") settled.add(key);
      if (intended) {
        refuse(
          row,
          `"${key}" would be read as a variable.`,
          `Did you mean "${intended}"? If it is a variable, say so in the suite: columns: { ${key}: ${key} }.`,
        );
      }
    }
  };
}

function refuseNestedKey(row: Row, parent: string, value: Json): void {
  const nested = keysInside(value, row).find(
    (key) => MUST_NOT_NEST.test(key) && !Object.hasOwn(row.value, key),
  );
  if (!nested) return;
  refuse(
    row,
    `"${nested}" is inside "${parent}", where it would be read as part of a variable.`,
    `Indent it like "${parent}". If it does belong there, say so in the suite: columns: { ${parent}: ${parent} }.`,
  );
}

function keysInside(value: Json, { format }: Row): string[] {
  if (typeof value === "string")
    return format === "yaml" ? (SWALLOWED.exec(value)?.slice(1).filter(Boolean) ?? []) : [];
  const last = Array.isArray(value) ? value.at(-1) : value;
  return isObject(last) ? Object.keys(last) : [];
}

const BEFORE_NUMBER_SIGN = /^[ -]*\w+: +([^\s"'#][^\n#]*) #\d/gm;

/** YAML reads `input: Where is order #12?` as "Where is order" and a comment. */
export function refuseCutText(text: string, rows: Row[]): void {
  const cut = new Set<Json>(Array.from(text.matchAll(BEFORE_NUMBER_SIGN), ([, kept = ""]) => kept.trimEnd()));
  if (cut.size === 0) return;
  for (const row of rows) {
    const { id, notes, critical, smoke, ...texts } = row.value;
    const values = Object.values(texts).flatMap((value) =>
      isObject(value) ? Object.values(value) : [value],
    );
    const found = values.find((value) => cut.has(value));
    if (found === undefined) continue;
    refuse(
      row,
      `The text "${found}" is cut off where # starts a comment.`,
      "Put quotes around the whole text or, if it is a comment, a space after the #.",
    );
  }
}
