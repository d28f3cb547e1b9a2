import { expect, test } from "vitest";
import { seededRandom } from "../../src/compare/random.ts";
import { labelledCases, PROMPT, promptThatBreaks } from "../harness/labelling.ts";
import { type Call, serveModel, TEST_KEY } from "../harness/model-server.ts";
import { TestRepository } from "../harness/repository.ts";
import { Forge } from "./forge.ts";
import { Act } from "./forge-runner.ts";

/** A team with a prompt and a dataset runs `init --nightly`, sets a key and pushes. */
async function newTeam(cases: number, answer: (call: Call) => string) {
  const model = await serveModel(answer);
  const repo = new TestRepository({ "prompts/label.md": PROMPT, "evals/label.yml": labelledCases(cases) });
  repo.git("switch", "-q", "main");
  expect((await repo.cli(["init", "--nightly"])).code).toBe(0);
  repo.commit();
  repo.git("switch", "-q", "-C", "pr");
  const forge = await Forge.start();
  forge.push(repo, "main");
  const act = new Act(forge);
  const run = (workflow: string, event: string, branch: string, payload = {}, secrets = {}) =>
    act.run({
      workflow: repo.read(`.github/workflows/${workflow}.yml`),
      ...{ event, branch, payload },
      secrets: { ANTHROPIC_API_KEY: TEST_KEY, ...secrets },
      env: { ANTHROPIC_BASE_URL: model.url },
    });
  return { repo, forge, run };
}

test("init, a key and a push are enough to block a bad pull request", async () => {
  const { repo, forge, run } = await newTeam(20, ({ system, user }) =>
    system !== PROMPT && Number(user.slice(1)) < 3 ? "wrong" : "ok",
  );
  repo.commit({ "prompts/label.md": promptThatBreaks(3) });
  const { jobs, log } = await run("prompt-evals", "pull_request", "pr", await forge.pullRequest(repo));
  expect(jobs, log).toEqual(["evals: failure"]);
  expect(await forge.comments()).toMatchObject([{ body: expect.stringContaining("fell 15 points") }]);
});

test("an unchanged noisy model passes night after night, and one that degrades fails", async () => {
  const random = seededRandom(7);
  let broken = 0;
  const { run } = await newTeam(100, ({ user }) => {
    const caseNumber = Number(user.slice(1));
    return caseNumber < broken || (caseNumber >= 85 && random() < 0.5) ? "wrong" : "ok";
  });
  const slack = await serveModel(() => "ok");
  const night = () => run("prompt-evals-nightly", "schedule", "main", {}, { SLACK_WEBHOOK_URL: slack.url });

  for (let nights = 0; nights < 3; nights++) {
    const { jobs, log } = await night();
    expect(jobs, log).toEqual(["nightly: success"]);
  }
  broken = 8;
  const degraded = await night();
  expect([degraded.jobs, degraded.outputs.verdict], degraded.log).toEqual([["nightly: failure"], "fail"]);
  expect(slack.calls).toHaveLength(4);
  expect(slack.calls[3]?.body.text).toMatch(/against the reference night.*Pass rate [▁-█]{4} /s);
});
