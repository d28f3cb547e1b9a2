import { truncateSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { LIMITS } from "../src/limits.ts";
import { labellingProject } from "./harness/labelling.ts";

const SMALL_HEAP = { NODE_OPTIONS: "--max-old-space-size=200" };
const ALIAS_BOMB = Array.from(
  { length: 13 },
  (_, level) => `l${level}: &l${level} [${Array(9).fill(level === 0 ? "lol" : `*l${level - 1}`)}]\n`,
).join("");

test.each([
  ["aliases in the config", "prompt-evals.yml", ALIAS_BOMB, "aliases stand for more than"],
  ["aliases in a dataset", "cases.yml", ALIAS_BOMB, "aliases stand for more than"],
  ["aliases in front matter", "prompt.md", `---\n${ALIAS_BOMB}---\nLabel it.`, "aliases stand for more than"],
  ["nesting", "prompt-evals.yml", "[".repeat(100_000), "nested more than"],
  ["cases", "cases.yml", "- input: a\n".repeat(LIMITS.casesPerSuite + 1), "at most 200000 cases"],
  ["values", "cases.yml", `[${"1,".repeat(LIMITS.valuesPerFile)}1]`, "values or lines"],
  ["a prompt's size", "prompt.md", "a".repeat(LIMITS.promptBytes + 1), "larger than the limit"],
])("past the limit on %s, a run is refused within a small heap", async (_name, file, content, message) => {
  const { repo, model } = await labellingProject();
  const { code, output } = await repo.write({ [file]: content }).run([], SMALL_HEAP);
  expect([code, output, model.calls]).toEqual([2, expect.stringContaining(message), []]);
});

test("a file or an answer that is too large is an error", async () => {
  const { repo } = await labellingProject({}, () => "a".repeat(LIMITS.answerChars + 1));
  expect(await repo.run(["--all"], SMALL_HEAP)).toMatchObject({
    code: 2,
    output: expect.stringContaining("longer than the limit"),
  });
  truncateSync(join(repo.root, "cases.yml"), LIMITS.fileBytes + 1);
  expect(await repo.run([], SMALL_HEAP)).toMatchObject({
    code: 2,
    output: expect.stringContaining("larger than the limit"),
  });
});
