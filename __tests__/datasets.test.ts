import { describe, expect, it } from "vitest";
import type { Report } from "../src/report/types.ts";
import { type Call, type Reply, serveModel } from "./harness/model-server.ts";
import { TestRepository } from "./harness/repository.ts";

type Content = string | Buffer | object;

/** Runs each dataset as a suite of that name, by default on a model that repeats what it is sent. */
async function evaluate(
  datasets: Record<string, Content>,
  { suite = {}, prompt = "{{ input }}", reply = ({ user }: Call): Reply => user } = {},
) {
  const model = await serveModel(reply);
  const nameOf = (file: string) => file.replace(/\W/g, "-");
  const suites = Object.keys(datasets).map((dataset) => [
    nameOf(dataset),
    { prompt: "prompt.txt", dataset, ...suite },
  ]);
  const config = { model: "acme:large", judge: "acme:judge", suites: Object.fromEntries(suites) };
  const repo = new TestRepository(
    { "prompt-evals.yml": config, "prompt.txt": prompt, ...datasets },
    model.env,
  );
  const run = await repo.run(["--all"]);
  const casesIn = (file: string) => run.report.suites.find(({ name }) => name === nameOf(file))?.cases ?? [];
  const answersIn = (file: string) => casesIn(file).map(({ head }) => head?.answer);
  const passesIn = (file: string) => casesIn(file).map(({ head }) => head?.pass);
  return { ...run, model, casesIn, answersIn, passesIn };
}

function problemsIn({ problems, suites }: Report): string[] {
  return [...problems, ...suites.flatMap((suite) => suite.problems)].map(
    ({ file, line, message, help }) => `${file}:${line ?? ""} ${message} ${help}`,
  );
}

/** Each dataset must be refused with its own message, all in one run that calls no model. */
async function expectRefused(datasets: Record<string, [Content, RegExp]>, suite = {}) {
  const entries = Object.entries(datasets);
  const files = Object.fromEntries(entries.map(([file, [content]]) => [file, content]));
  const { code, output, report, model } = await evaluate(files, { suite });
  for (const [file, [, cause]] of entries) {
    const own = problemsIn(report).filter((problem) => problem.startsWith(`${file}:`));
    expect.soft(own.join("\n"), file).toMatch(cause);
  }
  expect(code).toBe(2);
  expect(model.calls).toEqual([]);
  expect(output).not.toMatch(/^\s+at .*\.js/m);
}

const lines = (...all: string[]) => `${all.join("\n")}\n`;

