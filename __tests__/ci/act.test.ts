import { expect, test } from "vitest";
import { exampleFiles } from "../harness/examples.ts";
import { type Call, serveModel, TEST_KEY } from "../harness/model-server.ts";
import { TestRepository } from "../harness/repository.ts";
import { Forge } from "./forge.ts";
import { ACTION, Act, workflowsIn } from "./forge-runner.ts";

const TICKETS = {
  billing: [
    "I was charged twice",
    "Where is my refund?",
    "The refund was too small",
    "Please refund my order",
  ],
  account: ["I cannot sign in", "Change my email address", "Delete my profile", "The reset link expired"],
  shipping: ["My parcel is late", "The box arrived empty", "Can you deliver on Sunday?", "Wrong address"],
};
const CASES = Object.entries(TICKETS).flatMap(([queue, inputs]) =>
  inputs.map((input, index) => ({
    id: `${queue}-${index + 1}`,
    input,
    expected_queue: queue,
    tags: [queue],
  })),
);

function promptWith(billing: string): string {
  return `Route the support ticket to a queue.\nbilling: ${billing}.\naccount: sign-in and profile.\nshipping: all else.\nReply with JSON.\n`;
}

/** A stand-in model that needs to be told where refunds go. */
function route({ system, user }: Call): string {
  const isLost = user.includes("refund") && !system.includes("refunds");
  return JSON.stringify({
    queue: isLost ? "shipping" : CASES.find(({ input }) => input === user)?.expected_queue,
  });
}

/** A pull request that damages the prompt, on a forge whose main branch requires our status. */
async function badPullRequest() {
  const model = await serveModel(route);
  const suites = { tickets: { prompt: "prompts/route.md", dataset: "evals/tickets.yml" } };
  const repo = new TestRepository({
    "prompt-evals.yml": { model: "anthropic:claude-haiku-5-5", suites },
    "prompts/route.md": promptWith("charges and refunds"),
    "evals/tickets.yml": CASES,
  });
  repo.commit({ "prompts/route.md": promptWith("charges") });
  const forge = await Forge.start();
  await forge.pullRequest(repo);
  await forge.requireStatus("prompt-evals");
  const act = new Act(forge);
  const run = async (workflow = "") =>
    act.run({
      workflow,
      event: "pull_request",
      payload: await forge.pullRequest(repo),
      branch: "pr",
      secrets: { ANTHROPIC_API_KEY: TEST_KEY },
      env: { ANTHROPIC_BASE_URL: model.url },
    });
  return { model, repo, forge, run };
}

const README_WORKFLOW = workflowsIn("README.md").find((workflow) => workflow.includes(`uses: ${ACTION}`));

test("the README's workflow blocks a bad pull request, and lets it merge once it is fixed", async () => {
  const { model, repo, forge, run } = await badPullRequest();

  const bad = await run(README_WORKFLOW);
  expect(bad.jobs, bad.log).toEqual(["evals: failure"]);
  expect(bad.outputs).toMatchObject({ verdict: "fail", "pass-rate": "0.75" });
  const [red, ...others] = await forge.comments();
  expect([red?.body, others]).toEqual([expect.stringContaining("❌"), []]);
  expect(await forge.merge()).toMatchObject({
    status: 405,
    body: { message: expect.stringContaining("status checks") },
  });

  model.calls.length = 0;
  repo.commit({ "prompts/route.md": promptWith("charges, invoices and refunds") });
  const fixed = await run(README_WORKFLOW);
  expect(fixed.jobs, fixed.log).toEqual(["evals: success"]);
  expect(await forge.comments()).toMatchObject([{ id: red?.id, body: expect.stringContaining("✅") }]);
  expect(model.calls.filter(({ body }) => body.max_tokens > 1)).toHaveLength(CASES.length);
  expect(model.calls.filter(({ system }) => !system.includes("invoices"))).toEqual([]);
  expect((await forge.merge()).status).toBe(200);
});

test("three shards and merge give the verdict and the comment of a single job", async () => {
  const { model, forge, run } = await badPullRequest();
  // The small print has the calls and the spend, and the latencies are measured anew.
  const findings = async () =>
    (await forge.comments()).map(({ body }) =>
      body.split("\n").filter((line) => !/<!--|<sub>| ms/.test(line)),
    );

  const sharded = await run(workflowsIn("docs/github.md").find((workflow) => workflow.includes("shard:")));
  expect(sharded.jobs, sharded.log).toEqual(["evals: failure", ...Array(3).fill("shard: success")]);
  const [merged, callsOfShards] = [await findings(), model.calls.splice(0).length];

  const single = await run(
    README_WORKFLOW?.replace(`uses: ${ACTION}`, "$&\n        with: { no-cache: true }"),
  );
  for (const name of ["verdict", "pass-rate", "pass-rate-change"]) {
    expect(sharded.outputs[name]).toBe(single.outputs[name]);
  }
  expect(single.outputs.verdict).toBe("fail");
  expect(merged).toEqual(await findings());
  expect(callsOfShards).toBe(model.calls.length);
});

// With SCREENSHOT=docs/comment.png, this takes the README's picture.
test("the example's pull request gets its comment from the recorded answers", async () => {
  const files = exampleFiles("tickets");
  const repo = new TestRepository(files);
  repo.commit({ "prompts/classify.md": files["pull-request/classify.md"] ?? "" });
  const forge = await Forge.start();
  await new Act(forge).run({
    workflow:
      README_WORKFLOW?.replace(
        `uses: ${ACTION}`,
        "$&\n        with: { offline: true, cache-dir: recorded }",
      ) ?? "",
    event: "pull_request",
    payload: await forge.pullRequest(repo),
    branch: "pr",
  });
  const [comment] = await forge.comments();
  expect(comment?.body).toMatch(/pass rate fell.*line 8/s);
  if (comment && process.env.SCREENSHOT) await forge.screenshot(comment.id, process.env.SCREENSHOT);
});
