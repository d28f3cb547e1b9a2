import { existsSync, mkdirSync, readdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { gradingProject, JUDGE, problemsOfRun, sectionOf } from "./harness/grading.ts";
import { configWith } from "./harness/labelling.ts";
import { scratchFolder } from "./harness/process.ts";

const LABELS = ".prompt-evals/labels/tickets.jsonl";
const judgedBy = (rubric: string) => ({ checks: [{ type: "judge", rubric }] });

/** Twenty cases. The judge passes the ten good answers, or under a lenient rubric all of them. */
async function judgedProject(answerOf = (index: number) => `${index % 2 ? "bad" : "good"} ${index}`) {
  const cases = Array.from({ length: 20 }, (_, index) => [`t${index}`, { answer: answerOf(index) }]);
  const project = await gradingProject(Object.fromEntries(cases), {
    suite: judgedBy("It is right."),
    grader(call) {
      const passes = call.system.includes("Anything goes") || sectionOf(call, "answer")?.startsWith("good");
      return JSON.stringify({ notes: "The judge's notes.", rubric: passes ? 2 : 0 });
    },
  });
  const { repo } = project;
  const report = join((await repo.run(["--all"])).out, "report.json");
  return {
    ...project,
    review: (stdin: string, ...flags: string[]) => repo.cli(["review", report, ...flags], { stdin }),
    labels: () =>
      repo
        .read(LABELS)
        .trim()
        .split("\n")
        .map((line) => JSON.parse(line)),
  };
}

function labelLines(passes: (index: number) => boolean): string {
  return Array.from({ length: 20 }, (_, index) => {
    const answer = `${index % 2 ? "bad" : "good"} ${index}`;
    return JSON.stringify({ version: 1, id: `t${index}`, input: `t${index}`, answer, pass: passes(index) });
  }).join("\r\n");
}

const shownIn = (stdout: string) => [...stdout.matchAll(/Answer\n {2}(.*)/g)].map((match) => match[1]);

test("a stable tenth is shown without the verdict, and no answer is asked twice", async () => {
  const { review, labels } = await judgedProject();
  const skipped = await review("s\ns\n");
  expect(shownIn(skipped.stdout)).toHaveLength(2);
  expect(skipped.stdout).toContain("It is right.");
  expect(skipped.stdout).not.toMatch(/notes|pass at/);

  const [first, second] = shownIn(skipped.stdout);
  await review("what?\n\nYes\n");
  expect(labels()).toEqual([
    { version: 1, id: expect.stringMatching(/^t\d+$/), input: labels()[0].id, answer: first, pass: true },
  ]);
  const resumed = await review("n\r\nq\ny\n", "--sample", "50");
  expect(resumed.code).toBe(0);
  expect(shownIn(resumed.stdout)[0]).toBe(second);
  expect(labels().map(({ pass }) => pass)).toEqual([true, false]);
});

test("it prints agreement and kappa, and appends to a file that was edited by hand", async () => {
  const { repo, review, labels } = await judgedProject();
  const allButLast = labelLines((index) => index % 2 === 0 || index < 4).replace(/\r\n.*$/, "");
  repo.write({ [LABELS]: `\ufeff${allButLast}` });
  const { stdout } = await review("n\n", "--sample", "100");
  expect(shownIn(stdout)).toEqual(["bad 19"]);
  expect(stdout).toContain("the judge agrees with 18 of 20 labels (90%); Cohen's kappa 0.80");
  expect(stdout).toContain("t3: the judge failed an answer that you passed");
  expect(labels()).toHaveLength(20);
});

test("an answer stays text in the terminal", async () => {
  const { review } = await judgedProject(() => "good \u001b[2J\n::error::x");
  const { stdout } = await review("y\ny\n");
  expect(stdout).toContain("good \\u001b[2J");
  expect(stdout).not.toContain("::error");
  expect(stdout).toContain("kappa is undefined");
});

test("bad input is refused before the first question, and nothing is lost", async () => {
  const { repo, review } = await judgedProject();
  const refusal = (text: string) => ({ code: 2, stdout: "", stderr: expect.stringContaining(text) });
  expect(await review("y\n", "--suite", "ticket")).toMatchObject(refusal('Did you mean "tickets"?'));
  expect(await review("y\n", "--sample", "101")).toMatchObject(refusal("percentage"));
  expect(await repo.cli(["review", "none.json"])).toMatchObject(refusal("none.json: There is no such file"));
  expect(await repo.cli(["review", "cases.yml"])).toMatchObject(refusal("is not a report"));
  expect(existsSync(join(repo.root, LABELS))).toBe(false);

  repo.write({ [LABELS]: "\n<<<<<<< HEAD\n" });
  expect(await review("y\n")).toMatchObject(refusal(`${LABELS}:2`));
  expect(repo.read(LABELS)).toBe("\n<<<<<<< HEAD\n");
});

test("labels are not written through a link that leaves the repository", async () => {
  const { repo, review } = await judgedProject();
  const outside = scratchFolder();
  mkdirSync(join(repo.root, ".prompt-evals"));
  symlinkSync(outside, join(repo.root, ".prompt-evals/labels"));
  expect(await review("y\n")).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("out of the repository"),
  });
  expect(readdirSync(outside)).toEqual([]);
});

test("a PR that changes the rubric is held against the labels", async () => {
  const { repo } = await judgedProject();
  repo.git("branch", "-f", "main", repo.commit({ [LABELS]: labelLines((index) => index % 2 === 0) }));
  const withRubric = async (rubric: string, files = {}) => {
    repo.commit({ "prompt-evals.yml": configWith(judgedBy(rubric), { judge: JUDGE }), ...files });
    const run = await repo.run();
    return { ...run, gate: run.report.suites[0]?.gates.find(({ name }) => name === "min_judge_agreement") };
  };
  expect(await withRubric("It is correct.")).toMatchObject({ code: 0, gate: { status: "pass" } });

  const blocked = { code: 1, gate: { status: "fail", message: expect.stringMatching(/20 labels.*50.*90/) } };
  expect(await withRubric("Anything goes.")).toMatchObject(blocked);
  expect(await withRubric("Anything goes.", { [LABELS]: null })).toMatchObject(blocked);

  const broken = await withRubric("Anything goes.", { [LABELS]: '{"id": "t0"}' });
  expect(broken.code).toBe(2);
  expect(problemsOfRun(broken)).toEqual([expect.stringContaining("not a review label")]);
});
