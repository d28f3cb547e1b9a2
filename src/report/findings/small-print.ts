import { type Block, code, joined, type Line } from "../document.ts";
import { counted, dollars, whole } from "../format.ts";
import type { Report, RunFacts, SuiteReport } from "../types.ts";

const MOST_REASONS = 3;

/** What was compared, why, and what it cost. */
export function smallPrint({ run, spend }: Report, suites: SuiteReport[]): Block {
  const facts: Line[] = [
    revisions(run),
    [`${run.tier} tier`],
    [`${counted(spend.calls, "call")}, ${whole(spend.cached)} from the cache`],
    [`spend ${dollars(spend.usd)}`],
  ];
  if (run.private) facts.push(["inputs and answers are private"]);
  return { kind: "smallPrint", lines: [joined(facts, " · "), ...suites.map(whyItRan)] };
}

function revisions({ base, head, edited }: RunFacts): Line {
  const commit = (id: string) => code(/^[\da-f]{40,}$/.test(id) ? id.slice(0, 7) : id);
  return [
    ...(head ? ["Head ", commit(head), edited ? " with uncommitted edits" : ""] : ["Working tree"]),
    ...(base ? [" against base ", commit(base)] : [", no base commit"]),
  ];
}

function whyItRan({ name, reasons, models: { base, head } }: SuiteReport): Line {
  const rest = reasons.length > MOST_REASONS ? ` and ${reasons.length - MOST_REASONS} more` : "";
  const why = reasons.length > 0 ? `: ${reasons.slice(0, MOST_REASONS).join(", ")}${rest}` : "";
  const before = base && base !== head ? [" (base on ", code(base), ")"] : [];
  return [code(name), " ran", ...(head ? [" on ", code(head), ...before] : []), why];
}

/** Says so where this run is less than the required one. */
export function weakerRun({ run }: Report): Line {
  if (run.weakenedBy.length === 0) return [];
  const wording = new Map<string, Line>([
    ["smoke", ["only the smoke tier ran"]],
    ["model", ["the suites' models were replaced", ...(run.model ? [" by ", code(run.model)] : [])]],
    ["judge", ["the judge was replaced"]],
    ["suite", ["only the chosen suites ran"]],
    ["plumbing", ["only errors, schemas and termination were gated, so quality was not judged"]],
  ]);
  const reasons = run.weakenedBy.map((reason) => wording.get(reason) ?? [reason]);
  return ["This run does not stand in for the full one: ", ...joined(reasons, "; "), "."];
}
