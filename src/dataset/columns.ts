import type { JsonObject } from "../json.ts";
import { EvaluationError, suggestName } from "../problem.ts";
import { standardKey } from "./keys.ts";
import { type Row, refuse } from "./row.ts";

const loosely = (name: string) => name.trim().toLowerCase();

/** Gives a function that renames a row's keys: by the suite's `columns`, else to their standard spelling. */
export function keyRenamer(columns: Record<string, string>): (row: Row) => Row {
  const mapped = Object.entries(columns);
  const known = new Map<string, string[]>();
  function namesFor(typed: string): string[] {
    let names = known.get(typed);
    if (names) return names;
    names = mapped.filter(([, theirs]) => loosely(theirs) === loosely(typed)).map(([ours]) => ours);
    if (names.length === 0) names = [standardKey(typed)];
    known.set(typed, names);
    return names;
  }
  const isMapped = (typed: string) => mapped.some(([, theirs]) => loosely(theirs) === loosely(typed));

  return (row) => {
    const typedKeys = Object.keys(row.asTyped);
    if (typedKeys.every((key) => namesFor(key).every((name) => name === key))) return row;
    const sources = new Map<string, string>();
    for (const typed of typedKeys) {
      for (const name of namesFor(typed)) {
        const rival = sources.get(name);
        if (rival !== undefined && isMapped(rival) === isMapped(typed)) {
          refuse(row, `"${rival}" and "${typed}" both stand for "${name}".`, "Rename or remove one.");
        }
        if (rival === undefined || isMapped(typed)) sources.set(name, typed);
      }
    }
    const rename = (from: JsonObject) =>
      Object.fromEntries(Array.from(sources, ([name, typed]) => [name, from[typed] ?? null]));
    return { ...row, value: rename(row.value), asTyped: rename(row.asTyped) };
  };
}

/** A name in `columns` that no case has is a slip, and would leave the cases without that key. */
export function refuseAbsentColumns(columns: Record<string, string>, rows: Row[]): void {
  const has = (row: Row, name: string) =>
    Object.keys(row.asTyped).some((key) => loosely(key) === loosely(name));
  const absent = Object.entries(columns).filter(([, theirs]) => !rows.some((row) => has(row, theirs)));
  const [first] = rows;
  if (absent.length === 0 || !first) return;
  throw new EvaluationError(
    absent.map(([ours, theirs]) => ({
      file: first.file,
      message: `The suite's "columns" takes "${ours}" from "${theirs}", which no case has.`,
      help: suggestName(theirs, Object.keys(first.asTyped)),
    })),
  );
}
