import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "vitest";
import { configWith, labellingProject, promptThatBreaks } from "./harness/labelling.ts";
import type { Reply } from "./harness/model-server.ts";
import { REWORDED } from "./harness/outcomes.ts";
import { projectOf } from "./harness/replies.ts";

async function runAgainst(capacity: number, cases: number, top = {}) {
  const seen = { open: 0, most: 0, refused: 0 };
  const reply = async (): Promise<Reply> => {
    if (seen.open >= capacity) {
      seen.refused++;
      return { status: 429, headers: { "retry-after": "1" } };
    }
    seen.most = Math.max(seen.most, ++seen.open);
    await sleep(200);
    seen.open--;
    return "ok";
  };
  const { repo, model } = await projectOf("acme:large", cases, reply, top);
  repo.commit(REWORDED);
  expect((await repo.run()).report).toMatchObject({ verdict: "pass", spend: { calls: 2 * cases } });
  return { most: seen.most, refusedShare: seen.refused / model.calls.length };
}

test.each([
  [4, 40],
  [24, 200],
])("auto nears a capacity of %i with few refusals", async (capacity, cases) => {
  const { most, refusedShare } = await runAgainst(capacity, cases);

  expect(most).toBeGreaterThan(capacity / 2);
  expect(refusedShare).toBeLessThan(0.1);
});

test("a number is kept to", async () => {
  expect(await runAgainst(100, 6, { concurrency: 3 })).toEqual({ most: 3, refusedShare: 0 });
});

test.each([
  ["ollama:small", "auto"],
  ["acme:small", 12],
])("%s, serving one at a time, does not time out (concurrency %s)", async (name, concurrency) => {
  let line: Promise<Reply> = Promise.resolve("ok");
  const reply = () => {
    line = line.then(() => sleep(250, "ok"));
    return line;
  };
  const { repo, model } = await projectOf(name, 16, reply, { concurrency, timeout: 2 });

  const { code, report } = await repo.run(["--all"]);

  expect(code).toBe(0);
  expect(model.calls).toHaveLength(16);
  // With the queue counted, the median would be four turns or more.
  if (concurrency === "auto") expect(report.suites[0]?.head?.p50LatencyMs).toBeLessThan(1000);
});

test("Ollama is asked one prompt's cases together, so that it reads each prompt once", async () => {
  const { repo, model } = await labellingProject({
    "prompt-evals.yml": configWith({}, { model: "ollama:small", concurrency: 1 }),
  });
  expect((await repo.write({ "prompt.md": promptThatBreaks(0) }).run()).code).toBe(0);
  const prompts = model.calls.map(({ system }) => system);
  expect([prompts.length, prompts.filter((prompt, index) => prompt !== prompts[index - 1]).length]).toEqual([
    40, 2,
  ]);
});
