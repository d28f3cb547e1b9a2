// Needs Ruby, and Python with Jinja2. After a change to the templates, run it with -u to record them again.
import { execFileSync } from "node:child_process";
import fc from "fast-check";
import { expect, test } from "vitest";
import type { JsonObject } from "../../src/json.ts";
import { problemsOf } from "../../src/problem.ts";
import { INCLUDED, RENDERED, type RealSyntax, render, SYNTAXES, VARS } from "../fixtures/templates.ts";

type Job = [template: string, vars: JsonObject];

const PYTHON = process.env.PYTHON ?? "python3";
const inPython = (call: string) => `
import jinja2, json, sys, warnings
warnings.simplefilter("ignore")
jobs, included = json.load(sys.stdin.buffer)
jinja = jinja2.Environment(loader=jinja2.FunctionLoader(lambda name: included[name.removeprefix("./")]))
def render(template, values):
    try: return ${call}
    except Exception: return None
json.dump([render(*job) for job in jobs], sys.stdout)`;
const IN_RUBY = `
jobs, = JSON.parse(STDIN.read)
puts JSON.generate(jobs.map { |template, values| format(template, values.transform_keys(&:to_sym)) rescue nil })`;

const INTERPRETERS: Record<RealSyntax, [string, string[]]> = {
  python: [PYTHON, ["-c", inPython("template.format(**values)")]],
  jinja: [PYTHON, ["-c", inPython("jinja.from_string(template).render(values)")]],
  ruby: ["ruby", ["-Ku", "-Eutf-8", "-rjson", "-e", IN_RUBY]],
};

/** Null where the interpreter raised. */
function renderForReal(syntax: RealSyntax, jobs: Job[]): (string | null)[] {
  const input = JSON.stringify([jobs, INCLUDED]);
  return JSON.parse(execFileSync(...INTERPRETERS[syntax], { input, encoding: "utf8", maxBuffer: 2 ** 28 }));
}

test("the recorded results are what Python, Ruby and Jinja2 give", async () => {
  const recorded = SYNTAXES.map((syntax) => {
    const results = renderForReal(
      syntax,
      RENDERED[syntax].map((template) => [template, VARS]),
    );
    return [
      syntax,
      Object.fromEntries(RENDERED[syntax].map((template, index) => [template, results[index]])),
    ];
  });
  const json = `${JSON.stringify(Object.fromEntries(recorded), null, 2)}\n`;
  await expect(json).toMatchFileSnapshot("../fixtures/templates.recorded.json");
});

const oneOf = (choices: string) => fc.constantFrom(...choices.split("¦"));
const joined = (...parts: (string | fc.Arbitrary<string>)[]) =>
  fc
    .tuple(...parts.map((part) => (typeof part === "string" ? fc.constant(part) : part)))
    .map((all) => all.join(""));

const number = fc
  .oneof(
    fc.integer({ min: -1e7, max: 1e7 }),
    fc.double({ min: -1e9, max: 1e9, noNaN: true }),
    fc
      .tuple(fc.integer({ min: -9999, max: 9999 }), fc.nat(5))
      .map(([digits, places]) => Number(`${digits}5e-${places + 1}`)),
    fc.tuple(fc.integer({ min: -1e6, max: 1e6 }), fc.nat(9)).map(([digits, places]) => digits / 10 ** places),
  )
  .map((value) => value + 0);
const text = fc.string({
  unit: oneOf("a¦Z¦ ¦'¦\"¦\\¦\n¦\t¦#¦{¦é¦ß¦Σ¦😀¦\u00a0¦\u200b¦\u0085¦\u007f¦\u2028¦-¦<"),
});
const value = fc.oneof(
  number,
  number,
  number,
  text,
  fc.array(fc.oneof(number, text, fc.constant(null), fc.boolean())),
);
const precision = oneOf("¦¦.0¦.1¦.2¦.3¦.4¦.5¦.12");

