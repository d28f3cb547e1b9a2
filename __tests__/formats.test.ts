import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { stringify } from "yaml";
import { appendCases } from "../src/dataset/append.ts";
import { readCases } from "../src/dataset/read.ts";
import { parseJson } from "../src/formats/json.ts";
import { parseTable, quoteCell } from "../src/formats/table.ts";
import { parseYaml } from "../src/formats/yaml.ts";
import type { JsonObject } from "../src/json.ts";
import { EvaluationError } from "../src/problem.ts";

const seeded = { seed: 1, numRuns: 300 };
const awkward = fc.constantFrom(..."ab 07.,;|\t\n\"'\\#:-=[]{}&*!é😀", "\r\n", "true", "null", "---");
const text = fc.string({ unit: awkward, maxLength: 10 });
const lineEnd = fc.constantFrom("\n", "\r\n", "\r");

function read(file: string, content: string) {
  return readCases({ read: async () => Buffer.from(content) }, [file], { columns: {}, typedBooleans: false });
}

describe("YAML", () => {
  it("reads what another library writes", () => {
    fc.assert(
      fc.property(fc.jsonValue({ maxDepth: 4 }), (value) => {
        expect(JSON.stringify(parseYaml(stringify(value), "f").value)).toBe(JSON.stringify(value));
      }),
      seeded,
    );
  });

  it("finds the line of a key or item, or of its nearest ancestor", () => {
    const { lineOf } = parseYaml("# top\na: &x\n  b: 1\nlist:\n  - one\n\n  - c: 2\n    d: *x\n", "f");
    const paths = [
      [],
      ["a", "b"],
      ["list"],
      ["list", 0],
      ["list", 1, "d"],
      ["list", 1, "d", "b"],
      ["list", 9],
    ];
    expect(paths.map(lineOf)).toEqual([2, 3, 4, 5, 8, 8, 4]);
  });

  it("gives null for a file with nothing in it", () => {
    for (const empty of ["", "# later\n", "---\n"]) expect(parseYaml(empty, "f").value).toBeNull();
  });
});

describe("YAML and JSON", () => {
  const numeral = fc.stringMatching(/^-?(0|[1-9]\d{0,24})(\.\d{1,3})?([eE][+-]?\d{1,2})?$/);

  it.each([parseYaml, parseJson])("keep a number's spelling beside its value (%#)", (parse) => {
    fc.assert(
      fc.property(numeral, text, (typed, before) => {
        const { value, asTyped } = parse(`[${JSON.stringify(before)}, ${typed}]`, "f");
        expect((asTyped as unknown[]).map(String)).toEqual([before, typed]);
        expect((value as [string, number])[1] === Number(typed)).toBe(true);
      }),
      seeded,
    );
  });

  it.each([parseYaml, parseJson])("take __proto__ for an ordinary key (%#)", (parse) => {
    const { asTyped } = parse('{"__proto__": {"polluted": 1.0}}', "f");
    expect(JSON.stringify(asTyped)).toBe('{"__proto__":{"polluted":"1.0"}}');
    expect(Object.getPrototypeOf(asTyped)).toBe(Object.prototype);
  });
});

describe("tables", () => {
  it("give back every cell, and the line on which its row starts", () => {
    const rows = fc.array(
      fc.tuple(
        text.map((cell) => `x${cell}`),
        text,
        text,
      ),
    );
    fc.assert(
      fc.property(
        rows,
        fc.constantFrom(",", ";", "\t"),
        lineEnd,
        fc.boolean(),
        (records, delimiter, end, isSpaced) => {
          let written = "";
          const wanted = [["a", "b", "c"], ...records].map((cells) => {
            const line = written.split(/\r\n?|\n/).length;
            written += cells.map(quoteCell).join(delimiter) + end.repeat(isSpaced ? 2 : 1);
            return { cells, line };
          });
          expect(parseTable(written, "f.csv", () => {})).toEqual({ delimiter, rows: wanted });
        },
      ),
      seeded,
    );
  });
});

