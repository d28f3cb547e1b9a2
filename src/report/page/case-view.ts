import type { Grade } from "../../checks/types.ts";
import type { AgentRun } from "../../models/types.ts";
import { diffFields, diffWords, type Part } from "../diff.ts";
import { clip } from "../document.ts";
import { caseFacts, caseMark, failures } from "../findings/changelog.ts";
import { counted, dollars, milliseconds, score, whole } from "../format.ts";
import type { CaseReport, CaseSide } from "../types.ts";
import { drawMark, drawTable } from "./blocks.ts";
import { button, type Child, html, replace } from "./dom.ts";

// A browser takes seconds to lay out a million characters.
const CHARS_AT_FIRST = 20_000;
const MOST_FIELDS = 50;

/** One case in full, with base and head side by side. */
export function caseView(item: CaseReport, isPrivate: boolean): Child {
  const { base, head } = item;
  const parts = base && head ? diffWords(base.answer, head.answer) : plain((head ?? base)?.answer ?? "");
  const answer = (other: Part["change"]) =>
    !isPrivate && marked(parts.filter(({ change }) => change !== other));
  const fact = (name: string, text?: string) =>
    text && [html("dt", "", name), html("dd", "", marked(plain(text)))];
  return [
    html("h3", "", drawMark(caseMark(item)), " ", item.id),
    html("p", "muted", [...caseFacts(item), `${item.file}:${item.line}`].join(" · ")),
    html(
      "dl",
      "",
      fact("Input", item.input),
      fact("Expected", item.expected),
      fact("Notes", item.notes),
      fact("Trails part at", item.trailsPartAt),
    ),
    html(
      "div",
      "sides",
      item.change !== "new" && sideView("Base", base, answer("added"), head?.agent),
      sideView("Head", head, answer("removed"), base?.agent),
    ),
    base && head && fieldTable(base.answer, head.answer),
  ];
}

const plain = (text: string): Part[] => [{ change: "same", text }];

/** Text with its changed words marked. */
export function marked(parts: Part[], most = CHARS_AT_FIRST): HTMLElement {
  let length = 0;
  const pieces = parts.map(({ change, text }) => {
    const room = most - length;
    length += text.length;
    if (room <= 0) return undefined;
    return change === "same"
      ? clip(text, room)
      : html(change === "added" ? "ins" : "del", "", clip(text, room));
  });
  const showAll = () => replace(element, marked(parts, length));
  const more = length > most && button("chip", showAll, `Show all ${whole(length)} characters`);
  const element: HTMLElement = html("div", "text", pieces, more);
  return element;
}

function sideView(name: string, side: CaseSide | null, answer: Child, otherRun?: AgentRun): Child {
  if (!side) return html("div", "side", html("h4", "", name), html("p", "muted", "No graded answer."));
  const facts = [
    `score ${score(side.score)}`,
    side.latencyMs !== null && milliseconds(side.latencyMs),
    side.tokens !== null && counted(side.tokens, "token"),
    side.usd !== null && dollars(side.usd),
  ];
  return html(
    "div",
    "side",
    html(
      "h4",
      "",
      drawMark(side.pass ? "pass" : "fail"),
      ` ${name}`,
      html("span", "muted", facts.filter(Boolean).join(" · ")),
    ),
    answer && html("div", "answer", side.answer === "" ? html("span", "muted", "(empty)") : answer),
    side.cut && html("p", "broken", failures(side)),
    html("ul", "checks", side.checks.map(checkView)),
    side.agent && runView(side.agent, otherRun),
  );
}

function checkView(grade: Grade): Child {
  const name = html("strong", "", grade.type, grade.score % 1 !== 0 && ` ${score(grade.score)}`);
  return html(
    "li",
    "",
    drawMark(grade.pass ? "pass" : "fail"),
    html("span", "text", name, " ", grade.reason),
  );
}

function fieldTable(base: string, head: string): Child {
  const fields = diffFields(base, head) ?? [];
  const value = (change: Part["change"], text?: string) =>
    text === undefined ? html("span", "muted", "(missing)") : marked([{ change, text }], 500);
  const rows = fields
    .slice(0, MOST_FIELDS)
    .map((field) => [html("code", "", field.path), value("removed", field.base), value("added", field.head)]);
  const title =
    fields.length > MOST_FIELDS
      ? `${MOST_FIELDS} of ${whole(fields.length)} changed fields`
      : "Changed field";
  return rows.length > 0 && drawTable([title, "Base", "Head"], rows);
}

/** An agent's funnel and trail. The steps that differ from the other side's are open. */
function runView({ funnel, ranking, stopReason, trail }: AgentRun, other?: AgentRun): Child {
  const stages = Object.entries(funnel ?? {}).map(([stage, count]) => `${stage} ${count}`);
  const facts = { Funnel: stages.join(" → "), Ranking: ranking?.join(", "), "Stopped by": stopReason };
  const steps = Object.entries(trail ?? {}).flatMap(([iteration, agents]) =>
    Object.entries(agents).map(([agent, step]) => {
      const differs = other && JSON.stringify(step) !== JSON.stringify(other.trail?.[iteration]?.[agent]);
      const title = html(
        "summary",
        "",
        `${iteration} · ${agent} `,
        differs && html("span", "flaky", "differs"),
      );
      const body = html("div", "answer", marked(plain(JSON.stringify(step, null, 2))));
      return html("details", differs ? { open: "open" } : {}, title, body);
    }),
  );
  const known = Object.entries(facts).map(
    ([name, text]) => text && [html("dt", "", name), html("dd", "", text)],
  );
  return html("div", "trail", html("dl", "", known), steps);
}
