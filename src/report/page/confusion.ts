import { readAnswerJson } from "../../checks/answer-json.ts";
import type { Json } from "../../json.ts";
import { clip } from "../document.ts";
import { signed, whole } from "../format.ts";
import type { CaseReport, CaseSide, SuiteReport } from "../types.ts";
import { drawTable } from "./blocks.ts";
import { button, type Child, html } from "./dom.ts";
import type { Subset } from "./explorer.ts";

interface Labelled {
  id: string;
  expected: string;
  base: string | undefined;
  head: string;
}

const MOST_LABELS = 12;
const MOST_FIELDS = 8;
const OTHER = "(other)";

/** For each field that holds a label: what was expected against what head answered, and the change from base. */
export function confusionMatrices({ cases }: SuiteReport, showOnly: (subset: Subset) => void): Child[] {
  const fields = [...new Set(cases.flatMap(({ labels }) => Object.keys(labels ?? {})))];
  return fields.slice(0, MOST_FIELDS).map((field) => {
    const items = cases.flatMap((item) => labelled(item, field));
    const labels = byConfusion(items);
    // Where nearly every case expects something else, the field is free text.
    return (
      labels.length > 1 &&
      labels.length <= items.length * 0.75 &&
      matrix(field || "answer", items, labels, showOnly)
    );
  });
}

const nameOf = (value: Json | undefined) =>
  typeof value === "string" ? value.trim() : (JSON.stringify(value) ?? OTHER);

function labelled({ id, labels, base, head }: CaseReport, field: string): Labelled[] {
  if (!head || !labels || !Object.hasOwn(labels, field)) return [];
  const expected = nameOf(labels[field]);
  // An answer that passed is right even where it is not spelled like the label.
  const answered = ({ pass, answer }: CaseSide) =>
    pass ? expected : nameOf(field ? fieldOf(answer, field) : answer);
  return [{ id, expected, base: base ? answered(base) : undefined, head: answered(head) }];
}

function fieldOf(answer: string, field: string): Json | undefined {
  return field.split(".").reduce((value, key) => Object(value)[key], readAnswerJson(answer));
}

/** The expected labels, the most confused first. */
function byConfusion(items: Labelled[]): string[] {
  const mistakes = new Map(items.map(({ expected }) => [expected, 0]));
  for (const { expected, head } of items) {
    for (const label of expected === head ? [] : [expected, head]) {
      const count = mistakes.get(label);
      if (count !== undefined) mistakes.set(label, count + 1);
    }
  }
  return [...mistakes].sort(([, a], [, b]) => b - a).map(([label]) => label);
}

function matrix(
  field: string,
  items: Labelled[],
  labels: string[],
  showOnly: (subset: Subset) => void,
): Child {
  const shown = labels.slice(0, MOST_LABELS).sort();
  const columnOf = (label: string) => (shown.includes(label) ? label : OTHER);
  const rows = shown.map((expected) => {
    const own = items.filter((item) => item.expected === expected);
    const cells = [...shown, OTHER].map((answered) => {
      const ids = own.filter(({ head }) => columnOf(head) === answered).map(({ id }) => id);
      const before = own.filter(({ base, head }) => columnOf(base ?? head) === answered).length;
      const change = ids.length !== before && html("small", "", ` ${signed(ids.length - before)}`);
      if (ids.length === 0) return html("span", "muted", change ? ["0", change] : "·");
      const name = `expected ${clip(expected, 40)}, answered ${clip(answered, 40)}`;
      const attributes = { class: expected === answered ? "right" : "wrong", title: name };
      const cell = button(attributes, () => showOnly({ name, ids }), whole(ids.length), change);
      cell.style.setProperty("--share", `${12 + (38 * ids.length) / own.length}%`);
      return cell;
    });
    return [clip(expected, 32), ...cells];
  });
  const some =
    labels.length > shown.length ? ` The ${shown.length} most confused of ${labels.length} labels.` : "";
  return html(
    "div",
    `card matrix ${shown.join("").length > 48 ? "upright" : ""}`,
    html("h4", "", field),
    html(
      "p",
      "muted",
      `Rows are expected, columns are head's answers; small figures are the change from base.${some}`,
    ),
    drawTable(["", ...shown.map((label) => clip(label, 32)), OTHER], rows),
  );
}
