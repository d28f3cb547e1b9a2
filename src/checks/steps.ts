import { asText, isObject, type Json } from "../json.ts";
import { comparable, listOf, valueAt } from "./values.ts";

/** The names under `tool`, `tools` and `tool_calls`: plain, as `name`, or as OpenAI's `function.name`. */
export function toolsIn(steps: Json): string[] {
  return valuesUnder(["tool", "tools", "tool_calls"], steps)
    .map((call) => (isObject(call) ? (call.name ?? valueAt(call, "function.name")) : call))
    .filter((name) => typeof name === "string");
}

/** The queries that an earlier iteration had made. Undefined where several iterations show no query at all. */
export function repeatedQueries(iterations: Json[]): string[] | undefined {
  const earlier = new Set<string>();
  const repeated = iterations.flatMap((steps) => {
    const queries = new Set(
      valuesUnder(["query", "queries"], steps).map((query) => comparable(asText(query), true)),
    );
    queries.delete("");
    const again = [...queries].filter((query) => earlier.has(query));
    for (const query of queries) earlier.add(query);
    return again;
  });
  return earlier.size === 0 && iterations.length > 1 ? undefined : repeated;
}

function valuesUnder(keys: string[], node: Json): Json[] {
  if (typeof node !== "object" || node === null) return [];
  return Object.entries(node).flatMap(([key, inner]) =>
    (keys.includes(key) ? listOf(inner ?? undefined) : []).concat(valuesUnder(keys, inner)),
  );
}
