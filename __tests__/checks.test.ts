import { describe, expect, test } from "vitest";
import { type AnsweredCase, gradingProject, problemsOfRun, resultsOf } from "./harness/grading.ts";
import { configWith } from "./harness/labelling.ts";
import type { Reply } from "./harness/model-server.ts";

const FENCED = 'Here it is:\n```json\n{"a": 1}\n```';
const NEEDS_A = { type: "object", required: ["a"], properties: { a: { type: "integer" } } };

/** What it shows, the check, the answer, and true for a pass or else a part of the reason. */
type Row = [string, object, Reply, true | string];

async function expectRows(type: string, rows: Row[]) {
  const cases = rows.map(([id, check, answer]) => [id, { answer, checks: [{ type, ...check }] }]);
  const { repo } = await gradingProject(Object.fromEntries(cases));
  const results = resultsOf(await repo.run(["--all"]));
  for (const [id, , , wanted] of rows) {
    expect.soft(results[id]?.pass, id).toBe(wanted === true);
    if (wanted !== true) expect.soft(results[id]?.checks[0]?.reason, id).toContain(wanted);
  }
  return results;
}

describe("each check", () => {
  test("exact", () =>
    expectRows("exact", [
      ["trims", { value: "ok" }, " ok\n", true],
      ["heeds case", { value: "ok" }, "OK", 'expected "ok", got "OK"'],
      ["ignore_case", { value: "ok", ignore_case: true }, "OK", true],
      ["any of", { value: ["a", "b"] }, "b", true],
      ["accents", { value: "caf\u00e9" }, "cafe\u0301", true],
      ["number", { value: 3 }, "3.0", true],
      ["zeros", { value: "007" }, "7", 'expected "007"'],
      ["version", { value: "1.10" }, "1.1", 'expected "1.10"'],
      ["quoted label", { value: "ok" }, '"ok"', "expected"],
      ["object", { value: { a: 1, b: [2] } }, '{"b": [2], "a": 1}', true],
      ["object as text", { value: '{"a":1}' }, FENCED, true],
      ["extra key", { value: { a: 1 } }, '{"a": 1, "b": 2}', "expected"],
      ["field", { field: "calls.0.n", value: "1.10" }, '{"calls": [{"n": 1.1}]}', true],
      ["thinking", { value: { a: 2 } }, '<think>maybe {"a":1}</think>{"a":2}', true],
    ]));

  test("fields", async () => {
    const typed = { n: "3", price: "1.10", on: "TRUE", tags: '["a"]', none: null };
    const results = await expectRows("fields", [
      ["typed as text", { value: typed }, '{"n":3,"price":1.1,"on":true,"tags":["a"],"none":null}', true],
      ["zeros", { value: { code: "007" } }, '{"code": "7"}', 'code: expected "007", got "7"'],
      ["half", { value: { a: 1, b: 2 } }, '{"a": 1, "b": 3, "c": 4}', "b: expected 2, got 3"],
      ["missing subscore", { value: { "scores.fit": 0 } }, '{"scores": {}}', "scores.fit is missing"],
      ["dotted key", { value: { "a.b": 1 } }, '{"a.b": 1}', true],
      ["list is no choice", { value: { tags: ["a", "b"] } }, '{"tags": "a"}', "tags: expected"],
      ["fence", { value: { a: 1 } }, FENCED, true],
      ["two fences", { value: { a: 1 } }, `${FENCED}\n${FENCED}`, "not JSON"],
      ["left as it is", { value: { note: "use [a, ] here" } }, '{"note":"use [a, ] here"}', true],
      ["never repaired", { value: { a: 1 } }, '{"a": 1,}', "not JSON"],
      ["too deep", { value: { a: 1 } }, `${"[".repeat(50_000)}${"]".repeat(50_000)}`, "not JSON"],
    ]);
    expect(results.half?.score).toBe(0.5);
  });

  test("contains", () =>
    expectRows("contains", [
      ["all", { value: ["a", "z"] }, "abc", 'does not contain "z"'],
      ["any", { value: ["a", "z"], any: true }, "abc", true],
      ["ignore_case", { value: "B", ignore_case: true }, "abc", true],
      ["none of", { value: ["a", "z"], not: true }, "abc", 'contains "a", which is not allowed'],
      ["not all of", { value: ["a", "z"], not: true, any: false }, "abc", true],
    ]));

  test("regex", () =>
    expectRows("regex", [
      ["anchors", { value: "^\\d+$" }, "42\n", true],
      ["miss", { value: "^\\d+$" }, "4 2", "does not match /^\\d+$/"],
      ["unicode", { value: "^\\p{L}+$" }, "größe", true],
      ["loose escape", { value: "A\\_B", ignore_case: true }, "a_b", true],
    ]));

  test("schema", () => {
    const draft = (name: string) => `https://json-schema.org/${name}/schema`;
    const pair = { type: "array", prefixItems: [{ type: "string" }] };
    return expectRows("schema", [
      ["fits", { schema: NEEDS_A }, '{"a": 1}', true],
      ["wrong type", { schema: NEEDS_A }, '{"a": "1"}', "a must be integer"],
      ["fence", { schema: NEEDS_A }, FENCED, "Markdown fence"],
      ["allow_fence", { schema: NEEDS_A, allow_fence: true }, FENCED, true],
      ["allow_prose", { schema: NEEDS_A, allow_prose: true }, 'See [1], "or {"a": 1}.', true],
      ["any JSON", { schema: {} }, "null", true],
      ["not JSON", { schema: {}, not: true }, "hello", true],
      ["as text", { schema: JSON.stringify(NEEDS_A) }, "{}", "required property 'a'"],
      ["field", { schema: { type: "string" }, field: "a" }, '{"a": "x"}', true],
      ["2020-12", { schema: { $schema: draft("draft/2020-12"), ...pair } }, "[1]", "0 must be string"],
      ["undeclared 2020-12", { schema: pair }, "[1]", "0 must be string"],
      ["undeclared draft 7", { schema: { items: [{ type: "string" }] } }, "[1]", "0 must be string"],
      ["draft 7", { schema: { $schema: draft("draft-07"), ...NEEDS_A } }, '{"a": 1}', true],
      ["one $id", { schema: { $id: "urn:x:reply", type: "array" } }, "[]", true],
      ["the same $id", { schema: { $id: "urn:x:reply", type: "object" } }, "[]", "must be object"],
      ["$async", { schema: { $async: true, ...NEEDS_A } }, "{}", "required"],
      [
        "extensions",
        { schema: { ...NEEDS_A, discriminator: { mapping: {} }, example: 1 } },
        '{"a": 1}',
        true,
      ],
      ["format", { schema: { format: "email" } }, '"nobody"', 'format "email"'],
      ["unknown format", { schema: { format: "uuid4", pattern: "a\\_b" } }, '"a_b"', true],
      ["cents", { schema: { multipleOf: 0.01 } }, "0.07", true],
      ["inherited key", { schema: { required: ["toString"] } }, "{}", "required"],
    ]);
  });

  test("levenshtein", async () => {
    const results = await expectRows("levenshtein", [
      ["at min", { value: "hello" }, "hallo", true],
      ["below", { value: "kitten" }, "sitting", "likeness 0.571 (min 0.8)"],
      ["nearest", { value: ["zzz", "Hello"], min: 1, ignore_case: true }, "hello", true],
      ["max_distance", { value: "kitten", max_distance: 2 }, "sitting", "edit distance 3 (max 2)"],
    ]);
    expect(results.below?.score).toBeCloseTo(4 / 7);
  });

  test("similarity is the cosine, and each text is embedded once", async () => {
    const vectors: Record<string, number[]> = { north: [0, 2], near: [3, 4], south: [0, -1] };
    const { repo, graderCalls } = await gradingProject(
      Object.fromEntries(
        ["near", "south", ""].map((answer) => [`is ${answer}.`, { answer, reference_output: "north" }]),
      ),
      {
        suite: { embedding: "acme:embed", checks: [{ type: "similarity" }] },
        grader: ({ body }) => ({ embeddings: body.input.map((text: string) => vectors[text]) }),
      },
    );
    expect(resultsOf(await repo.run(["--all"]))).toMatchObject({
      "is near.": { pass: true, score: expect.closeTo(0.8) },
      "is south.": { pass: false, score: 0 },
      "is .": { pass: false, score: 0 },
    });
    expect(
      graderCalls()
        .flatMap(({ body }) => body.input)
        .sort(),
    ).toEqual(["near", "north", "south"]);
  });
});