describe("any text", () => {
  const piece = fc.oneof(
    awkward,
    fc.constantFrom("input", "expected", "checks", "assert", "vars", "__expected", "- ", ": "),
  );

  it.each(["f.yml", "f.json", "f.jsonl", "f.csv"])(
    "as %s is read or refused, and never crashes",
    async (file) => {
      await fc.assert(
        fc.asyncProperty(fc.string({ unit: piece, maxLength: 20 }), async (content) => {
          const outcome = await read(file, content).catch((error) => error);
          expect(outcome instanceof EvaluationError || outcome.length > 0).toBe(true);
        }),
        seeded,
      );
    },
  );
});

describe("appending", () => {
  const files = {
    "new.yml": undefined,
    "empty-list.yml": "cases: [] # none yet\n",
    "block.yml": "\uFEFF# golden\r\n- input: |\r\n    old\r\n  expected: ok # why",
    "wrapped.yml": "cases:\n  - input: old\n\n# shared\nanchors: [a]\n",
    "flow.yml": "[{ input: old }]\n",
    "new.json": undefined,
    "wrapped.json": '{"tests": [\n\t{"input": "old"}\n], "more": [1]}',
    "open.jsonl": '{"input": "old"}',
    "new.csv": undefined,
    "excel.csv": "\uFEFFInput;Expected;tags\r\nold;ok;\r\n",
    "padded.csv": "input, expected, tags\nold, ok,",
    "tabs.tsv": "tags\tinput\texpected\n",
  };

  it.each(Object.entries(files))("to %s adds cases that read back unchanged", async (file, before) => {
    const inputs = fc.array(
      text.filter((input) => !/sv$/.test(file) || !/^\s*[=-]/.test(input)),
      { minLength: 1, maxLength: 3 },
    );
    await fc.assert(
      fc.asyncProperty(inputs, async (added) => {
        const rows = added.map((input) => ({ input, expected: "007", tags: ["a,b"] }));
        const cases = await read(file, appendCases(before, file, rows));
        const old = before?.includes("old") ? 1 : 0;
        const found = cases.slice(old).map(({ vars, expects, tags }) => ({ ...vars, ...expects, tags }));
        expect(found).toEqual(rows);
      }),
      { ...seeded, numRuns: 100 },
    );
  });

  it.each([
    ["f.yml", "\uFEFF# golden\r\n- input: a # why", "\uFEFF# golden\r\n- input: a # why\r\n- input: z\r\n"],
    ["f.yml", "- input: a\n\n- input: b\n", "- input: a\n\n- input: b\n\n- input: z\n"],
    [
      "f.yml",
      "cases:\n  - input: a\n\n# next\nx: 1\n",
      "cases:\n  - input: a\n  - input: z\n\n# next\nx: 1\n",
    ],
    ["f.yml", "# none yet\n[]\n", "# none yet\n\n- input: z\n"],
    ["f.json", '[\n  {"input": 1.0}\n]\n', '[\n  {"input": 1.0},\n  {"input":"z"}\n]\n'],
    [
      "f.json",
      '[\n  {\n    "input": "a"\n  }\n]',
      '[\n  {\n    "input": "a"\n  },\n  {\n    "input": "z"\n  }\n]',
    ],
    ["f.csv", "notes;input\r\nx;a", "notes;input\r\nx;a\r\n;z\r\n"],
  ])("keeps the layout of %s (%#)", (file, before, after) => {
    expect(appendCases(before, file, [{ input: "z" }])).toBe(after);
  });

  it.each<[JsonObject, RegExp]>([
    [{ input: "=1+1" }, /starts with =.*formula/],
    [{ input: " @team" }, /starts with @.*formula/],
    [{ input: "a", notes: "b" }, /no column for "notes"/],
    [{ input: "a", expected: ["b", "c"] }, /"expected" cannot be written/],
    [{ input: [{ role: "user", content: "a" }] }, /"input" cannot be written/],
  ])("refuses %j for a table", (row, cause) => {
    expect(() => appendCases("input,expected\n", "f.csv", [row])).toThrow(cause);
  });
});
