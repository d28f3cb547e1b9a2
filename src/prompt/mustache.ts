import { asText } from "../json.ts";
import { compilePlaceholders, lookUp } from "./placeholders.ts";
import type { Source, Template } from "./types.ts";

// A name may hold spaces, as a spreadsheet's headings do. Anything else between braces, such as JSON, is text.
const NAME = String.raw`[\p{L}_][\p{L}\p{M}\p{N}_.-]*(?: [\p{L}\p{M}\p{N}_.-]+)*`;
const PLACEHOLDER = new RegExp(String.raw`\{\{\{\s*(${NAME})\s*\}\}\}|\{\{\s*(${NAME})\s*\}\}`, "gu");

export function compileMustache(source: Source): Template {
  return compilePlaceholders(source, PLACEHOLDER, ([, tripled, doubled]) => {
    const name = tripled ?? doubled ?? "";
    const path = name.split(".");
    return {
      // A flat file may have a column called "user.name".
      names: [name, ...path.slice(0, 1)],
      fill: (vars) => asText(lookUp(vars, Object.hasOwn(vars, name) ? [name] : path)),
    };
  });
}
