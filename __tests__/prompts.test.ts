import { describe, expect, test } from "vitest";
import { configWith, labellingProject } from "./harness/labelling.ts";
import type { FileSet } from "./harness/repository.ts";

interface Suite {
  /** The prompt's file name. */
  file?: string;
  prompt: string | object;
  /** Of its one case. */
  vars?: object;
  config?: object;
}

/** Runs many suites at once. Each has a folder and a model of its own name, and one case. */
async function runSuites(suites: Record<string, Suite>, others: FileSet = {}) {
  const files: FileSet = { ...others };
  const configs: Record<string, object> = {};
  for (const [name, { file = "prompt.md", prompt, vars = { input: "Hi" }, config }] of Object.entries(
    suites,
  )) {
    files[`${name}/${file}`] = prompt;
    files[`${name}/cases.yml`] = [{ id: "one", ...vars, expected: "ok" }];
    configs[name] = {
      prompt: `${name}/${file}`,
      dataset: `${name}/cases.yml`,
      model: `acme:${name}`,
      ...config,
    };
  }
  const { model, repo } = await labellingProject(
    { ...files, "prompt-evals.yml": { suites: configs } },
    () => "ok",
  );
  const finished = await repo.cli(["run", "--base", "main", "--all"]);
  return { ...finished, calls: model.calls };
}

async function expectSent(suites: Record<string, Suite & { sent: object[] }>, others?: FileSet) {
  const { code, output, calls } = await runSuites(suites, others);
  expect(code, output).toBe(0);
  const wanted = Object.entries(suites).map(([name, { sent }]) => [name, sent]);
  expect(Object.fromEntries(calls.map(({ model, body }) => [model, body.messages]))).toEqual(
    Object.fromEntries(wanted),
  );
}

/** All are reported by one run, before any call. */
async function expectErrors(suites: Record<string, Suite & { says: RegExp }>, others?: FileSet) {
  const { code, output, calls } = await runSuites(suites, others);
  expect({ code, calls }).toEqual({ code: 2, calls: [] });
  expect(output).not.toMatch(/^\s+at .*:\d+/m);
  const flat = output.replace(/\s+/g, " ").replaceAll("`", "");
  for (const [name, { says }] of Object.entries(suites)) expect(flat, name).toMatch(says);
}

const system = (content: unknown) => ({ role: "system", content });
const user = (content: unknown) => ({ role: "user", content });
const assistant = (content: unknown) => ({ role: "assistant", content });

