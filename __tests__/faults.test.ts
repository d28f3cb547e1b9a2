import { expect, test } from "vitest";
import { configWith, labelledCases, labellingProject } from "./harness/labelling.ts";
import { type Call, type Reply, TEST_KEY } from "./harness/model-server.ts";
import { cacheFolder, headAnswers, problemsIn, REWORDED, textIn } from "./harness/outcomes.ts";
import { PASSING_FAULTS } from "./harness/passing-faults.ts";

const PROVIDERS = ["acme:large", "anthropic:large"];
const failure = (status: number, error: object, headers = {}): Reply => ({
  status,
  body: { error },
  headers,
});
const isHead = ({ system }: Call) => system.includes("Be brief");

async function rewordedProject(reply: (call: Call) => Reply | Promise<Reply>, top = {}, cases = 20) {
  const files = { "prompt-evals.yml": configWith({}, top), "cases.yml": labelledCases(cases) };
  const project = await labellingProject(files, reply);
  project.repo.commit(REWORDED);
  return project;
}

test.each(PROVIDERS)("%s: a passing fault is retried, and every case is scored once", async (model) => {
  const faults = [...PASSING_FAULTS];
  const failed = new Set<string>();
  const reply = (call: Call) => {
    const fault = failed.has(call.text) ? undefined : faults.pop();
    failed.add(call.text);
    return fault ? fault(call) : "ok";
  };
  const project = await rewordedProject(reply, { model, timeout: 3 });

  const { code, report } = await project.repo.run();

  expect(code).toBe(0);
  expect(project.model.calls).toHaveLength(40 + PASSING_FAULTS.length);
  expect(report.spend.calls).toBe(40);
  expect(report.suites[0]?.cases.map(({ head }) => head?.asked)).toEqual(Array(20).fill(1));
  // The attempt that hung took the whole timeout.
  expect(report.suites[0]?.head?.p95LatencyMs).toBeLessThan(3000);
});

test("retry-after is obeyed", async () => {
  const times: number[] = [];
  const { repo } = await labellingProject({ "cases.yml": labelledCases(1) }, () =>
    times.push(Date.now()) === 1 ? { status: 429, headers: { "retry-after": "1" } } : "ok",
  );

  await repo.run(["--all"]);

  expect(Number(times[1]) - Number(times[0])).toBeGreaterThanOrEqual(990);
});

test.each<[string, string, Reply, RegExp]>([
  ["a wrong key", "acme:x", failure(401, { message: "Bad key" }), /denied access: 401 Bad key.*ACME_API_KEY/],
  ["no quota", "openai:x", failure(429, { message: "Pay", code: "insufficient_quota" }), /out of quota/],
  [
    "a spend limit",
    "anthropic:x",
    failure(429, { message: "Limit", details: { error_code: "enforced_spend_limit_reached" } }),
    /out of quota: 429 Limit\./,
  ],
  ["no credit", "anthropic:x", failure(400, { message: "Your credit balance is too low" }), /out of quota/],
  ["a day's wait", "acme:x", failure(429, {}, { "retry-after": "86400" }), /wait 86400 s/],
  [
    "an unknown model",
    "anthropic:x",
    failure(404, { message: "model: x" }),
    /anthropic:x is unknown or retired/,
  ],
  ["a retired model", "acme:x", { status: 410 }, /acme:x is unknown or retired/],
  ["a redirect", "acme:x", { status: 308, headers: { location: "/elsewhere" } }, /ACME_BASE_URL/],
])("%s stops the run at once", async (_, name, reply, message) => {
  const { repo, model } = await rewordedProject(() => reply, { model: name }, 100);

  const { code, report, output } = await repo.run();

  expect([code, report.verdict]).toEqual([2, "error"]);
  expect(problemsIn(report)).toMatch(message);
  expect(output).not.toMatch(/^\s+at /m);
  expect(model.calls.length).toBeLessThanOrEqual(8);
});

test("a retired model on base is a failure that shows head's results and can be accepted", async () => {
  const { repo } = await labellingProject({}, ({ model }) => (model === "large" ? { status: 404 } : "ok"));
  repo.commit({ "prompt-evals.yml": configWith({ model: "acme:new" }) });

  const { code, report } = await repo.run();
  expect([code, report.suites[0]?.head?.passRate]).toEqual([1, 1]);

  repo.commit({
    "prompt-evals.yml": configWith({ model: "acme:new", accept: report.suites[0]?.fingerprint }),
  });
  expect((await repo.run()).code).toBe(0);
});

test.for<[string, (call: Call) => Reply]>([
  ["500s", () => ({ status: 500 })],
  ["429s", () => ({ status: 429 })],
  ["silence", () => undefined],
])(
  "an outage of %s on both sides is an error after a few calls, however many cases wait",
  async ([, reply]) => {
    const { repo, model } = await rewordedProject(reply, { timeout: 1 }, 3000);

    const { code, report } = await repo.run();

    expect([code, report.verdict]).toEqual([2, "error"]);
    expect(problemsIn(report)).toMatch(/acme:large gave no answer in [36] attempts/);
    expect(model.calls.length).toBeLessThanOrEqual(60);
  },
);

test("one request that always fails costs only its own case", async () => {
  const reply = (call: Call) => (isHead(call) && call.user === "t2" ? { status: 500 } : "ok");
  const { repo } = await rewordedProject(reply, { concurrency: 1 });

  const { code, report } = await repo.run();

  expect(code).toBe(2);
  expect(problemsIn(report)).toMatch(/^Case "t2", on head: .*500/);
  expect(Object.values(headAnswers(report)).filter((answer) => answer === "ok")).toHaveLength(19);
});

test("a 400 on head is not retried, is not green, and shows the provider's message", async () => {
  const tooLong = failure(400, { message: "prompt is too long: 250000 tokens" });
  const { repo, model } = await rewordedProject((call) => (isHead(call) ? tooLong : "ok"));

  const { code, comment } = await repo.run();

  expect(code).toBe(2);
  expect(comment).toContain("prompt is too long");
  expect(model.calls).toHaveLength(40);
});

test("a key that the provider echoes is in no log, report or cache", async () => {
  const encoded = Buffer.from(TEST_KEY).toString("base64");
  const replies: Record<string, Reply> = {
    t0: failure(400, { message: `Bad header ${TEST_KEY}` }),
    // The message is shortened in the middle of the key.
    t1: failure(400, { message: `${"x".repeat(480)} ${TEST_KEY}` }),
    t2: `Your key is ${TEST_KEY} or ${encoded}`,
  };
  const { repo } = await rewordedProject(({ user }) => replies[user] ?? "ok");

  const { output, out, report } = await repo.run();

  const everything = output + textIn(out) + textIn(cacheFolder(repo));
  expect(headAnswers(report).t2).toBe("Your key is *** or ***");
  expect(everything).not.toContain(TEST_KEY.slice(0, 12));
  expect(everything).not.toContain(encoded);
});

test.each(["SIGINT", "SIGTERM", "SIGKILL"] as const)(
  "after %s halfway, the next run pays only for what was missing",
  async (signal) => {
    let kill = () => {};
    const reply = (): Reply => (model.calls.length === 16 ? void kill() : "ok");
    const { repo, model } = await rewordedProject(reply, { concurrency: 1 });
    const { child, finished } = repo.start(["run", "--base", "main"]);
    kill = () => void child.kill(signal);

    expect((await finished).code).toBe(signal === "SIGKILL" ? null : 2);
    expect((await repo.run()).report).toMatchObject({ verdict: "pass", spend: { calls: 25, cached: 15 } });
  },
);
