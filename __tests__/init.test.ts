import { load } from "js-yaml";
import { expect, test } from "vitest";
import { labelledCases, labeller, PROMPT, promptThatBreaks } from "./harness/labelling.ts";
import { serveModel } from "./harness/model-server.ts";
import { TestRepository } from "./harness/repository.ts";

const WORKFLOW = ".github/workflows/prompt-evals.yml";

test("init pairs prompts with datasets, and the next bad edit is blocked", async () => {
  const model = await serveModel(labeller);
  const repo = new TestRepository(
    {
      "prompts/tickets.md": PROMPT,
      "evals/tickets.yml": labelledCases(20),
      "prompts/reply.txt": "Reply to {customer}.",
      "evals/replies.jsonl": '{"inputs":{"customer":"t1"},"expected":"ok"}\n',
      "prompts/intents.md": "Name the intent.",
      "data/intents.csv": "text,label\nt1,ok\n",
      "prompts/lonely.md": "Nothing tests me.",
      "package.json": { name: "app" },
    },
    model.env,
  );
  const { code, stdout } = await repo.cli(["init"]);
  expect(code).toBe(0);
  expect(load(repo.read("prompt-evals.yml"))).toEqual({
    model: "anthropic:claude-sonnet-5-5",
    judge: "anthropic:claude-sonnet-5-5",
    suites: {
      tickets: { prompt: "prompts/tickets.md", dataset: "evals/tickets.yml" },
      reply: { prompt: "prompts/reply.txt", syntax: "python", dataset: "evals/replies.jsonl" },
      intents: {
        prompt: "prompts/intents.md",
        dataset: "data/intents.csv",
        columns: { input: "text", expected: "label" },
      },
    },
  });
  for (const hint of ["prompts/lonely.md", "gh secret set ANTHROPIC_API_KEY", "required check"])
    expect(stdout).toContain(hint);
  expect(load(repo.read(WORKFLOW))).toMatchObject({
    on: { merge_group: null, push: { branches: ["main"] } },
    permissions: { contents: "read" },
  });

  repo.commit();
  repo.git("branch", "-f", "main");
  repo.commit({ "prompts/tickets.md": promptThatBreaks(3) });
  expect((await repo.run()).code).toBe(1);
});

test("init overwrites nothing, sets temperature where the model takes it, and offers a nightly workflow", async () => {
  const repo = new TestRepository({
    "system_prompt.md": PROMPT,
    "golden.yml": labelledCases(2),
    [WORKFLOW]: "# mine\n",
  });
  await repo.cli(["init", "--model", "ollama:tiny"]);
  const config = repo.read("prompt-evals.yml");
  expect(config).toContain("temperature: 0");
  await repo.cli(["init", "--nightly", "--model", "openai:gpt-6-luna"]);
  expect([repo.read("prompt-evals.yml"), repo.read(WORKFLOW)]).toEqual([config, "# mine\n"]);
  expect(repo.read(".github/workflows/prompt-evals-nightly.yml")).toMatch(
    /contents: write.*history: .*OLLAMA_HOST/s,
  );
});

test("init reads a promptfoo config", async () => {
  const model = await serveModel(() => "Bonjour");
  const repo = new TestRepository(
    {
      "promptfooconfig.yaml": {
        prompts: ["file://prompts/*.txt", "Say {{word}} in French"],
        providers: [{ id: "openai:chat:gpt-4o-mini", config: { max_tokens: 9, apiKey: "sk-inline" } }],
        defaultTest: { assert: [{ type: "not-contains", value: "sorry" }] },
        tests: [
          "file://tests.csv",
          { vars: { word: "hi" }, assert: [{ type: "icontains", value: "bonjour" }] },
        ],
      },
      "prompts/translate.txt": "Translate {{word}}",
      "tests.csv": "word,__expected\nhello,contains: Bon\n",
    },
    model.env,
  );
  expect((await repo.cli(["init"])).code).toBe(0);
  expect(repo.read("prompt-evals.yml")).not.toContain("sk-inline");
  const { code, report } = await repo.run();
  expect([
    code,
    report.suites.map(({ name, cases }) => [name, cases.length, cases[0]?.head?.checks.length]),
  ]).toEqual([
    0,
    [
      ["translate", 2, 2],
      ["main", 2, 2],
    ],
  ]);
  expect(model.calls[0]?.body).toMatchObject({ model: "gpt-4o-mini", max_tokens: 9 });
});

test("with nothing to find, init writes nothing and says what it looks for", async () => {
  const repo = new TestRepository({ "README.md": "An app." });
  expect(await repo.cli(["init"])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("prompts/NAME.md"),
  });
  expect(repo.git("status", "--porcelain")).toBe("");
});
