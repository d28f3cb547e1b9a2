import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { ollamaAddress } from "../src/models/endpoint.ts";
import { withoutThinking } from "../src/models/provider.ts";
import { configWith, labelledCases, labellingProject } from "./harness/labelling.ts";
import type { Reply } from "./harness/model-server.ts";
import { headAnswers, problemsIn } from "./harness/outcomes.ts";
import { anthropicMessage, completion, projectOf } from "./harness/replies.ts";

const suiteOf = (model: string, params = {}) => ({
  prompt: "prompt.md",
  dataset: "cases.yml",
  model,
  params,
});

describe("requests", () => {
  test("params go as written, and only what an API requires is added", async () => {
    const tools = [{ name: "find", input_schema: { type: "object" } }];
    const format = { type: "json_schema", json_schema: { name: "label", schema: { type: "object" } } };
    const suites = {
      a: suiteOf("anthropic:claude", { temperature: 0, tools, stream: true }),
      b: suiteOf("openai:gpt", { max_completion_tokens: 9, response_format: format }),
      c: suiteOf("ollama:qwen3:0.6b"),
      d: suiteOf("acme:large", { top_k: 3 }),
    };
    const { repo, model } = await labellingProject({
      "prompt-evals.yml": { suites },
      "cases.yml": labelledCases(1),
    });

    expect((await repo.run(["--all"])).code).toBe(0);

    const user = { role: "user", content: "t0" };
    const system = expect.stringContaining("Label the ticket.");
    const messages = [{ role: "system", content: system }, user];
    const sent = model.calls.toSorted((a, b) => a.model.localeCompare(b.model));
    expect(sent.map(({ path, body }) => [path, body])).toEqual([
      [
        "/v1/messages",
        { model: "claude", max_tokens: 4096, temperature: 0, tools, system, messages: [user] },
      ],
      ["/v1/chat/completions", { model: "gpt", store: false, ...suites.b.params, messages }],
      ["/v1/chat/completions", { model: "large", top_k: 3, messages }],
      ["/v1/chat/completions", { model: "qwen3:0.6b", messages }],
    ]);
  });

  test("a provider gets its own key and headers and no other's", async () => {
    const names = ["anthropic", "openai", "acme", "ollama", "my-box"];
    const suites = Object.fromEntries(names.map((name) => [name, suiteOf(`${name}:${name}`)]));
    const { repo, model } = await labellingProject({
      "prompt-evals.yml": { suites },
      "cases.yml": labelledCases(1),
    });

    const { code, output } = await repo.run(["--all"], {
      ANTHROPIC_API_KEY: "key-of-anthropic\n",
      OPENAI_API_KEY: "key-of-openai",
      OPENAI_ADMIN_KEY: "admin-of-openai",
      OPENAI_ORG_ID: "org-of-openai",
      OPENAI_CUSTOM_HEADERS: "x-gateway: header-of-openai\nAuthorization: Bearer gateway-of-openai",
      OPENAI_LOG: "debug",
      ACME_API_KEY: "key-of-acme",
      MY_BOX_BASE_URL: `${model.url}/v1/`,
      OLLAMA_HOST: model.url.replace("http://127.0.0.1", ""),
    });

    expect(code).toBe(0);
    expect(output).not.toContain("sending request");
    const secrets = model.calls.map((call) => [
      call.model,
      JSON.stringify(call.headers)
        .match(/\w+-of-\w+/g)
        ?.sort(),
    ]);
    expect(Object.fromEntries(secrets)).toEqual({
      anthropic: ["key-of-anthropic"],
      openai: ["gateway-of-openai", "header-of-openai", "org-of-openai"],
      acme: ["key-of-acme"],
      ollama: undefined,
      "my-box": undefined,
    });
    expect(model.calls.find((call) => call.model === "my-box")?.headers.authorization).toBeUndefined();
  });

  test("every missing key and address is reported before any call, with a way to run a fork's change", async () => {
    const suites = {
      a: suiteOf("anthropic:x"),
      b: suiteOf("other:x"),
      c: suiteOf("acme:x"),
      d: suiteOf("openai:x"),
    };
    const { repo, model } = await labellingProject({ "prompt-evals.yml": { suites } });

    const { code, report } = await repo.run(["--all"], {
      ANTHROPIC_API_KEY: "",
      ACME_BASE_URL: "localhost:80",
    });

    expect(code).toBe(2);
    expect(problemsIn(report)).toMatch(/ANTHROPIC_API_KEY is not set.*fork.*maintainer/);
    expect(problemsIn(report)).toContain("OTHER_BASE_URL is not set");
    expect(problemsIn(report)).toContain("ACME_BASE_URL is not a web address");
    expect(model.calls).toHaveLength(0);
  });

  test.runIf(process.allowedNodeEnvironmentFlags.has("--use-env-proxy"))(
    "the environment's proxy is used, except for NO_PROXY",
    async () => {
      const { repo, model } = await projectOf("acme:large", 1);
      // The same server, by an address that is not exempt as loopback. It also stands in for the proxy.
      const address = model.url.replace("127.0.0.1", "0.0.0.0");
      const env = { ACME_BASE_URL: address, HTTP_PROXY: model.url };

      await repo.run(["--all", "--no-cache"], env);
      await repo.run(["--all", "--no-cache"], { ...env, NO_PROXY: "0.0.0.0" });

      expect(model.calls.map(({ path }) => path)).toEqual([
        `${address}/chat/completions`,
        "/chat/completions",
      ]);
    },
  );

  test("one question is asked once, whichever side or suite wants it", async () => {
    const suites = { a: suiteOf("acme:large"), b: suiteOf("acme:large") };
    const { repo, model } = await labellingProject({ "prompt-evals.yml": { suites } });

    const { report } = await repo.run(["--all", "--no-cache"]);

    expect(model.calls).toHaveLength(20);
    expect(report.spend).toMatchObject({ calls: 20, cached: 0 });
  });

  test.each([
    ["", "http://127.0.0.1:11434/v1"],
    ["0.0.0.0", "http://127.0.0.1:11434/v1"],
    [":8080", "http://127.0.0.1:8080/v1"],
    ["[::]:11434", "http://127.0.0.1:11434/v1"],
    ["::1", "http://[::1]:11434/v1"],
    ["box", "http://box:11434/v1"],
    ["http://box:11434/v1", "http://box:11434/v1"],
    ["https://box/llm", "https://box/llm/v1"],
  ])("OLLAMA_HOST=%s is %s", (written, address) => {
    expect(ollamaAddress(written)).toBe(address);
  });
});

