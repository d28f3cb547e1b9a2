import type { Gates } from "../config/types.ts";

/** Of the two sides' gates the stricter holds, so that a PR cannot loosen its own. */
export function stricterGates(base: Gates, head: Gates): Gates {
  const entries = gateNames(head).map((name) => [name, isLooser(name, head, base) ? base[name] : head[name]]);
  return Object.fromEntries(entries) as Gates;
}

export function describeGateEdits(base: Gates, head: Gates): string[] {
  const shown = (limit: number | boolean) => (limit === false ? "off" : limit === true ? "on" : limit);
  return gateNames(head)
    .filter((name) => base[name] !== head[name])
    .map((name) => {
      const effect = isLooser(name, head, base) ? "; the stricter one holds until this is merged" : "";
      return `Gate ${name} goes from ${shown(base[name])} to ${shown(head[name])}${effect}.`;
    });
}

function gateNames(gates: Gates): (keyof Gates)[] {
  return Object.keys(gates) as (keyof Gates)[];
}

function isLooser(name: keyof Gates, gates: Gates, than: Gates): boolean {
  const strictness = (limit: number | boolean) =>
    limit === false ? -Infinity : name.startsWith("max_") ? -Number(limit) : Number(limit);
  return strictness(gates[name]) < strictness(than[name]);
}
