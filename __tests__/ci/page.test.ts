import { execSync } from "node:child_process";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { type Browser, chromium, type Page } from "playwright-core";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { configWith, labelledCases } from "../harness/labelling.ts";
import { HOSTILE, projectThatChanges } from "../harness/reports.ts";
import { type Evaluated, TestRepository } from "../harness/repository.ts";

let browser: Browser;

beforeAll(async () => {
  browser = await chromium.launch({
    executablePath: execSync("command -v chromium", { encoding: "utf8" }).trim(),
    args: [
      "--disable-gpu",
      "--disable-quic",
      "--disable-background-networking",
      "--disable-component-update",
    ],
  });
});
afterAll(() => browser.close());

/** The test fails on any error, breach of the page's policy or request for something else. */
async function open({ out }: Evaluated): Promise<Page> {
  const page = await browser.newPage();
  const url = pathToFileURL(join(out, "report.html")).href;
  const surprises: string[] = [];
  page.on("pageerror", (error) => surprises.push(error.message));
  page.on("console", (message) => surprises.push(message.text()));
  page.on("request", (request) => request.url() !== url && surprises.push(request.url()));
  onTestFinished(async () => {
    await page.close();
    expect(surprises).toEqual([]);
  });
  await page.goto(url);
  return page;
}

const status = (page: Page) => page.getByRole("status").textContent();
const chosenId = async (page: Page) => (await page.locator("article h3").textContent())?.slice(2);

/** A command suite whose `answer(input, isHead)` gives the reply to each case. */
function appProject(cases: object[], answer: (input: string, isHead: boolean) => object): TestRepository {
  const app = (
    isHead: boolean,
  ) => `require("node:readline").createInterface({ input: process.stdin }).on("line", (line) => {
    const { id, vars } = JSON.parse(line);
    console.log(JSON.stringify({ id, ...(${answer})(vars.input, ${isHead}) }));
  });`;
  const suites = { app: { command: "node app.cjs", dataset: "cases.json" } };
  const repo = new TestRepository({
    "prompt-evals.yml": { suites },
    "cases.json": cases,
    "app.cjs": app(false),
  });
  repo.commit({ "app.cjs": app(true) });
  return repo;
}

test("hostile text stays text, and fits a narrow screen", async () => {
  const cases = [
    { id: "<img src=x>", input: HOSTILE, expected: "ok", tags: ["<img src=x>"], notes: "x".repeat(500) },
    { id: "__proto__", input: "fine", expected: "ok" },
  ];
  const after = (input: string) => (input === "fine" ? "ok" : HOSTILE);
  const { repo } = await projectThatChanges(cases, { before: () => "ok", after });
  repo.commit({ "prompt.md": `Label the ticket.\nBe brief. ${HOSTILE}\n` });
  const page = await open(await repo.run());
  const answer = await page.locator(".side .answer").last().textContent();
  expect(answer).toBe(
    HOSTILE.replace("\u001b", "\\u001b").replace("\u0000", "\\u0000").replace("\u202e", "\\u202e"),
  );
  expect(await page.locator("img, a, [onerror]").count()).toBe(0);
  expect(await page.title()).toMatch(/^tickets: pass rate fell 50 points/);
  await page.setViewportSize({ width: 360, height: 700 });
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(360);
});

test("blame and the confusion matrix lead to their cases; keys and the theme work", async () => {
  const kindOf = (input: string) => (Number(input.slice(1)) % 2 === 0 ? "even" : "odd");
  const cases = labelledCases(20).map(({ id }) => ({
    id,
    input: id,
    expected_kind: kindOf(id),
    tags: [kindOf(id)],
  }));
  const { repo } = await projectThatChanges(cases, {
    before: (input) => JSON.stringify({ kind: kindOf(input) }),
    after: (input) => JSON.stringify({ kind: /^t[135]$/.test(input) ? "even" : kindOf(input) }),
  });
  const page = await open(await repo.run());
  expect(await page.locator("article td").allTextContents()).toEqual(["kind", '"odd"', '"even"']);
  expect(await page.locator("figure h4").allTextContents()).toEqual(["Change in score", "Latency", "Tokens"]);

  expect(await page.locator(".row.added:has(+ .blame)").textContent()).toBe("2+Be brief.");
  await page.getByRole("button", { name: "Show these cases" }).click();
  expect(await status(page)).toMatch(/^3 of 20 cases/);
  expect(await page.getByTitle("expected odd, answered even").textContent()).toBe("3 +3");
  await page.getByTitle("expected odd, answered odd").click();
  expect(await status(page)).toMatch(/^7 of 20 cases/);

  for (const key of ["Escape", "j", "ArrowDown", "k"]) await page.keyboard.press(key);
  expect(await chosenId(page)).toBe("t3");
  await page.getByLabel("Tag").selectOption("even");
  await page.keyboard.press("/");
  await page.keyboard.type("T1");
  expect(await status(page)).toBe("5 of 20 cases");

  const background = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
  const light = await background();
  await page.emulateMedia({ colorScheme: "dark" });
  expect(await background()).not.toBe(light);
  await page.getByRole("button", { name: "Light / dark" }).click();
  expect(await background()).toBe(light);
});

test("of 10,000 cases any can be found, and only a screenful is drawn", async () => {
  const repo = appProject(labelledCases(10_000), (input, isHead) => ({
    output: isHead && input.endsWith("77") ? `wrong ${input}` : "ok",
  }));
  const page = await open(await repo.run());
  const rows = page.getByRole("listbox").getByRole("option");
  expect(await status(page)).toBe("10,000 of 10,000 cases");
  expect(await rows.count()).toBeLessThan(100);
  await page.getByRole("button", { name: "broken 100" }).click();
  await rows.last().scrollIntoViewIfNeeded();
  await expect.poll(() => rows.count(), { timeout: 10_000 }).toBe(100);
  await page.getByLabel("Search").fill("wrong t9977");
  expect(await status(page)).toBe("1 of 10,000 cases");
  expect(await chosenId(page)).toBe("t9977");
});

test("the steps at which two trails differ are open", async () => {
  const repo = appProject(labelledCases(2), (_, isHead) => ({
    output: isHead ? "wrong" : "ok",
    funnel: { retrieved: isHead ? 2 : 40 },
    trail: { 1: { planner: { query: "rails" }, retriever: { found: isHead ? 2 : 40 } } },
  }));
  const page = await open(await repo.run());
  expect(await page.locator(".trail [open] summary").allTextContents()).toEqual(
    Array(2).fill("1 · retriever differs"),
  );
  expect(await page.locator(".verdict").textContent()).toContain("First stage to lose ground: retrieved");
});

test("a private report and a run that could not start are drawn too", async () => {
  const answers = { before: () => "ok", after: () => "wrong" };
  const { repo } = await projectThatChanges(labelledCases(3), answers, configWith({}, { private: true }));
  const hidden = await open(await repo.run());
  expect(await chosenId(hidden)).toBe("t0");
  expect(await hidden.locator(".answer, dd").count()).toBe(0);
  const failed = await open(await repo.run(["--no-cache"], { ACME_BASE_URL: undefined }));
  expect(await failed.locator("main").textContent()).toMatch(/Could not evaluate.*ACME_BASE_URL is not set/);
});
