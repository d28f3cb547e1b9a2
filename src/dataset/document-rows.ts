import { parseJson } from "../formats/json.ts";
import { type Parsed, parseYaml } from "../formats/yaml.ts";
import { isObject, type Json } from "../json.ts";
import { mapOrReportAll } from "../problem.ts";
import { isKnownKey } from "./keys.ts";
import { type Format, type Row, refuse, refuseTooManyCases } from "./row.ts";
import { refuseCutText } from "./slips.ts";

const LIST_KEYS = ["cases", "tests"];
/** With these, a promptfoo config adds to its tests. */
const PROMPTFOO_SHARED_KEYS = ["defaultTest", "scenarios"];

export async function documentRows(text: string, file: string, format: "yaml" | "json"): Promise<Row[]> {
  if (text.trim() === "") return [];
  // Counting dashes refuses an overlong list before it is parsed.
  if (format === "yaml") refuseTooManyCases(text.match(/^-\s/gm)?.length ?? 0, file);
  const parsed = format === "yaml" ? parseYaml(text, file) : parseJson(text, file);
  const path = pathOfList(parsed, file);
  if (!path) return [toRow(parsed.value, parsed.asTyped, { format, file, line: parsed.lineOf([]) })];
  const [values, typed] = [listAt(parsed.value, path), listAt(parsed.asTyped, path)];
  refuseTooManyCases(values.length, file);
  const rows = await mapOrReportAll(values.keys(), (index) =>
    toRow(values[index], typed[index], { format, file, line: parsed.lineOf([...path, index]) }),
  );
  if (format === "yaml") refuseCutText(text, rows);
  return rows;
}

export function listAt(tree: Json, [key]: string[]): Json[] {
  const list = key && isObject(tree) ? tree[key] : tree;
  return Array.isArray(list) ? list : [];
}

/** Where the list of cases lies; undefined for a file that is one case. */
export function pathOfList({ value, lineOf }: Parsed, file: string): string[] | undefined {
  if (value === null || Array.isArray(value)) return [];
  const top = isObject(value) ? value : {};
  const keys = Object.keys(top);
  const listKey = LIST_KEYS.find((key) => Array.isArray(top[key]) || top[key] === null);
  if (!listKey && keys.some(isKnownKey)) return undefined;
  if (!listKey) {
    refuse(
      { file, line: lineOf([]) },
      "This file is not a list of cases.",
      'Make it a list, or put the list under "cases".',
    );
  }
  const isShared = (key: string) => isKnownKey(key) || [...LIST_KEYS, ...PROMPTFOO_SHARED_KEYS].includes(key);
  const stray = keys.find((key) => key !== listKey && isShared(key));
  if (!stray) return [listKey];
  return refuse(
    { file, line: lineOf([stray]) },
    `"${stray}" stands beside the list "${listKey}", where it would apply to no case.`,
    "Move it into the cases, or into the suite.",
  );
}

export function jsonLinesRows(text: string, file: string): Promise<Row[]> {
  const lines: [text: string, line: number][] = [];
  for (let start = 0, line = 1; start < text.length; line++) {
    const end = text.indexOf("\n", start) + 1 || text.length;
    const source = text.slice(start, end).trim();
    if (source !== "") refuseTooManyCases(lines.push([source, line]), file);
    start = end;
  }
  return mapOrReportAll(lines, ([source, line]) => {
    const { value, asTyped } = parseJson(source, file, line);
    return toRow(value, asTyped, { format: "jsonl", file, line });
  });
}

function toRow(
  value: unknown,
  asTyped: unknown,
  origin: { format: Format; file: string; line: number },
): Row {
  if (isObject(value) && isObject(asTyped)) return { value, asTyped, ...origin };
  const isFile = typeof value === "string" && value.startsWith("file://");
  const help = isFile
    ? 'List that file in the suite\'s "dataset".'
    : 'Write it as {"input": "…", "expected": "…"}.';
  return refuse(origin, "A case must be a mapping of keys to values.", help);
}