describe("what all checks share", () => {
  test("nothing that is absent passes a not check", () =>
    expectRows("contains", [
      ["clean", { value: "x", not: true, field: "a" }, '{"a": "y"}', true],
      ["missing field", { value: "x", not: true, field: "a" }, "{}", "a is missing"],
      ["inherited field", { value: "x", not: true, field: "constructor" }, "{}", "is missing"],
      ["prose", { value: "x", not: true, field: "a" }, "hello", "not JSON"],
      ["missing in fields", { type: "fields", value: { a: 1 }, not: true }, "{}", "a is missing"],
      [
        "cut off",
        { value: "x", not: true },
        { text: "hello", truncated: true },
        "cut off at the token limit",
      ],
      ["refused", { value: "x", not: true }, chatReply({ content: null, refusal: "No." }), "refused"],
    ]));

  test("tool calls are an answer", () => {
    const call = { id: "1", type: "function", function: { name: "search", arguments: '{"q":"a"}' } };
    const searches = chatReply({ content: null, tool_calls: [call] });
    return expectRows("trail", [
      ["by field", { type: "exact", field: "tool_calls.0.arguments.q", value: "a" }, searches, true],
      ["called", { tools: ["search"] }, searches, true],
      ["not called", { tools: ["search", "book"] }, searches, "did not call book"],
      [
        "forbidden",
        { tools: ["search", "book"], not: true },
        searches,
        "called search, which is not allowed",
      ],
      ["no call at all", { tools: ["search"], not: true }, "Hello.", true],
    ]);
  });

  test("the score is the weighted mean, and a key implies only what no check reads", async () => {
    const json = '{"a": 1, "b": "hallo"}';
    const { repo } = await gradingProject(
      {
        weighted: { answer: "ab", expected: "z", checks: [{ type: "contains", value: "a", weight: 3 }] },
        weightless: { answer: "ab", checks: [{ type: "contains", value: "a", weight: 0 }] },
        read: { answer: "ab", expected: ["z", "a"], checks: [{ type: "contains" }] },
        field: {
          answer: json,
          expected_a: 1,
          expected_b: "hello",
          checks: [{ type: "levenshtein", field: "b" }],
        },
        file: { answer: json, expected_schema: "a.json", expected_b: "hallo" },
      },
      { suite: { watch: "a.json" }, files: { "a.json": `\ufeff${JSON.stringify(NEEDS_A, null, "\t")}\r\n` } },
    );
    const run = await repo.run(["--all"]);
    const typed = (...types: string[]) => types.map((type) => ({ type }));
    expect(resultsOf(run)).toMatchObject({
      weighted: { pass: false, score: 0.75, checks: typed("contains", "exact") },
      weightless: { pass: true, score: 1 },
      read: { pass: true, checks: typed("contains") },
      field: { pass: true, score: 0.9, checks: typed("levenshtein", "fields") },
      file: { pass: true, checks: typed("schema", "fields") },
    });
    expect(run.report.suites[0]?.cases.find(({ id }) => id === "field")).toMatchObject({
      expected: 'b: close to "hello"; a: 1',
      labels: { a: 1 },
    });
  });
});

