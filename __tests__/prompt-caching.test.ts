import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "vitest";
import { configWith, labelledCases, labellingProject } from "./harness/labelling.ts";
import type { Call } from "./harness/model-server.ts";
import { anthropicMessage } from "./harness/replies.ts";

const LONG = "Label the ticket with care. ".repeat(200);
const isMarked = ({ body }: Call) => JSON.stringify(body).includes("cache_control");
const files = (params = {}) => ({
  "prompt-evals.yml": configWith({ params }, { model: "anthropic:claude-sonnet-4-6" }),
});

test("a long shared prompt is written by one call and read by the rest", async () => {
  const warm = new Set<string>();
  const { repo, model } = await labellingProject({ ...files(), "prompt.md": LONG }, async (call) => {
    const how = warm.has(call.system) ? "cache_read_input_tokens" : "cache_creation_input_tokens";
    await sleep(30);
    warm.add(call.system);
    const usage = { input_tokens: 0, output_tokens: 0, [how]: 2000 };
    return anthropicMessage([{ type: "text", text: "ok" }], "end_turn", usage);
  });
  repo.commit({ "prompt.md": `${LONG}Be brief.` });

  const { report } = await repo.run();

  expect(model.calls.map(({ body }) => body.system[0].cache_control)).toEqual(
    Array(40).fill({ type: "ephemeral" }),
  );
  expect(report.spend.usd).toBeCloseTo((2 * 2000 * 3.75 + 38 * 2000 * 0.3) / 1e6, 8);
  expect(report.suites[0]?.head?.costPerCase).toBeCloseTo((2000 * 3) / 1e6, 8);

  repo.commit({ "cases.yml": labelledCases(21) });
  expect((await repo.run()).report.spend).toMatchObject({ calls: 2, cached: 40 });
  expect(model.calls.slice(40).some(isMarked)).toBe(false);
});

test("examples before the last message are part of the prefix", async () => {
  const example = [
    { role: "user", content: LONG },
    { role: "assistant", content: "ok" },
  ];
  const { repo, model } = await labellingProject({
    "prompt-evals.yml": configWith({ prompt: "chat.json" }, { model: "anthropic:x" }),
    "chat.json": [...example, { role: "user", content: "{{ input }}" }],
  });

  await repo.run(["--all"]);

  const marked = [{ type: "text", text: "ok", cache_control: { type: "ephemeral" } }];
  expect(model.calls.map(({ body }) => body.messages[1].content)).toEqual(Array(20).fill(marked));
});

test("a short prompt is not marked, nor one whose author set cache_control", async () => {
  const { repo, model } = await labellingProject(files());
  repo.commit({ ...files({ cache_control: { type: "ephemeral", ttl: "1h" } }), "prompt.md": LONG });

  await repo.run();

  expect(model.calls.map(({ body }) => typeof body.system)).toEqual(Array(40).fill("string"));
});
