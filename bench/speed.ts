// Prints the tables of docs/speed.md. scripts/bench.sh runs it.
import { action, cli, cliOnOwnNode, type Measured, measure, promptfoo, type Work } from "./measure.ts";

const PROMPTS = ["Label this ticket: {{ticket}}", "Label the ticket below.\n{{ticket}}"] as const;
const MODEL = "gpt-4o-mini";

const lines = (count: number, line: (ticket: string) => string) =>
  Array.from({ length: count }, (_, index) =>
    line(`Order ${index} arrived late and the box was damaged`),
  ).join("");

/** Both tools read the same test file, and ask two prompts of every case. */
function twoPrompts(cases: number, model: Work["model"] = {}): Work {
  const base = {
    "prompt-evals.yml": `model: openai:${MODEL}\nsuites:\n  tickets: { prompt: prompt.txt, dataset: tests.yaml }\n`,
    "promptfooconfig.yaml": `prompts: [file://base.txt, file://prompt.txt]\nproviders: [openai:chat:${MODEL}]\ntests: file://tests.yaml\n`,
    "tests.yaml": lines(
      cases,
      (ticket) => `- vars: { ticket: ${ticket} }\n  assert: [{ type: equals, value: ok }]\n`,
    ),
    "base.txt": PROMPTS[0],
    "prompt.txt": PROMPTS[0],
  };
  return { base, head: { "prompt.txt": PROMPTS[1] }, model, answers: 2 * cases };
}

function withDataset(cases: number, file: string, text: string, more = ""): Work {
  const work = twoPrompts(0);
  const config = `model: openai:${MODEL}\njudge: openai:${MODEL}\nsuites:\n  tickets: { prompt: prompt.txt, dataset: ${file}${more} }\n`;
  return { ...work, base: { ...work.base, "prompt-evals.yml": config, [file]: text }, answers: 2 * cases };
}

const csv = (cases: number) => `ticket,expected\n${lines(cases, (ticket) => `${ticket},ok\n`)}`;
const prose = (body: string) =>
  `${body.slice(-90)} ${"The parcel is on its way and will arrive soon. ".repeat(20)}`;

const PATHS: Record<string, (cases: number) => Work> = {
  YAML: (cases) => twoPrompts(cases),
  CSV: (cases) => withDataset(cases, "cases.csv", csv(cases)),
  "every answer judged": (cases) => ({
    ...withDataset(
      cases,
      "cases.csv",
      `ticket\n${lines(cases, (ticket) => `${ticket}\n`)}`,
      ", checks: [{ type: judge, criteria: { kind: It is kind. } }]",
    ),
    model: { reply: (body) => (body.includes("It is kind") ? '{"notes":"Kind.","kind":2}' : "ok") },
  }),
  "1,000-character answers, all changed, a tenth broken": (cases) => ({
    ...withDataset(cases, "cases.csv", csv(cases), ", checks: [{ type: contains }]"),
    model: { reply: (body) => prose(body) + (body.includes("below") && /0 arrived/.test(body) ? "" : "ok") },
    exitCode: 1,
  }),
};

const shown = ({ seconds, megabytes }: Measured) =>
  `${seconds.toFixed(seconds < 10 ? 2 : 1)} s, ${Math.round(megabytes)} MB`;
const withRefusals = ({ seconds, refusedShare }: Measured) =>
  `${seconds.toFixed(1)} s, ${(100 * refusedShare).toFixed(1)}% refused`;
const row = (...cells: (string | number)[]) =>
  console.log(`| ${cells.map((cell) => cell.toLocaleString("en")).join(" | ")} |`);
const header = (...cells: string[]) =>
  console.log(`\n| ${cells.join(" | ")} |\n${"|---".repeat(cells.length)}|`);

const PARTS: Record<string, () => Promise<void>> = {
  async throughput() {
    header("cases", "CLI", "Action", "promptfoo `-j 32`", "promptfoo ÷ CLI");
    for (const cases of [1, 1000, 10_000]) {
      const work = twoPrompts(cases);
      const [ours, inAction, theirs] = [
        await measure(cli, work),
        await measure(action, work),
        await measure(promptfoo("-j", "32"), work),
      ];
      const ratios = `${(theirs.seconds / ours.seconds).toFixed(1)}× the time, ${(theirs.megabytes / ours.megabytes).toFixed(1)}× the memory`;
      row(cases, shown(ours), shown(inAction), shown(theirs), ratios);
    }
  },
  async limits() {
    header("cases", "admitted at once", "the limit", "CLI", "CLI ÷ limit", "promptfoo, `-j` tuned");
    for (const [cases, admits] of [
      [50, 4],
      [200, 32],
      [2000, 100],
    ] as const) {
      const work = twoPrompts(cases, { answerMs: 500, admits });
      const [ours, theirs] = [await measure(cli, work), await measure(promptfoo("-j", String(admits)), work)];
      const limit = cases / admits;
      row(
        cases,
        admits,
        `${limit} s`,
        withRefusals(ours),
        (ours.seconds / limit).toFixed(2),
        withRefusals(theirs),
      );
    }
  },
  async idle() {
    const names = Array.from({ length: 200 }, (_, index) => `suite${index}`);
    const suites = names.map(
      (name) => `  ${name}: { prompt: prompts/${name}.txt, dataset: evals/${name}.csv }\n`,
    );
    const files = names.flatMap((name) => [
      [`prompts/${name}.txt`, PROMPTS[0]],
      [`evals/${name}.csv`, csv(100)],
    ]);
    const base = {
      "prompt-evals.yml": `model: openai:${MODEL}\nsuites:\n${suites.join("")}`,
      ...Object.fromEntries(files),
    };
    const work = { base, head: { "app.js": "// changed" }, answers: 0 };
    const theirs = await measure(promptfoo(), twoPrompts(1));
    header("200 suites, none affected", "time, memory", "share of promptfoo's time for one case");
    for (const [name, tool] of Object.entries({
      CLI: cli,
      "CLI, on the machine's own Node": cliOnOwnNode,
      Action: action,
    })) {
      const ours = await measure(tool, work);
      row(
        name,
        shown(ours),
        `${(ours.seconds / theirs.seconds).toFixed(2)} of ${theirs.seconds.toFixed(2)} s`,
      );
    }
  },
  async paths() {
    const sizes = [1000, 10_000, 100_000];
    header("path", ...sizes.map((cases) => `${cases.toLocaleString("en")} cases`));
    for (const [name, workOf] of Object.entries(PATHS)) {
      const cells: string[] = [];
      for (const cases of sizes) cells.push(shown(await measure(cli, workOf(cases))));
      row(name, ...cells);
    }
  },
};

const wanted = process.argv.slice(2);
for (const [name, part] of Object.entries(PARTS))
  if (wanted.length === 0 || wanted.includes(name)) await part();