describe("files as people save them", () => {
  it("give the same cases as a clean file", async () => {
    const [first, second] = ['{"input":"Café, 2","expected":"Café, 2"}', '{"input":"b","expected":"c"}'];
    const datasets = {
      "clean.csv": 'input,expected\n"Café, 2","Café, 2"\nb,c\n',
      "WINDOWS.CSV": '\uFEFFinput,expected\r\n"Café, 2","Café, 2"\r\n,\r\nb,c\r\n,\r\n',
      "mixed.csv": '\n\ninput,expected\r\n"Café, 2","Café, 2"\n\n  \rb,c',
      "semicolons.csv": "Input; Expected \nCafé, 2;Café, 2\nb;c\n;\n",
      "hint.csv": "sep=;\r\ninput;expected\r\nCafé, 2;Café, 2\r\nb;c\r\n",
      "tabs.csv": "input\texpected\nCafé, 2\tCafé, 2\nb\tc\n",
      "tabs.tsv": "INPUT\tEXPECTED\t\nCafé, 2\tCafé, 2\t\nb\tc\t\n",
      "typed.csv": 'input, expected\n"Café, 2", "Café, 2"\nb, c\n',
      "pandas.csv": ',input,expected\n0,"Café, 2","Café, 2"\n1,b,c\n',
      "windows.yml": "\uFEFF- input: Café, 2\r\n  expected: Café, 2\r\n\r\n- input: b\n  Expected: c",
      "wrapped.yaml": `---\ncases:\n  - ${first}\n  - ${second}\n`,
      "windows.json": `\uFEFF[\r\n${first},\r\n${second}\r\n]`,
      "windows.jsonl": `\uFEFF${first}\r\n\r\n${second}`,
    };
    const { casesIn } = await evaluate(datasets);
    const summary = (file: string) => casesIn(file).map(({ id, head }) => [id, head?.answer, head?.pass]);
    expect(summary("clean.csv")).toEqual([
      [expect.stringMatching(/^[0-9a-f]{10}$/), "Café, 2", true],
      [expect.any(String), "b", false],
    ]);
    for (const file of Object.keys(datasets)) expect.soft(summary(file), file).toEqual(summary("clean.csv"));
    const linesIn = (file: string) => casesIn(file).map(({ line }) => line);
    expect(["mixed.csv", "hint.csv", "windows.yml", "windows.json", "windows.jsonl"].map(linesIn)).toEqual([
      [4, 7],
      [3, 4],
      [1, 4],
      [2, 3],
      [1, 3],
    ]);
  });

  it("are refused, with the cause, where they are ambiguous or broken", async () => {
    await expectRefused({
      "latin1.csv": [Buffer.from("input,expected\nCafé,ok\n", "latin1"), /not UTF-8/],
      "utf16.yml": [Buffer.from("\uFEFF- input: a", "utf16le"), /not UTF-8/],
      "cases.xlsx": ["PK", /not a kind of file.*\.csv/],
      "title.csv": ["Golden cases\ninput;expected\na;b\n", /:1 .*title.*line 2/],
      "wide-title.csv": ["Golden cases,\n,\ninput,expected\na,b\n", /:1 .*title.*line 3/],
      "shifted.csv": ['q,expected\nTotal?,{"a":1,"b":2}\n', /:2 .*too many columns.*double quotes/],
      "short.csv": ['input,expected\n"a\r\nb",c\nd\n', /:4 .*too few columns/],
      "open-quote.csv": ['input,expected\n"a,b\nc,d\n"e",f\n', /:2 .*quote/],
      "unclosed.csv": ['input,expected\n\na,b\n"c,d\n', /:4 .*quote/],
      "unnamed.csv": ["input,expected,\nHi, there,ok\n", /:2 Column 3 .*no name/],
      "twins.csv": ["input,expected,Expected\na,b,c\n", /:1 Two columns are named "expected"/],
      "joined.csv": ["input,expected\na,b\ninput,expected\nc,d\n", /:3 .*repeats the header/],
      "totals.csv": ["id,input,weight,expected\na,b,2,c\nTotal,,2,\n", /:3 .*totals/],
      "comma.json": ['[\n{"input": "a", "expected": "b"},\n]', /:3 .*trailing commas/],
      "cut.jsonl": ['{"input": "a", "expected": "b"}\n{"input": "c', /:2 Cannot read this JSON/],
      "twice.json": ['[{"input": "a", "expected": "b",\n"expected": "c"}]', /:2 .*"expected" is given twice/],
      "twice.yml": ["- input: a\n  expected: b\n  input: c\n", /:3 .*duplicated/],
      "braces.yml": ["- expected: b\n  input: {{name}}\n", /:2 .*quotes around text that starts with \{\{/],
      "comma.yml": ["- { input: Hello, world, expected: b }\n", /:1 .*holds a comma/],
      "comment.yml": ["- input: Where is order #12?\n  expected: b\n", /:1 .*"Where is order" is cut off/],
      "colour.yml": ["- input: a\n  expected: #fff\n", /"expected" has no value/],
      "tabs.yml": ["- input: a\n\texpected: b\n", /Indent with spaces/],
      "documents.yml": ["- input: a\n---\n- input: b\n", /several documents/],
      "texts.yml": ["- hello\n", /:1 A case must be a mapping/],
    });
  });
});

describe("values", () => {
  it("reach the model as they were typed", async () => {
    const numbers = ["1.10", "1.0", "1e3", "12345678901234567890"];
    const typed = ["007", "no", "True", "2024-03-04", "0x1F", ...numbers];
    const markup = "h1 {#top} {{ 6*7 }} {% x $& file://a";
    const { code, answersIn } = await evaluate({
      "typed.yml": typed.map((value) => `- input: ${value}\n  expected: ${value}\n`).join(""),
      "typed.csv": lines("input,expected", ...[...typed, '5" wide'].map((value) => `${value},${value}`)),
      "typed.jsonl": lines(...numbers.map((value) => `{"input": ${value}, "ideal": ${value}}`)),
      "typed.json": `[${numbers.map((value) => `{"vars": {"input": ${value}}, "expected": ${value}}`)}]`,
      "markup.yml": [markup, "file://a"].map((input) => ({ vars: { input }, expected: input })),
    });
    expect(answersIn("typed.yml")).toEqual(typed);
    expect(answersIn("typed.csv")).toEqual([...typed, '5" wide']);
    expect(answersIn("typed.jsonl")).toEqual(numbers);
    expect(answersIn("typed.json")).toEqual(numbers);
    expect(answersIn("markup.yml")).toEqual([markup, "file://a"]);
    expect(code).toBe(0);
  });

  it("are still numbers to fields, schemas and options", async () => {
    const input = `input: '{"count": 3, "price": 1.1, "tags": ["a"]}'`;
    const { passesIn } = await evaluate({
      "numbers.yml": lines(
        `- { ${input}, expected_count: 3, expected_price: 1.10, weight: 2.0 }`,
        `- { ${input}, expected_count: 4 }`,
        `- { ${input}, expected_schema: { properties: { price: { maximum: 1.10 } } } }`,
        "- { input: 1.10, checks: [{ type: levenshtein, value: 1.10, min: 1.0 }] }",
      ),
      "numbers.csv": lines(
        "input,expected_count,expected_tags",
        '"{""count"": 3, ""tags"": [""a""]}",3,"[""a""]"',
      ),
    });
    expect(passesIn("numbers.yml")).toEqual([true, false, true, true]);
    expect(passesIn("numbers.csv")).toEqual([true]);
  });

  it("are booleans to a Jinja prompt, however they are capitalised", async () => {
    const { answersIn } = await evaluate(
      {
        "flags.yml": "- { vip: False, expected: no }\n- { vip: True, expected: yes }\n",
        "flags.csv": "vip,expected\nFALSE,no\nTRUE,yes\n",
      },
      { suite: { syntax: "jinja" }, prompt: "{% if vip %}yes{% else %}no{% endif %}" },
    );
    expect([answersIn("flags.yml"), answersIn("flags.csv")]).toEqual(Array(2).fill(["no", "yes"]));
  });

  it("may be shared through anchors and merges", async () => {
    const users = Array.from(
      { length: 300 },
      (_, index) => `  - { <<: *shared, id: c${index}, tags: *tags }`,
    );
    const { passesIn } = await evaluate({
      "anchors.yml": lines(
        "shared: &shared { input: a, expected: a }",
        "labels: &tags [x]",
        "cases:",
        ...users,
      ),
    });
    expect(passesIn("anchors.yml")).toEqual(Array(300).fill(true));
  });
});

describe("keys", () => {
  it("mean the same in YAML and in a table", async () => {
    const { casesIn } = await evaluate({
      "keys.yml": lines(
        "- { id: 007, input: a, critical: yes, tags: [x, y], notes: why, checks: [{ type: contains, value: a }] }",
        "- { id: b, inputs: { input: b }, ideal: b, smoke: true }",
      ),
      "keys.csv": lines(
        "id,input,ideal,critical,smoke,tags,notes,checks",
        '007,a,,TRUE,,"x, y",why,"[{ type: contains, value: a }]"',
        "b,b,b,,x,,,",
      ),
    });
    for (const file of ["keys.yml", "keys.csv"]) {
      expect(casesIn(file)).toMatchObject([
        { id: "007", critical: true, tags: ["x", "y"], notes: "why", head: { pass: true } },
        { id: "b", critical: false, tags: [], head: { pass: true } },
      ]);
    }
  });

  it("come from a foreign file through columns", async () => {
    const columns = { input: "text", expected: "label", check: "check" };
    const { passesIn } = await evaluate(
      {
        "foreign.csv": "Text,label,input,check\na,a,unused,x\n",
        "foreign.jsonl": '{"text":"a","label":"a","check":1}',
      },
      { suite: { columns } },
    );
    expect([passesIn("foreign.csv"), passesIn("foreign.jsonl")]).toEqual([[true], [true]]);
    await expectRefused(
      { "foreign.csv": ["text,labels,check\na,a,x\n", /from "label".*Did you mean "labels"/] },
      { columns },
    );
  });

  it("give an id that depends on the variables alone", async () => {
    const [a, b] = [
      { input: "a", expected: "a" },
      { input: "b", expected: "b" },
    ];
    const { casesIn } = await evaluate({
      "one.yml": [a, b, a],
      "two.yml": [{ ...b, expected: ["b", "c"] }, a],
    });
    const [idOfB, idOfA] = casesIn("two.yml").map(({ id }) => id);
    expect(casesIn("one.yml").map(({ id }) => id)).toEqual([idOfA, idOfB, `${idOfA}-2`]);
  });

  it("are refused where a slip would leave something unchecked", async () => {
    const start = "- input: a\n  expected: a\n";
    await expectRefused({
      "ids.yml": [
        "- { id: 1, input: a, expected: a }\n- { id: '1', input: b, expected: b }",
        /:2 .*"1".*ids.yml:1/,
      ],
      "empty.yml": ["# later\n", /no cases/],
      "empty.json": [[], /no cases/],
      "empty.csv": ["input,expected\n,\n", /no cases/],
      "check.yml": [`${start}  check: []\n`, /Did you mean "checks"/],
      "critcal.yml": [`${start}  critcal: true\n`, /Did you mean "critical"/],
      "expceted.csv": ["input,expceted\na,a\n", /Did you mean "expected"/],
      "field.csv": ["input,expected,Expected Urgency\na,a,b\n", /Did you mean "expected_urgency"/],
      "nested.yml": [
        "- expected: a\n  vars:\n    input: a\n    critical: true\n",
        /"critical" is inside "vars"/,
      ],
      "swallowed.yml": [
        "- expected: a\n  input: |\n    a\n    checks:\n      - type: regex\n",
        /"checks" is inside "input"/,
      ],
      "outdented.yml": [`${start}  checks:\n  type: contains\n  value: b\n`, /"checks" has no value/],
      "dashless.yml": [`${start}  checks:\n    type: contains\n`, /"checks" must be a list/],
      "beside.yml": [`cases:\n${start}checks: []\n`, /:4 "checks" stands beside/],
      "maybe.yml": [`${start}  critical: maybe\n`, /neither true nor false/],
      "weight.csv": ["input;expected;weight\na;a;1,5\n", /"1,5".*not a number/],
      "both.yml": [`${start}  ideal: b\n`, /both are given/],
    });
  });
});

describe("limits", () => {
  it("refuse a file at once", async () => {
    const laughs = Array.from(
      { length: 12 },
      (_, level) => `l${level + 1}: &l${level + 1} [${Array(9).fill(`*l${level}`)}]`,
    );
    const chain = Array.from({ length: 120 }, (_, level) => `l${level + 1}: &l${level + 1} [*l${level}]`);
    const deep = "[".repeat(5000) + "]".repeat(5000);
    await expectRefused({
      "bomb.yml": [lines("l0: &l0 lol", ...laughs), /aliases stand for more than/],
      "chain.yml": [lines("l0: &l0 lol", ...chain), /nested more than 100/],
      "cycle.yml": ["- &self { input: *self }\n", /inside its own anchor/],
      "deep.yml": [deep, /nested more than 100/],
      "deep.json": [deep, /nested more than 100/],
      "many.yml": ["- a\n".repeat(200_001), /at most 200000 cases/],
      "tiny.json": [`[${"1,".repeat(5_000_001)}1]`, /values or lines/],
      "many.jsonl": ["{}\n".repeat(200_001), /at most 200000 cases/],
      "product.yml": [
        [{ vars: Object.fromEntries([..."abc"].map((name) => [name, Array(99).fill("x")])), assert: [] }],
        /at most 200000/,
      ],
    });
  });
});

describe("promptfoo's tests", () => {
  /** An assertion, an answer that passes it, and one that fails it. */
  const assertions: [type: string, value: unknown, good: string, bad: string][] = [
    ["equals", "{{topic}}", "cats", "cats!"],
    ["equals", ["a", "b"], '["a","b"]', "a"],
    ["contains", "a, b", "xa, by", "b, a"],
    ["icontains", "CAT", "a cat", "a dog"],
    ["contains-all", ["a", "b"], "b a", "a"],
    ["icontains-all", 'A, "B, C"', "b, c a", "a b c"],
    ["contains-any", "a,b", "b", "c"],
    ["icontains-any", ["A", "B"], "b", "c"],
    ["starts-with", "1.5 (", "1.5 (x", "125 (x"],
    ["regex", "^\\d{2}$", "12", "123"],
    ["is-json", undefined, "[1]", "see [1]"],
    ["is-json", "required: [a]", '{"a":1}', '{"b":1}'],
    ["contains-json", { required: ["a"] }, 'see {"a":1}', 'see {"b":1}'],
  ];

  it("grade as they do in promptfoo, plain and negated, in YAML and CSV", async () => {
    const tests = assertions.flatMap(([type, value, good, bad]) =>
      ["", "not-"].flatMap((not) =>
        [good, bad].map((input) => ({ input, type: not + type, value, pass: (input === good) === !not })),
      ),
    );
    const inCsv = tests.filter(({ value }) => typeof value !== "object");
    const cell = (text: string) => `"${text.replaceAll('"', '""')}"`;
    const { passesIn } = await evaluate({
      "tests.yml": tests.map(({ input, type, value }) => ({
        vars: { input, topic: "cats" },
        assert: [{ type, value }],
      })),
      "tests.csv": lines(
        "input,topic,__expected",
        ...inCsv.map(
          ({ input, type, value }) => `${cell(input)},cats,${cell(value ? `${type}: ${value}` : type)}`,
        ),
      ),
    });
    expect(passesIn("tests.yml")).toEqual(tests.map(({ pass }) => pass));
    expect(passesIn("tests.csv")).toEqual(inCsv.map(({ pass }) => pass));
  });

  it("keep their labels, thresholds, rubrics and lists of values", async () => {
    const { casesIn, passesIn, model } = await evaluate(
      {
        "tests.yml": lines(
          "- description: near enough",
          "  metadata: { area: pets }",
          "  vars: { input: [kitten, dog], expected: sitting }",
          "  assert: [{ type: levenshtein, value: '{{ expected }}', metric: spelling }]",
        ),
        "tests.csv": lines(
          "input,__expected1,__expected2,__description,__metadata:tags[]",
          'kitten,levenshtein(3):sitting,grade: Is about a {{input}},near enough,"a,b\\,c"',
          "kitten,levenshtein(2):sitting,,,",
          "note: x,note: x,,,",
        ),
      },
      { reply: ({ model, user }) => (model === "judge" ? '{"notes":"fine","rubric":2}' : user) },
    );
    expect(passesIn("tests.yml")).toEqual([true, false]);
    expect(passesIn("tests.csv")).toEqual([true, false, true]);
    expect(casesIn("tests.yml")[0]).toMatchObject({ notes: "near enough", tags: ["area:pets"] });
    expect(casesIn("tests.csv")[0]).toMatchObject({ notes: "near enough", tags: ["a", "b,c"] });
    expect(model.calls.find((call) => call.model === "judge")?.text).toContain("Is about a kitten");
  });

  it("use promptfoo's own thresholds for similar: 0.75 in YAML and 0.8 in CSV", async () => {
    const vectors: Record<string, number[]> = { near: [0.77, Math.sqrt(1 - 0.77 ** 2)], target: [1, 0] };
    const { passesIn } = await evaluate(
      {
        "tests.yml": [{ vars: { input: "near" }, assert: [{ type: "similar", value: "target" }] }],
        "tests.csv": lines("input,__expected", "near,similar:target", "near,similar(0.7):target"),
      },
      {
        suite: { embedding: "acme:embedder" },
        reply: ({ body, user }) =>
          body.input ? { embeddings: body.input.map((text: string) => vectors[text]) } : user,
      },
    );
    expect([passesIn("tests.yml"), passesIn("tests.csv")]).toEqual([[true], [false, true]]);
  });

  it("are refused, with the alternative, where we would not do what promptfoo does", async () => {
    const test = (assertion: object, more = {}) => [
      { vars: { input: "a" }, assert: [{ type: "contains", value: "a", ...assertion }], ...more },
    ];
    await expectRefused({
      "javascript.yml": [test({ type: "javascript" }), /"javascript".*"command" check/],
      "fn.csv": ["input,__expected\na,fn:output.length\n", /:2 .*"javascript".*"command" check/],
      "latency.csv": ["input,__expected\na,latency(500)\n", /"latency".*max_p95_latency_ms/],
      "dot.csv": ["input,__expected\na,similar:dot:a\n", /"similar:dot"/],
      "prefix.csv": ["input,__expected,__prefix\na,a,b\n", /"prefix".*into the prompt/],
      "typo.yml": [test({ type: "not-contians" }), /Did you mean "contains"/],
      "transform.yml": [test({ transform: "output.a" }), /"transform".*"field"/],
      "options.yml": [[{ vars: { input: "a" }, options: { transform: "output.a" } }], /"transform"/],
      "threshold.yml": [test({}, { threshold: 0.5 }), /"threshold".*all its checks/],
      "weightless.yml": [test({ weight: 0 }), /could never fail/],
      "value-file.yml": [test({ value: "file://a.txt" }), /"file:\/\/a.txt".*Write the value out/],
      "var-file.yml": [test({}, { vars: { input: "file://a.txt" } }), /"file:\/\/a.txt".*file: PATH/],
      "nested.yml": [test({}, { vars: { input: "{{b}}", b: "a" } }), /never rendered again/],
      "filter.yml": [test({ value: "{{ input | upper }}" }), /template code/],
      "unknown.yml": [test({ value: "{{ other }}" }), /"other", which this test lacks/],
      "config.yml": [{ defaultTest: {}, tests: test({}) }, /"defaultTest".*into the suite/],
    });
  });
});