describe("what is sent", () => {
  test("a text prompt is the user message if it uses the case's variables, or else the system prompt", () => {
    const chat = [user("Hi"), assistant("Hello"), user("{{ x }}")];
    const policy = { vars: { policy: { file: "policy.md" } } };
    return expectSent(
      {
        user: { prompt: "Label: {{ input }}\n", sent: [user("Label: Hi\n")] },
        system: { prompt: "Label it.\n", sent: [system("Label it.\n"), user("Hi")] },
        chat: { prompt: "Be kind.", vars: { input: chat }, sent: [system("Be kind."), ...chat] },
        number: { prompt: "Double it.", vars: { input: 0 }, sent: [system("Double it."), user("0")] },
        shared: {
          prompt: "Obey {{ policy }}",
          config: policy,
          sent: [system("Obey {{ input }}\n"), user("Hi")],
        },
        overridden: {
          prompt: "Obey {{ policy }}",
          config: policy,
          vars: { input: "Hi", policy: "me" },
          sent: [system("Obey me"), user("Hi")],
        },
        local: {
          file: "prompt.j2",
          prompt: "{% for input in examples %}{{ input }};{% endfor %}\n",
          config: { vars: { examples: ["a", "b"] } },
          sent: [system("a;b;"), user("Hi")],
        },
      },
      { "policy.md": "{{ input }}\n" },
    );
  });

  test("values go in once and unchanged", () => {
    const value = "h1 {#top} {{ 6*7 }} {% x $& file://a {{ b }}";
    const json =
      'Reply {"input": "a", "b": {"input":1}} or {{"input": 2}} or { input: 3 } or {input:4} or {input:string} to';
    return expectSent({
      hostile: { prompt: "{{a}}|{{ b }}", vars: { a: value, b: "B" }, sent: [user(`${value}|B`)] },
      paths: {
        prompt: "{{ a.list.1 }} {{ a }} {{{ a.none }}} {{ flat.key }} {{ Größe in cm }}",
        vars: { a: { list: [1, true], none: null }, "flat.key": "F", "Größe in cm": 3 },
        sent: [user('true {"list":[1,true],"none":null} null F 3')],
      },
      json: { prompt: `${json} {other}`, sent: [system(`${json} {other}`), user("Hi")] },
      example: { prompt: "Say {input} for {{ input }}", sent: [user("Say {input} for Hi")] },
      raw: {
        file: "prompt.jinja",
        prompt: "{% raw %}{input}{% endraw %}",
        sent: [system("{input}"), user("Hi")],
      },
    });
  });

  test("a message list keeps its other keys and blocks", () => {
    const cached = (text: string) => [{ type: "text", text, cache_control: { type: "ephemeral" } }];
    const call = {
      role: "assistant",
      tool_calls: [{ id: "1", function: { name: "f", arguments: '{"a":1}' } }],
    };
    const result = { role: "tool", tool_call_id: "1", content: "2" };
    return expectSent({
      yaml: {
        file: "prompt.YAML",
        prompt:
          '- role: system\n  content: |\n    Be kind.\n- { role: user, name: bo, content: "Q: {{ input }}" }\n',
        sent: [system("Be kind.\n"), { ...user("Q: Hi"), name: "bo" }],
      },
      blocks: {
        file: "prompt.json",
        prompt: [user(cached("{input}")), call, result],
        config: { syntax: "python" },
        sent: [user(cached("Hi")), call, result],
      },
      shots: {
        file: "prompt.yml",
        prompt: [system("Label."), user("a"), assistant("b")],
        sent: [system("Label."), user("a"), assistant("b"), user("Hi")],
      },
      language: {
        file: "prompt.yml",
        prompt: [system("Reply in {{ language }}.")],
        vars: { language: "Czech", input: "Hi" },
        sent: [system("Reply in Czech."), user("Hi")],
      },
    });
  });

  test("a --- line is text unless it closes front matter", () => {
    const unchanged = (prompt: string) => ({ prompt, sent: [system(prompt), user("Hi")] });
    const stripped = (prompt: string) => ({ prompt, sent: [system("A\n---\nB\n"), user("Hi")] });
    return expectSent({
      body: unchanged("A\n---\nmodel: B\n---\nC\n"),
      rule: unchanged("---\nBe kind.\n"),
      prose: unchanged("---\nNote: be kind\n---\nA\n"),
      heading: unchanged("---\n# Rules\n---\nA\n"),
      notes: stripped("---\nname: a\ndescription: >\n  b\ntags:\n- c\nmodule: d\n---\nA\n---\nB\n"),
      empty: stripped("---\n---\nA\n---\nB\n"),
      windows: stripped("\ufeff--- \r\nparams: {}\r\n---\r\nA\r\n---\r\nB\r\n"),
    });
  });

  test("front matter chooses the model and its parameters", async () => {
    const prompt = "---\nmodel: acme:small\nparams:\n  temperature: 0.50\n---\nLabel it.\n";
    const { model, repo } = await labellingProject({ "prompt.md": prompt });
    expect((await repo.run(["--all"])).code).toBe(0);
    expect(model.calls[0]).toMatchObject({
      model: "small",
      system: "Label it.\n",
      body: { temperature: 0.5 },
    });
  });
});

