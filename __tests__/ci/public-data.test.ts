import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { type Call, serveModel } from "../harness/model-server.ts";
import { PUBLIC_DATA } from "../harness/process.ts";
import { type FileSet, TestRepository } from "../harness/repository.ts";

const bytesOf = (path: string) => readFileSync(join(PUBLIC_DATA, path));

/** Python's csv module is the second opinion. */
function rowsOf(path: string): Record<string, string>[] {
  const program =
    "import csv, json, sys; print(json.dumps(list(csv.DictReader(open(sys.argv[1], newline='', encoding='utf-8')))))";
  return JSON.parse(execFileSync("python3", ["-c", program, join(PUBLIC_DATA, path)], { encoding: "utf8" }));
}

async function evaluate(suites: object, files: FileSet, reply: (call: Call) => string) {
  const model = await serveModel(reply);
  const config = { model: "acme:large", judge: "acme:judge", suites };
  const { report, code } = await new TestRepository({ "prompt-evals.yml": config, ...files }, model.env).run([
    "--all",
  ]);
  const casesOf = (name: string) => report.suites.find((suite) => suite.name === name)?.cases ?? [];
  return { code, casesOf, calls: model.calls };
}

it("reads Banking77 through columns", async () => {
  const rows = rowsOf("banking77/test.csv");
  const labels = new Map(rows.map(({ text, category }) => [text, category]));
  const { casesOf } = await evaluate(
    {
      banking: { prompt: "prompt.md", dataset: "test.csv", columns: { input: "text", expected: "category" } },
    },
    { "prompt.md": "Name the intent.", "test.csv": bytesOf("banking77/test.csv") },
    ({ user }) => labels.get(user) ?? "a message that is not in the file",
  );
  expect(rows).toHaveLength(3080);
  expect(casesOf("banking").map(({ head }) => [head?.answer, head?.pass])).toEqual(
    rows.map(({ category }) => [category, true]),
  );
});

it("reads OpenAI evals' messages and ideal answers", async () => {
  const file = bytesOf("openai-evals/born_first.jsonl");
  const samples = file
    .toString()
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
  const { casesOf, calls } = await evaluate(
    { born: { prompt: "prompt.md", dataset: "born.jsonl" } },
    { "prompt.md": "Be brief.", "born.jsonl": file },
    () => "Y",
  );
  expect(casesOf("born").map(({ head }) => head?.pass)).toEqual(samples.map(({ ideal }) => ideal === "Y"));
  expect(new Set(calls.map(({ user }) => user))).toEqual(
    new Set(samples.map(({ input }) => input.at(-1).content)),
  );
  expect(calls.every(({ text }) => text.includes("You are a helpful assistant."))).toBe(true);
});

it("reads promptfoo's CSV tests", async () => {
  const { casesOf, calls } = await evaluate(
    {
      topics: { prompt: "topic.md", dataset: "topics.csv" },
      shop: { prompt: "shop.md", dataset: "shop.csv" },
    },
    {
      "topic.md": "{{ topic }}",
      "topics.csv": bytesOf("promptfoo/csv-metadata.csv"),
      "shop.md": "{{ name }}: {{ question }}",
      "shop.csv": bytesOf("promptfoo/self-grading.csv"),
    },
    ({ model, user }) => (model === "judge" ? '{"notes":"fine","rubric":2}' : user),
  );
  expect(casesOf("topics").map(({ head }) => head?.pass)).toEqual([false, true, false]);
  expect(casesOf("topics")[1]?.tags).toEqual(["category:science", "physics", "advanced,theory", "quantum"]);
  expect(casesOf("shop").map(({ head }) => [head?.answer, head?.pass])).toEqual(
    rowsOf("promptfoo/self-grading.csv").map(({ name, question }) => [`${name}: ${question}`, true]),
  );
  const judged = calls.filter(({ model }) => model === "judge").map(({ text }) => text);
  expect(
    judged.filter((text) => text.includes("Does this describe quantum physics accurately?")),
  ).toHaveLength(1);
  expect(judged.filter((text) => text.includes("Do not mention that you are an AI"))).toHaveLength(10);
});

it("reads every file of csv-spectrum as its JSON says", async () => {
  const names = readdirSync(join(PUBLIC_DATA, "csv-spectrum/csvs")).map((file) => file.replace(".csv", ""));
  const rightRows = (name: string): Record<string, string>[] =>
    JSON.parse(bytesOf(`csv-spectrum/json/${name}.json`).toString());
  const framed = (cells: string[]) => `<${cells.join("|")}>`;
  const checks = [{ type: "contains", value: "<" }];
  const { code, casesOf } = await evaluate(
    Object.fromEntries(
      names.map((name) => [name, { prompt: `${name}.txt`, dataset: `${name}.csv`, checks }]),
    ),
    Object.fromEntries(
      names.flatMap((name) => [
        [`${name}.csv`, bytesOf(`csv-spectrum/csvs/${name}.csv`)],
        [`${name}.txt`, framed(Object.keys(rightRows(name)[0] ?? {}).map((column) => `{{ ${column} }}`))],
      ]),
    ),
    ({ user }) => user,
  );
  expect(names).toHaveLength(11);
  for (const name of names) {
    const answers = casesOf(name).map(({ head }) => head?.answer);
    expect.soft(answers, name).toEqual(rightRows(name).map((row) => framed(Object.values(row))));
  }
  expect(code).toBe(0);
});
