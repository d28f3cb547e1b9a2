import { CHANGES, countChanges, urgencyIn } from "../cases.ts";
import { clip } from "../document.ts";
import { caseMark } from "../findings/changelog.ts";
import { counted, whole } from "../format.ts";
import type { CaseChange, CaseReport, SuiteReport } from "../types.ts";
import { drawMark } from "./blocks.ts";
import { caseView } from "./case-view.ts";
import { append, button, html, replace } from "./dom.ts";

/** Some cases that another part of the page points at. */
export interface Subset {
  name: string;
  ids: string[];
}

// Rows are drawn as they are scrolled to, so a filter costs the same on any number of cases.
const ROWS_AT_ONCE = 60;

/** Every case of a suite: filters, a list with the most urgent first, and the chosen case in full. */
export class CaseExplorer {
  readonly element: HTMLElement;
  private readonly cases: CaseReport[];
  private readonly isPrivate: boolean;
  private readonly searchable = new Map<CaseReport, string>();
  private readonly search = html("input", {
    type: "search",
    placeholder: "Search  /",
    "aria-label": "Search",
  });
  private readonly tag = html("select", { "aria-label": "Tag" });
  private readonly chips = new Map<CaseChange | "all", HTMLElement>();
  private readonly status = html("span", { role: "status" });
  private readonly list = html("div", { class: "list", role: "listbox", tabindex: 0, "aria-label": "Cases" });
  private readonly detail = html("article", "");
  private change: CaseChange | "all" = "all";
  private subset: Subset | undefined;
  private matches: CaseReport[] = [];
  private chosen = 0;

  constructor(suite: SuiteReport, isPrivate: boolean) {
    const urgencyOf = urgencyIn(suite);
    this.cases = suite.cases.toSorted((a, b) => urgencyOf(a) - urgencyOf(b));
    this.isPrivate = isPrivate;
    const keys = html("span", "keys", html("kbd", "", "j"), " next ", html("kbd", "", "k"), " previous");
    const panes = html("div", "panes", this.list, this.detail);
    this.element = html(
      "div",
      "card explorer",
      this.filters(),
      panes,
      html("div", "status", this.status, keys),
    );
    this.list.addEventListener("scroll", () => {
      const { scrollHeight, scrollTop, clientHeight, childElementCount } = this.list;
      if (scrollHeight - scrollTop < clientHeight * 2) this.drawRowsPast(childElementCount);
    });
    this.filter();
  }

  showOnly(subset: Subset | undefined): void {
    this.subset = subset;
    this.change = "all";
    this.search.value = "";
    this.tag.selectedIndex = 0;
    this.filter();
    this.element.scrollIntoView({ block: "nearest" });
    this.list.focus({ preventScroll: true });
  }

  onKey(event: KeyboardEvent): void {
    if (event.ctrlKey || event.metaKey || event.altKey || event.target === this.tag) return;
    const step = (by: number) => () => {
      this.choose(this.chosen + by);
      this.list.children[this.chosen]?.scrollIntoView({ block: "nearest" });
    };
    const isTyping = event.target === this.search;
    const actions: Record<string, () => void> = {
      Escape: () => this.showOnly(undefined),
      ...(isTyping
        ? { Enter: () => this.list.focus() }
        : { j: step(1), k: step(-1), "/": () => this.search.focus() }),
      ...((isTyping || event.target === this.list) && { ArrowDown: step(1), ArrowUp: step(-1) }),
    };
    if (actions[event.key]) event.preventDefault();
    actions[event.key]?.();
  }

  private filters(): HTMLElement {
    const counts = { all: this.cases.length, ...countChanges(this.cases) };
    for (const change of ["all" as const, ...CHANGES].filter((name) => counts[name] > 0)) {
      const choose = () => {
        this.change = change;
        this.filter();
      };
      this.chips.set(change, button("chip", choose, `${change} `, html("b", change, whole(counts[change]))));
    }
    const tags = [...new Set(this.cases.flatMap((item) => item.tags))].sort();
    append(this.tag, [
      html("option", "", "Every tag"),
      tags.map((value) => html("option", { value }, value)),
    ]);
    for (const input of [this.tag, this.search]) input.addEventListener("input", () => this.filter());
    return html("div", "filters", [...this.chips.values()], tags.length > 0 && this.tag, this.search);
  }

  private filter(): void {
    const words = this.search.value.toLowerCase().split(/\s+/).filter(Boolean);
    const tag = this.tag.selectedIndex > 0 ? this.tag.value : undefined;
    const ids = this.subset && new Set(this.subset.ids);
    this.matches = this.cases.filter(
      (item) =>
        (this.change === "all" || item.change === this.change) &&
        (tag === undefined || item.tags.includes(tag)) &&
        (!ids || ids.has(item.id)) &&
        words.every((word) => this.textOf(item).includes(word)),
    );
    for (const [change, chip] of this.chips) chip.ariaPressed = String(change === this.change);
    replace(this.status, [
      `${whole(this.matches.length)} of ${counted(this.cases.length, "case")}`,
      this.subset && button("chip", () => this.showOnly(undefined), `${this.subset.name} ✕`),
    ]);
    replace(this.list, []);
    replace(this.detail, html("p", "muted", "No case matches. Escape clears the filters."));
    this.choose(0);
  }

  private textOf(item: CaseReport): string {
    const known = this.searchable.get(item);
    if (known !== undefined) return known;
    const sides = [item.base, item.head].flatMap((side) =>
      side ? [side.answer, ...side.checks.map(({ reason }) => reason)] : [],
    );
    const text = [item.id, item.input, item.expected, item.notes, ...item.tags, ...sides]
      .join("\n")
      .toLowerCase();
    this.searchable.set(item, text);
    return text;
  }

  private drawRowsPast(index: number): void {
    const start = this.list.childElementCount;
    if (index < start) return;
    const rows = this.matches.slice(start, index + ROWS_AT_ONCE).map((item, offset) => {
      const row = html(
        "div",
        { role: "option", id: `case-${start + offset}`, "aria-selected": "false" },
        drawMark(caseMark(item)),
        html("span", "id", clip(item.id, 100)),
        html("span", `change ${item.change}`, item.critical && "critical · ", item.change),
        html("span", "excerpt", clip(item.input, 120)),
      );
      row.addEventListener("click", () => this.choose(start + offset));
      return row;
    });
    append(this.list, rows);
  }

  private choose(index: number): void {
    const item = this.matches[index];
    if (!item) return;
    this.drawRowsPast(index);
    this.list.children[this.chosen]?.setAttribute("aria-selected", "false");
    this.list.children[index]?.setAttribute("aria-selected", "true");
    this.list.setAttribute("aria-activedescendant", `case-${index}`);
    this.chosen = index;
    replace(this.detail, caseView(item, this.isPrivate));
    this.detail.scrollTop = 0;
  }
}
