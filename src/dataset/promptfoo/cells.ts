import type { Json, JsonObject } from "../../json.ts";
import { splitList, variableCell } from "../cells.ts";
import { type Row, refuse } from "../row.ts";
import { ALTERNATIVE_TO } from "./alternatives.ts";
import { TRANSLATIONS } from "./assertions.ts";

const SHORT_NAMES = new Map([
  ["grade", "llm-rubric"],
  ["fn", "javascript"],
  ["eval", "javascript"],
]);
/** In a CSV file promptfoo has other defaults than in YAML. */
const THRESHOLDS = new Map([
  ["similar", 0.8],
  ["levenshtein", 0],
]);
// Longest first, so that `similar:dot` is not read as `similar` with a value.
const TYPES = [...TRANSLATIONS.keys(), ...ALTERNATIVE_TO.keys(), ...SHORT_NAMES.keys()].sort(
  (a, b) => b.length - a.length,
);
const ASSERTION = new RegExp(`^(not-)?(${TYPES.join("|")})(?:\\(([\\d.]+)\\))?(?::(.*))?$`, "s");
/** Words that promptfoo takes for plain text when they stand alone. */
const PLAIN_WORDS = new Set([...SHORT_NAMES.keys(), "human", "select-best", "max-score", "assert-set"]);

/** Every plain column is a variable, as in promptfoo; these keep our meaning as well. */
const OUR_COLUMNS = ["id", "critical", "smoke"];

export function isPromptfooColumn(name: string): boolean {
  return /^__(expected|description|metadata|metric|prefix|suffix|provideroutput|threshold|config)/i.test(
    name,
  );
}

/** A row of promptfoo's CSV as the test that it would be in YAML. */
export function fromPromptfooCells(row: Row): Row {
  const cells = Object.entries(row.asTyped).map(([name, cell]) => ({ name, text: String(cell) }));
  const assert: Json[] = [];
  const metadata = new Map<string, Json>();
  const test: JsonObject = {};
  for (const { name, text } of cells) {
    const lower = name.toLowerCase();
    const [, label, isList] = /^__metadata:(.+?)(\[\])?$/i.exec(name) ?? [];
    if (text.trim() === "" || lower === "__metric") continue;
    if (lower.startsWith("__expected")) assert.push(assertionOf(text.trim()));
    else if (label) metadata.set(label, isList ? splitList(text) : text.trim());
    else if (lower.startsWith("__config")) {
      refuse(
        row,
        `The column "${name}" is not supported.`,
        'Put the threshold into the assertion: "similar(0.9):text".',
      );
    } else if (isPromptfooColumn(name))
      test[lower === "__description" ? "description" : name.slice(2)] = text;
    else if (OUR_COLUMNS.includes(lower)) test[lower] = text;
  }
  const variables = cells.filter(({ name }) => !isPromptfooColumn(name));
  const reading = (side: "value" | "asTyped") => ({
    ...test,
    assert,
    metadata: Object.fromEntries(metadata),
    vars: Object.fromEntries(variables.map(({ name, text }) => [name, variableCell(text)[side]])),
  });
  return { ...row, value: reading("value"), asTyped: reading("asTyped") };
}

function assertionOf(cell: string): JsonObject {
  const [, not = "", name, typedThreshold, value = ""] = ASSERTION.exec(cell) ?? [];
  if (!name || PLAIN_WORDS.has(cell)) return { type: "equals", value: cell };
  const type = SHORT_NAMES.get(name) ?? name;
  const threshold = typedThreshold ? Number(typedThreshold) : THRESHOLDS.get(type);
  return { type: not + type, value: value.trim(), ...(threshold !== undefined && { threshold }) };
}
