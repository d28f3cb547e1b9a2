import { expect, test } from "vitest";
import { exampleFiles } from "../harness/examples.ts";
import { type Call, serveModel } from "../harness/model-server.ts";
import { TestRepository } from "../harness/repository.ts";

/** Plans "engineer" as a skill, and keeps a profile that shares a word with the role. */
function recruiter({ user }: Call): string {
  const [, role = "", profile = ""] = /role: (.*)\nprofile: (.*)/.exec(user.toLowerCase()) ?? [];
  if (!role) return "engineer developer";
  return role.split(" ").some((word) => word.length > 3 && profile.includes(word)) ? "Yes" : "No";
}

async function matcher(files = {}) {
  const repo = new TestRepository(
    { ...exampleFiles("matcher"), ...files },
    (await serveModel(recruiter)).env,
  );
  const edit = (from: string, to: string) =>
    repo.commit({ "match.rb": repo.read("match.rb").replace(from, to) });
  return { repo, edit };
}

test("a PR that starves retrieval is blocked, with retrieval named", async () => {
  const { repo, edit } = await matcher();
  edit("overlap.positive?", "overlap > 4");
  const { code, report, comment } = await repo.run();
  expect(code).toBe(1);
  expect(report.suites[0]).toMatchObject({ base: { passRate: 1 }, agent: { losingStage: "retrieval" } });
  for (const finding of ["retrieval", "p@5", "p@10", "exhausted", "iteration 1, retriever"])
    expect(comment).toContain(finding);
});

test("a PR that doubles the iterations is blocked on cost", async () => {
  const { repo, edit } = await matcher();
  edit("MIN_ITERATIONS = 1", "MIN_ITERATIONS = 2");
  const [suite] = (await repo.run()).report.suites;
  expect(suite?.gates.filter(({ status }) => status === "fail").map(({ name }) => name)).toEqual([
    "max_cost_increase",
  ]);
  expect(suite?.agent).toMatchObject({ base: { iterations: 1 }, head: { iterations: 2 } });
});

test("a promoted log catches a regression that the dataset missed", async () => {
  const log = `${JSON.stringify({ id: "prod-1", vars: { input: "Mobile apps" }, output: [], ranking: ["p10"], funnel: { retrieval: 0 } })}\n`;
  const { repo, edit } = await matcher({
    "roles.yml": "- { input: React frontend, relevant: [p04, p05, p06] }\n",
    "log.jsonl": log,
  });
  edit("PROFILES.except(*seen)", 'PROFILES.except(*seen, "p10", "p11")');
  expect((await repo.run()).code).toBe(0);
  expect((await repo.cli(["promote", "log.jsonl", "--id", "prod-1", "--relevant", "p10,p11,p12"])).code).toBe(
    0,
  );
  expect((await repo.run()).report.suites[0]).toMatchObject({
    verdict: "fail",
    cases: [{ head: { pass: true } }, { id: "prod-1", change: "broken" }],
  });
});

test("the Python app is evaluated from its own code", async () => {
  const names = { Wo: "German", Où: "French", "¿D": "Spanish" };
  const model = await serveModel(
    ({ user }) => Object.entries(names).find(([start]) => user.includes(`\n${start}`))?.[1] ?? "English",
  );
  const repo = new TestRepository(exampleFiles("language"), model.env);
  repo.commit({ "detect.py": repo.read("detect.py").replace('"french", ', "") });
  expect((await repo.run()).report.suites[0]).toMatchObject({
    verdict: "fail",
    base: { passRate: 1, tokensPerCase: 110 },
    head: { passRate: 0.75 },
  });
});
