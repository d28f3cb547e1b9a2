import { readdirSync, readFileSync } from "node:fs";
import { join, posix } from "node:path";
import { expect, test } from "vitest";
import { PROJECT } from "./harness/process.ts";

/** A part of src/ may run code from its own layer and from earlier ones. Types may come from anywhere. */
const LAYERS = [
  ["problem.ts", "json.ts", "limits.ts", "secrets.ts", "signals.ts", "options.ts", "bundled.d.ts"],
  ["formats", "git"],
  ["config", "dataset", "prompt", "cache", "models"],
  ["checks", "command", "suite"],
  ["plan", "compare", "gates", "report", "review"],
  ["evaluate", "blame", "history"],
  ["run.ts", "report-of-run.ts", "shards.ts", "audit", "generate", "init", "production"],
  ["github"],
  ["action", "cli"],
];

const sources = readdirSync(join(PROJECT, "src"), { recursive: true, encoding: "utf8" }).filter((path) =>
  path.endsWith(".ts"),
);
const partOf = (path: string) => path.split("/")[0] ?? "";
const layerOf = (path: string) => LAYERS.findIndex((parts) => parts.includes(partOf(path)));

function importsOf(path: string): string[] {
  const code = readFileSync(join(PROJECT, "src", path), "utf8").replace(/^import type [^;]*;/gm, "");
  return [...code.matchAll(/(?:\bfrom |\bimport\()"([^"]+)"/g)].map(([, name = ""]) => name);
}

test("imports point from the entry points down", () => {
  const upward = sources.flatMap((path) =>
    importsOf(path)
      .filter((name) => name.startsWith("."))
      .map((name) => posix.join(posix.dirname(path), name))
      .filter((target) => layerOf(target) > layerOf(path))
      .map((target) => `${path} → ${target}`),
  );
  expect([...sources.filter((path) => layerOf(path) < 0), ...upward]).toEqual([]);
});

test("only the Action's side imports @actions, and only one file runs git", () => {
  const importersOf = (prefix: string) =>
    sources.filter((path) => importsOf(path).some((name) => name.startsWith(prefix)));
  expect([...new Set(importersOf("@actions/").map(partOf))].sort()).toEqual(["action", "github"]);
  expect(importersOf("simple-git")).toEqual(["git/doorway.ts"]);
});