describe("answers", () => {
  const toolCall = '{"tool_calls":[{"name":"find","arguments":{"q":1}}]';
  const find = (written: string) => [{ type: "function", function: { name: "find", arguments: written } }];
  const text = (said: string) => ({ type: "text", text: said });
  const byProvider: Record<string, [Reply, answer: string, cut?: string][]> = {
    acme: [
      ['<think>maybe {"a":1}</think>{"a":2}', '{"a":2}'],
      [completion({ content: "ok", reasoning_content: "hm" }), "ok"],
      [completion({ content: [{ type: "thinking", thinking: "hm" }, text("ok")] }), "ok"],
      [completion({ content: null, tool_calls: find('{"q":1}') }, "tool_calls"), `${toolCall}}`],
      [completion({ tool_calls: find("{q") }), '{"tool_calls":[{"name":"find","arguments":"{q"}]}'],
      [{ text: "ok", truncated: true }, "ok", "truncated"],
      [{ text: "<think>well", truncated: true }, "", "truncated"],
      [completion({ content: null, refusal: "No." }), "No.", "refused"],
      [completion({ content: "ok" }, "content_filter"), "ok", "refused"],
    ],
    anthropic: [
      [anthropicMessage([{ type: "thinking", thinking: "hm" }, text("o"), text("k")]), "ok"],
      [
        anthropicMessage([text("Looking."), { type: "tool_use", id: "x", name: "find", input: { q: 1 } }]),
        `${toolCall},"text":"Looking."}`,
      ],
      [{ text: "ok", truncated: true }, "ok", "truncated"],
      [anthropicMessage([], "refusal"), "", "refused"],
    ],
  };

  test.each(Object.entries(byProvider))("%s: thinking, tools, cuts and refusals", async (provider, rows) => {
    const { repo } = await projectOf(
      `${provider}:x`,
      rows.length,
      ({ user }) => rows[Number(user.slice(1))]?.[0],
    );

    const { report } = await repo.run(["--all"]);

    const heads = new Map(report.suites[0]?.cases.map(({ id, head }) => [id, head]));
    for (const [index, [, answer, cut]] of rows.entries()) {
      const head = heads.get(`t${index}`);
      expect([head?.answer, head?.cut, head?.pass]).toEqual([answer, cut, answer === "ok" && !cut]);
    }
  });

  test("thinking is removed, and text that only mentions it is kept", () => {
    const plain = fc.string().filter((said) => !said.includes("think>"));
    const property = fc.property(plain, plain, (thought, said) => {
      expect(withoutThinking(`\n<think>${thought}</think>\n\n${said}`)).toBe(said.trimStart());
      expect(withoutThinking(`${thought}\n</think>\n\n${said}`)).toBe(said.trimStart());
      const mention = `Use <think>${thought}</think> ${said}`;
      expect(withoutThinking(mention)).toBe(mention);
    });
    fc.assert(property, { seed: 1 });
  });

  test("an answer past the limit is an error", async () => {
    const { repo } = await projectOf("acme:large", 3, ({ user }) =>
      user === "t0" ? "ok" : "x".repeat(user === "t1" ? 1_000_001 : 34_000_000),
    );

    const { code, report } = await repo.run(["--all"]);

    expect(code).toBe(2);
    expect(problemsIn(report)).toMatch(/"t1".*longer than the limit of 1,000,000/);
    expect(problemsIn(report)).toMatch(/"t2".*over 32 MB/);
    expect(headAnswers(report).t0).toBe("ok");
  });

  test("embeddings travel together and are cached", async () => {
    const checks = [{ type: "similarity", model: "acme:embed", value: "reference" }];
    const cases = labelledCases(20).map(({ id }) => ({ id, input: id }));
    const { repo, model } = await labellingProject(
      { "prompt-evals.yml": configWith({ checks }), "cases.yml": cases },
      ({ body, user }) =>
        body.input
          ? { embeddings: body.input.map((input: string) => (input === "t3" ? [0, 1] : [1, 0])) }
          : user,
    );

    const first = await repo.run(["--all"]);
    const again = await repo.run(["--all"]);

    const requests = model.calls.filter(({ path }) => path === "/v1/embeddings");
    expect(requests.flatMap(({ body }) => body.input)).toHaveLength(21);
    expect(requests.length).toBeLessThan(21);
    expect(again.report.spend.calls).toBe(0);
    for (const { report } of [first, again]) {
      expect(report.suites[0]?.cases.filter(({ head }) => !head?.pass).map(({ id }) => id)).toEqual(["t3"]);
    }
  });
});
