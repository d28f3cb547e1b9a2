import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { describeProblem, problemsOf } from "../src/problem.ts";
import recorded from "./fixtures/templates.recorded.json";
import { INCLUDED, REFUSED, RENDERED, render, SYNTAXES, VARS } from "./fixtures/templates.ts";
import { configWith, labellingProject } from "./harness/labelling.ts";

const problemWith = (...args: Parameters<typeof render>) =>
  render(...args).then(
    (text) => `Rendered as ${text}`,
    (error) => problemsOf(error).map(describeProblem).join("\n"),
  );

describe.each(SYNTAXES)("%s", (syntax) => {
  test("sends what the real interpreter rendered", async () => {
    const messages = RENDERED[syntax].map((content) => ({ role: "user", content }));
    const { model, repo } = await labellingProject(
      {
        ...INCLUDED,
        "prompt-evals.yml": configWith({ prompt: "prompt.json", dataset: "cases.json", syntax }),
        "prompt.json": messages,
        "cases.json": [{ id: "all", vars: VARS, expected: "ok" }],
      },
      () => "ok",
    );
    const { code, output } = await repo.run(["--all"]);
    expect(code, output).toBe(0);
    const sent = RENDERED[syntax].map((template, index) => [
      template,
      model.calls[0]?.body.messages[index].content,
    ]);
    expect(Object.fromEntries(sent)).toEqual(recorded[syntax]);
  });

  test.each(REFUSED[syntax])("refuses %j", async (template) => {
    expect(await problemWith(syntax, template)).toMatch(/^[\w.]+:1: Cannot render .*`command`/);
  });
});

const PLACEHOLDERS = [
  ["mustache", (name: string) => `{{ ${name} }}`],
  ["python", (name: string) => `{${name}}`],
  ["ruby", (name: string) => `%{${name}}`],
  ["jinja", (name: string) => `{{ ${name} }}`],
] as const;
const hostile = fc.string({
  unit: fc.constantFrom(..."{}%#<>$&|:![].'\"\\- \nab", "{{ b }}", "{b}", "%{b}", "{%", "%}", "if "),
});

describe.each(PLACEHOLDERS)("any %s template", (syntax, placeholder) => {
  test("inserts a value once, as it is", () =>
    fc.assert(
      fc.asyncProperty(hostile, hostile, async (a, b) => {
        expect(await render(syntax, `<${placeholder("a")}|${placeholder("b")}>`, { a, b })).toBe(
          `<${a}|${b}>`,
        );
      }),
      { seed: 1 },
    ));

  test("renders or reports a problem, whatever its text", () =>
    fc.assert(
      fc.asyncProperty(hostile, async (template) => {
        expect(await problemWith(syntax, template, { a: 1, b: ["x"] })).toMatch(
          /^(Rendered as|prompt\.json)/,
        );
      }),
      { seed: 1, numRuns: 1000 },
    ));

  test.each(["nmae", "constructor", "__proto__", "toString"])("reports %s as missing", async (name) => {
    expect(await problemWith(syntax, placeholder(name))).toContain(`"${name}", which is missing`);
  });
});

test.each(PLACEHOLDERS)("a problem in a %s template has its line", async (syntax, placeholder) => {
  expect(await problemWith(syntax, `a\n${placeholder("name")}\n${placeholder("gone")}`)).toMatch(
    /^prompt.json:3: /,
  );
});

test("an attribute in a Python field reads a key", async () => {
  expect(await render("python", "{user.address.city} {docs[0].title}")).toBe("Köln B");
});

test("text that is a number counts as one where only a number would do", async () => {
  const vars = { price: "1234.50", n: "7" };
  expect(await render("python", "{price} {price:,.1f} {n:03} {n:+d} {n:.0%}", vars)).toBe(
    "1234.50 1,234.5 007 +7 700%",
  );
  expect(await render("ruby", "%{price} %<price>.1f %<n>03d", vars)).toBe("1234.50 1234.5 007");
  expect(await render("jinja", "{{ price }} {{ n + 1 }} {{ n > 10 }} {{ price | round(1) }}", vars)).toBe(
    "1234.50 8 False 1234.5",
  );
});

test.each([
  "{{ missing }}",
  "{{ user.missing }}",
  "{% for x in missing %}{% endfor %}",
  "{{ missing.x | default(1) }}",
])("%s is an error, although Jinja2 may print nothing", async (template) =>
  expect(await problemWith("jinja", template)).toContain('"missing", which is missing'),
);

test.each([
  ["jinja", "{% for a in range(99999) %}{% for b in range(99999) %}{% endfor %}{% endfor %}", "steps"],
  [
    "jinja",
    "{% set a = 'x' * 9999999 %}{% for b in range(99999) %}{% set c = a | upper %}{% endfor %}",
    "steps",
  ],
  ["jinja", "{% for a in range(99999) %}{{ 'x' * 200 }}{% endfor %}", "longer than the limit"],
  ["jinja", "{{ 'x' * 99999999999 }}", "longer than the limit"],
  ["jinja", `{% set a = [prose] %}${"{% set a = [a, a] %}".repeat(60)}{{ a }}`, "longer than the limit"],
  ["jinja", `${"{% if yes %}".repeat(400)}${"{% endif %}".repeat(400)}`, "nested more than"],
  ["python", "{name:99999999999}", "longer than the limit"],
  ["ruby", "%<name>99999999999s", "longer than the limit"],
] as const)("a runaway %s template is stopped (%#)", async (syntax, template, cause) => {
  expect(await problemWith(syntax, template)).toContain(cause);
});
