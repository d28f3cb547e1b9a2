import {
  boolCoreTag,
  CORE_SCHEMA,
  constructFromEvents,
  type Event,
  floatCoreTag,
  intCoreTag,
  mergeTag,
  NOT_RESOLVED,
  parseEvents,
  YAMLException,
} from "js-yaml";
import type { Json } from "../json.ts";
import { LIMITS } from "../limits.ts";
import { EvaluationError, type Problem } from "../problem.ts";
import { lineFinder } from "./lines.ts";
import { Outline } from "./yaml-outline.ts";

export interface Parsed {
  value: Json;
  /** The same tree, but a number or boolean that would print differently (007, 1.10, True) stays text. */
  asTyped: Json;
  /** The line of the key or item at `path`, or of its nearest ancestor. */
  lineOf(path: (string | number)[]): number;
}

export function parseYaml(text: string, file: string): Parsed {
  try {
    // The parser counts a scalar as a level; the outline holds the exact limit.
    const events = parseEvents(text, { maxDepth: LIMITS.nestingDepth + 2 });
    const outline = new Outline(text, events);
    let readingsDiffer = false;
    const asTyped = construct(text, events, (typed, value) => {
      if (String(value) === typed) return value;
      readingsDiffer = true;
      return typed;
    });
    const value = readingsDiffer ? construct(text, events, withoutInfinities) : asTyped;
    const lineAt = lineFinder(text);
    return { value, asTyped, lineOf: (path) => lineAt(outline.locate(path)) };
  } catch (error) {
    if (error instanceof YAMLException) throw new EvaluationError(explain(error, text, file));
    throw error;
  }
}

type ScalarReading = (typed: string, value: number | boolean) => Json;

/** JSON has no .inf or .nan. */
const withoutInfinities: ScalarReading = (typed, value) => (Number.isFinite(Number(value)) ? value : typed);

function construct(source: string, events: Event[], read: ScalarReading): Json {
  const scalarTags = [boolCoreTag, intCoreTag, floatCoreTag].map((tag) => ({
    ...tag,
    resolve(typed: string, isExplicit: boolean, tagName: string) {
      const value = tag.resolve(typed, isExplicit, tagName);
      return value === NOT_RESOLVED ? value : read(typed, value);
    },
  }));
  const schema = CORE_SCHEMA.withTags(mergeTag, scalarTags);
  // The outline has bounded what merges can add up to.
  const [first = null, ...others] = constructFromEvents(events, { source, schema, maxTotalMergeKeys: -1 });
  if (others.some((document) => document !== null)) {
    throw new YAMLException("it holds several documents, separated by ---, and only one is allowed");
  }
  return first as Json;
}

function explain({ reason, mark }: YAMLException, text: string, file: string): Problem {
  const line = mark && mark.line + 1;
  // The mistake is often on the line above the one where the parser gives up.
  const source = text
    .split(/\r\n?|\n/, line ?? 0)
    .slice(-2)
    .join("\n");
  const cause = reason.startsWith("nesting")
    ? `it is nested more than ${LIMITS.nestingDepth} levels deep`
    : reason;
  return { file, line, message: `Cannot read this YAML: ${cause}.`, help: wayOut(reason, source) };
}

function wayOut(reason: string, source: string): string {
  if (reason.startsWith("duplicated"))
    return "Remove one of the two keys, or start a new list item with a dash.";
  if (/^nesting|nested|aliases/.test(reason)) return "Write the data out more simply, or split the file.";
  if (reason.includes("alias *"))
    return "Put quotes around text that starts with *, or name an earlier anchor.";
  if (reason.includes("documents")) return "Remove the --- lines between them.";
  if (/(^|[-:,[])\s{0,9}\{\{/.test(source))
    return 'Put quotes around text that starts with {{, as in "{{name}}".';
  if (reason.includes("no value"))
    return "Put quotes around text that holds a comma, and a space after each colon.";
  if (/^ *\t/m.test(source)) return "Indent with spaces: YAML allows no tabs there.";
  if (source.includes("\u00A0")) return "Replace the no-break space near this line with an ordinary one.";
  return 'Check the indentation, and put quotes around text that holds ": " or starts with a symbol.';
}