const { expression, block } = fc.letrec<{ expression: string; block: string }>((tie) => {
  const [inner, body] = [tie("expression"), tie("block")];
  const operator = oneOf("+¦-¦*¦/¦//¦%¦~¦==¦!=¦<¦>=¦in¦not in¦and¦or¦if");
  const suffix = oneOf(
    "|upper¦|lower¦|title¦|capitalize¦|trim¦|length¦|first¦|last¦|list¦|reverse¦|sort¦|sum¦|join('+')¦|string¦|tojson¦|tojson(1)¦|safe¦|int¦|float¦|abs¦|round¦|round(2)¦|indent(1)¦|truncate(4, leeway=0)¦|d('?')¦|d(1, true)¦|replace('a', 1)¦|map('string')¦[0]¦[1:]¦[::-1]¦.name¦.split()¦.strip()¦.items()¦ is defined¦ is not none¦ is number¦ is odd¦ is iterable",
  );
  const name = oneOf("a¦b¦c");
  const tag = (inside: fc.Arbitrary<string> | string) =>
    joined(oneOf("{%¦{%-"), " ", inside, " ", oneOf("%}¦-%}"));
  return {
    expression: fc.oneof(
      { maxDepth: 3 },
      oneOf("a¦a¦b¦c¦2¦-3¦1.5¦2.0¦'a'¦none¦true¦[1, 2]¦(1, 'a')¦{'name': 'x'}¦loop.index"),
      joined(inner, suffix),
      joined(inner, " ", operator, " ", inner),
      joined(oneOf("(¦-(¦(not "), inner, ")"),
    ),
    block: fc.oneof(
      { maxDepth: 3 },
      joined(oneOf("{{ ¦ {{- "), name, oneOf(" }} ¦ -}}\n¦|d('?') }}")),
      joined(body, oneOf("¦ ¦\n¦{# a -#} "), body),
      joined(tag(joined("set ", name, " = ", oneOf("1¦'x'¦a¦b ~ c"))), body),
      joined(body, tag(joined("set ", name, " = 7"))),
      joined(tag(joined("set ", name)), body, tag("endset")),
      joined(tag(joined("if ", oneOf("a¦c¦true¦false"))), body, tag("else"), body, tag("endif")),
      joined(
        tag(joined("for ", name, " in ", oneOf("[1, 2]¦[]¦'xy' if a"))),
        body,
        tag("else"),
        body,
        tag("endfor"),
      ),
    ),
  };
});

const RANDOM: [RealSyntax, string, fc.Arbitrary<string>][] = [
  [
    "python",
    "fields",
    joined(
      "{a",
      oneOf("¦¦¦¦¦!r¦!a"),
      ":",
      oneOf("¦¦¦<¦^¦*>¦0="),
      oneOf("¦¦¦+¦ "),
      oneOf("¦¦9¦012"),
      oneOf("¦¦¦,¦_"),
      precision,
      oneOf("¦¦s¦d¦x¦f¦f¦e¦g¦%"),
      "}",
    ),
  ],
  [
    "ruby",
    "directives",
    joined("%<a>", oneOf("¦¦-¦+¦0¦ ¦-0¦+0"), oneOf("¦9"), precision, oneOf("s¦p¦d¦f¦f¦f")),
  ],
  ["jinja", "expressions", joined("{{ ", expression, " }}")],
  ["jinja", "blocks", block],
];

test.each(RANDOM)(
  "random %s %s give the real text or an error, never another text",
  async (syntax, kind, template) => {
    const jobs: Job[] = fc.sample(fc.tuple(template, fc.record({ a: value, b: value })), {
      seed: 1,
      numRuns: 3000,
    });
    const real = renderForReal(syntax, jobs);
    const outcomes = await Promise.all(
      jobs.map(async ([template, vars], index) => {
        const ours = await render(syntax, template, vars).catch(problemsOf);
        return { template, vars, ours, real: real[index] };
      }),
    );
    const compared = outcomes.filter(({ ours, real }) => typeof ours === "string" && real !== null);
    console.info(`${syntax} ${kind}: ${compared.length} of ${jobs.length} rendered by both`);
    expect(compared.filter(({ ours, real }) => ours !== real).slice(0, 10)).toEqual([]);
    expect(compared.length).toBeGreaterThan(jobs.length / 4);
  },
);