describe("errors", () => {
  test("in the prompt file", () =>
    expectErrors({
      typo: {
        prompt: "---\nname: a\nmodle: acme:a\n---\nA",
        says: /typo\/prompt.md:3.*?Did you mean "model"/,
      },
      param: { prompt: "---\ntemperature: 0\n---\nA", says: /"temperature".*?under params/ },
      bare: { prompt: "---\nmodel: gpt\n---\nA", says: /"gpt" is not a model.*?provider:model/ },
      open: { prompt: "---\nmodel: acme:a\nA", says: /open\/prompt.md:1.*?never ends/ },
      broken: { prompt: "---\nparams: {\n---\nA", says: /broken\/prompt.md:\d.*?Cannot read this YAML/ },
      empty: { prompt: "\n", says: /empty\/prompt.md.*?is empty/ },
      mapping: { file: "p.yml", prompt: "text: A", says: /not a list of messages/ },
      role: { file: "p.yml", prompt: [{ role: "sytem", content: "A" }], says: /Did you mean "system"/ },
      content: { file: "p.yml", prompt: [{ role: "user", text: "A" }], says: /content of a user message/ },
      braces: {
        prompt: 'A\n{"a": 1}',
        config: { syntax: "python" },
        says: /braces\/prompt.md:2.*?Double the braces/,
      },
      filter: {
        file: "p.j2",
        prompt: "---\nname: a\n---\n\n{{ input | shout }}",
        says: /p.j2:5.*?"shout".*?command/,
      },
      lost: { file: "p.j2", prompt: '{% include "gone.j2" %}', says: /lost\/gone.j2/ },
    }));

  test("between a prompt and a case", () =>
    expectErrors(
      {
        missing: { prompt: "A\n{{ inptu }}", says: /missing\/prompt.md.*?"inptu".*?Did you mean "input"/ },
        nested: { prompt: "{{ a.nme }}", vars: { a: { name: 1 } }, says: /"a.nme".*?Did you mean "a.name"/ },
        unused: { prompt: "A", vars: { question: "Q" }, says: /Nothing of the case.*?input: question/ },
        dropped: {
          prompt: "In {{ tongue }}",
          vars: { tongue: "a", input: "b" },
          says: /input would not reach.*?"tongue"/,
        },
        turn: { prompt: "A", vars: { input: [{ role: "user" }] }, says: /In the case's input/ },
        included: { file: "p.j2", prompt: '{% include "part.j2" %}', says: /"absent", which is missing/ },
      },
      { "included/part.j2": "A\n{{ absent }}" },
    ));

  test("a placeholder of another syntax says which to set", () => {
    const vars = { input: "Hi", topic: "T" };
    const saying = (typed: string, syntax: string) => new RegExp(`${typed}[^:]*Set syntax: ${syntax}`);
    return expectErrors({
      python: { prompt: "About {topic}", vars, says: saying('"{topic}"', "python") },
      mixed: { prompt: "{{ input }} {topic!r}", vars, says: saying("topic!r", "python") },
      ruby: { prompt: "About %<topic>s", vars, says: saying("%<topic>s", "ruby") },
      filter: { prompt: "{{ topic | upper }}", vars, says: saying("topic \\|", "jinja") },
      branch: { prompt: "{% if input %}{{ input }}{% endif %}", vars, says: saying("if input", "jinja") },
      escaped: {
        prompt: "{{topic}}",
        vars,
        config: { syntax: "python" },
        says: saying("topic}}", "mustache"),
      },
      include: { prompt: '{% include "a.md" %}', says: saying("{% include", "jinja") },
      percent: { prompt: "%{input}", config: { syntax: "python" }, says: saying("%{input}", "ruby") },
    });
  });
});

describe("an included file", () => {
  const files = {
    "prompt-evals.yml": configWith({ prompt: "prompts/main.j2" }),
    "prompts/main.j2": 'Label it. {% include "parts/tone.j2" %}{# {% include "old.j2" %} #}\n',
    "prompts/parts/tone.j2": '{% include "rules.txt" %}\n',
    "prompts/rules.txt": "Be kind.\n",
    "prompts/old.j2": "Unused.\n",
  };

  test("is read from its own revision and makes the suite affected", async () => {
    const { model, repo } = await labellingProject(files);
    repo.commit({ "prompts/old.j2": "Still unused.\n" });
    expect((await repo.run()).report.suites).toEqual([]);

    repo.commit({ "prompts/rules.txt": "Break 10.\n" });
    const { code, report } = await repo.run();
    expect(code).toBe(1);
    expect(report.suites).toMatchObject([{ base: { passRate: 1 }, head: { passRate: 0.5 } }]);
    expect(new Set(model.calls.map((call) => call.system))).toEqual(
      new Set(["Label it. Be kind.", "Label it. Break 10."]),
    );
  });

  test("that the pull request deletes is an error", async () => {
    const { repo } = await labellingProject(files);
    repo.commit({ "prompts/rules.txt": null });
    const { code, output } = await repo.cli(["run", "--base", "main"]);
    expect(code).toBe(2);
    expect(output).toContain("prompts/rules.txt");
  });
});