describe("faults", () => {
  test("are all reported before the first call", async () => {
    const faulty: [object | undefined, string][] = [
      [undefined, "nothing to check"],
      [{ type: "regexp", value: "a" }, 'Did you mean "regex"?'],
      [{ type: "exact", valeu: "a" }, 'Did you mean "value"?'],
      [{ type: "exact" }, "nothing to compare with"],
      [{ type: "fields", value: {} }, "nothing to compare with"],
      [{ type: "contains", value: [] }, "nothing to compare with"],
      [{ type: "contains", value: ["a", " "] }, "empty value"],
      [{ type: "regex", value: "(a" }, "does not compile: Unterminated group"],
      [{ type: "regex", value: "\\Aa" }, "Use ^ and $"],
      [{ type: "schema" }, "has no schema"],
      [{ type: "schema", schema: { type: "text" } }, "does not compile"],
      [{ type: "schema", schema: { $ref: "other.json" } }, "same file"],
      [{ type: "schema", schema: { type: "object", requried: ["a"] } }, 'Did you mean "required"?'],
      [{ type: "schema", schema: { category: "string" } }, "would accept any JSON"],
      [{ type: "levenshtein", value: "a", min: 1, max_distance: 1 }, "Keep one"],
      [{ type: "judge" }, "nothing to compare with"],
      [{ type: "judge", criteria: ["faithfullness"] }, 'Did you mean "faithfulness"?'],
      [{ type: "judge", criteria: ["faithfulness"] }, 'the variable "context"'],
      [{ type: "judge", criteria: { notes: "Kind." } }, "Rename it"],
      [{ type: "judge", rubric: "Kind.", pass: 5 }, "can give only 2"],
      [{ type: "similarity", value: "a" }, "needs one embedding model"],
      [{ type: "precision" }, 'the case "relevant"'],
      [{ type: "precision", value: { a: "high" } }, "no usable labels"],
      [{ type: "trail" }, "asks for nothing"],
      [{ type: "trail", max_iterations: 2 }, "Only a command reports a trail"],
      [{ type: "command" }, 'no "command"'],
    ];
    const cases = faulty.map(([check], index): [string, AnsweredCase] => [
      `c${index}`,
      { answer: "", checks: check && [check] },
    ]);
    const { repo, model } = await gradingProject(Object.fromEntries(cases));
    const run = await repo.run(["--all"]);
    expect(run.code).toBe(2);
    expect(model.calls).toEqual([]);
    for (const [index, [, wanted]] of faulty.entries()) {
      expect
        .soft(
          problemsOfRun(run).find((text) => text.includes(`"c${index}"`)),
          wanted,
        )
        .toContain(wanted);
    }
    expect(run.output).toMatch(/cases\.yml:\d+/);
  });

  test("of the suite are reported once, not for each case", async () => {
    const config = configWith({
      checks: [
        { type: "regex", value: "(" },
        { type: "judge", rubric: "Kind." },
      ],
    });
    const { repo } = await gradingProject(
      { a: { answer: "" }, b: { answer: "" } },
      { files: { "prompt-evals.yml": config } },
    );
    expect(problemsOfRun(await repo.run(["--all"]))).toEqual([
      expect.stringContaining('Suite "tickets": The pattern /(/ does not compile'),
      expect.stringMatching(/has no model.*Set "judge"/),
    ]);
  });

  test.each([
    [{ type: "regex", value: "(a+)+$" }, "regex check /(a+)+$/"],
    [{ type: "schema", schema: { pattern: "(a+)+$" } }, 'schema check {"pattern":"(a+)+$"}'],
  ])("a pattern that runs away is an error that names the check", async (check, name) => {
    const cases = Array.from({ length: 200 }, (_, index) => [
      `c${index}`,
      { answer: `"${"a".repeat(40)}b${index}"` },
    ]);
    const { repo } = await gradingProject(Object.fromEntries(cases), { suite: { checks: [check] } });
    const run = await repo.run(["--all"]);
    expect(run.code).toBe(2);
    expect(problemsOfRun(run)).toEqual([expect.stringContaining(name)]);
  });
});

function chatReply(message: object): Reply {
  const choices = [{ index: 0, finish_reason: "stop", message: { role: "assistant", ...message } }];
  return { status: 200, body: { choices, usage: { prompt_tokens: 1, completion_tokens: 1 } } };
}
