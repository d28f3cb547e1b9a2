import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { Ajv } from "ajv";
import { load } from "js-yaml";
import { expect, test } from "vitest";
import schema from "../schema/prompt-evals.schema.json" with { type: "json" };
import { DEFAULT_GATES } from "../src/config/default-gates.ts";
import { nightlyWorkflow, pullRequestWorkflow } from "../src/init/workflows.ts";
import { PROJECT, startBundle } from "./harness/process.ts";

const read = (path: string) => readFileSync(join(PROJECT, path), "utf8");
const pages = [
  "README.md",
  ...readdirSync(join(PROJECT, "docs"))
    .filter((name) => name.endsWith(".md"))
    .map((name) => `docs/${name}`),
];
const blocks = pages.flatMap((page) =>
  [...read(page).matchAll(/^```ya?ml\n(.*?)^```/gms)].map(([, text = ""]) => ({
    page,
    text,
    value: load(text) as object,
  })),
);

test("every config in the docs and the examples is valid, fragments of a suite included", () => {
  const validate = new Ajv({ strict: false }).compile(schema);
  const isMadeOf = (value: object, known: object) =>
    !Array.isArray(value) && Object.keys(value).some((key) => key in known);
  const configs = blocks.flatMap(({ page, value }) => {
    if ("suites" in value) return [{ page, value }];
    if (isMadeOf(value, schema.definitions.suite.properties))
      return [{ page, value: { suites: { a: { dataset: "a.yml", ...value } } } }];
    if (isMadeOf(value, schema.properties) && !("jobs" in value))
      return [{ page, value: { ...value, suites: {} } }];
    const isCheckList = Array.isArray(value) && value.every((item) => item.type);
    return isCheckList ? [{ page, value: { suites: { a: { dataset: "a.yml", checks: value } } } }] : [];
  });
  const examples = readdirSync(join(PROJECT, "examples")).map((name) => ({
    page: name,
    value: load(read(`examples/${name}/prompt-evals.yml`)),
  }));
  expect(configs.length).toBeGreaterThan(10);
  expect(
    [...configs, ...examples].flatMap(({ page, value }) =>
      validate(value) ? [] : [{ page, errors: validate.errors }],
    ),
  ).toEqual([]);
});

test("the reference has every key of the schema, with its default", () => {
  const { suite, gates, check } = schema.definitions;
  const rowsOf = (page: string, key: string) =>
    read(page)
      .split("\n")
      .filter((line) => line.startsWith(`| \`${key}\``))
      .join();
  const keys = (properties: Record<string, object>) =>
    Object.entries(properties).map(([key, own]) => ({
      key,
      ...own,
      ...("$ref" in own && schema.definitions[key as "timeout"]),
    }));
  for (const [page, properties] of [
    ["docs/config.md", { ...schema.properties, ...suite.properties }],
    ["docs/gates.md", gates.properties],
  ] as const) {
    for (const entry of keys(properties))
      expect(rowsOf(page, entry.key)).toContain("default" in entry ? `\`${entry.default}\`` : entry.key);
  }
  for (const { key } of keys(check.properties))
    expect(read("docs/checks.md")).toMatch(new RegExp(`\`${key}[\`:]`));
  expect(
    Object.fromEntries(keys(gates.properties).map((gate) => [gate.key, "default" in gate && gate.default])),
  ).toEqual(DEFAULT_GATES);
});

test("the workflows in the docs are those that init writes", () => {
  const keys = { secrets: ["ANTHROPIC_API_KEY"], variables: [] };
  expect(blocks.map(({ text }) => text)).toEqual(
    expect.arrayContaining([pullRequestWorkflow(keys, "main"), nightlyWorkflow(keys)]),
  );
});

test("every command and flag is in the CLI's reference", async () => {
  const help = async (...args: string[]) =>
    (await startBundle("cli.js", [...args, "--help"], { cwd: PROJECT, env: {} }).finished).stdout;
  const commands = [...(await help()).matchAll(/^ {2}(\w+) \[options\]/gm)].map(([, name = ""]) => name);
  const flags =
    (await Promise.all(commands.map((name) => help(name)))).join().match(/(?<=^ {2})--[\w-]+/gm) ?? [];
  expect(commands).toContain("run");
  expect([...commands, ...flags].filter((word) => !read("docs/cli.md").includes(`\`${word}`))).toEqual([]);
});

test("links between the pages lead somewhere", () => {
  const anchorsOf = (page: string) =>
    (read(page).match(/^#+ .*/gm) ?? []).map((title) =>
      title
        .replace(/^#+ |[^\w -]/g, "")
        .toLowerCase()
        .replaceAll(" ", "-"),
    );
  const dead = pages.flatMap((page) =>
    [...read(page).matchAll(/\]\((?!http)([^)#]*)#?([^)]*)\)/g)].flatMap(([link, path = "", anchor]) => {
      const target = path ? join(dirname(page), path) : page;
      return existsSync(join(PROJECT, target)) && (!anchor || anchorsOf(target).includes(anchor))
        ? []
        : [`${page}: ${link}`];
    }),
  );
  expect(dead).toEqual([]);
});
