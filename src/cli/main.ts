#!/usr/bin/env node
import { fileURLToPath } from "node:url";
import { Command, CommanderError, InvalidArgumentError, Option } from "commander";
import manifest from "../../package.json" with { type: "json" };
import { EXIT_CODES, findingsOfFailure } from "../report-of-run.ts";
import { sayProblems } from "./output.ts";
import { merge, run } from "./run.ts";

// Until a command says otherwise: a crash, or work that never settles, must not look like a pass or a failed gate.
process.exitCode = EXIT_CODES.error;
process.on("uncaughtException", (error) => {
  sayProblems(findingsOfFailure(error).problems ?? []);
  process.exit(EXIT_CODES.error);
});

const program = new Command("prompt-evals")
  .description(manifest.description)
  .version(manifest.version)
  .exitOverride();

const TIER = new Option("--tier <tier>", "which cases run").choices(["smoke", "full"]).default("full");

function command(usage: string, description: string): Command {
  return program
    .command(usage)
    .description(description)
    .option("--config <file>", "the config (default: the nearest prompt-evals.yml)");
}

function callingCommand(usage: string, description: string): Command {
  return command(usage, description)
    .option("--model <provider:model>", "use this model in every suite")
    .option("--judge <provider:model>", "use this judge in every suite")
    .option("--cache-dir <dir>", "where answers are kept (default: ~/.cache/prompt-evals)")
    .option("--no-cache", "neither read nor keep answers")
    .option("--offline", "answer from the cache alone; a miss is an error");
}

function comparingCommand(usage: string, description: string): Command {
  return callingCommand(usage, description)
    .option("--base <ref>", "compare with the merge base with this ref (default: the default branch)")
    .option("--all", "run unaffected suites too")
    .option("--suite <name>", "run only this suite; may be repeated", repeated)
    .addOption(TIER)
    .option("--staged", "evaluate what is staged, against HEAD")
    .option("--scheduled", "a nightly run: every suite, asked afresh, with no base")
    .option("--plumbing", "gate only errors, schemas and termination");
}

function positiveNumber(text: string): number {
  if (Number(text) > 0) return Number(text);
  throw new InvalidArgumentError("It must be a number above 0.");
}

function wholeNumber(text: string): number {
  return Math.ceil(positiveNumber(text));
}

function repeated(value: string, earlier: string[] = []): string[] {
  return [...earlier, value];
}

const others = () => import("./other-commands.ts");

function finish(exitCode: number): void {
  process.exitCode = exitCode;
}

const OUT = ["--out <dir>", "write report.json, comment.md, report.html and junit.xml here"] as const;

const HISTORY = new Option(
  "--history <branch>",
  "compare with the nights kept on this branch of origin, and add this one",
).implies({ scheduled: true });
const SUITE = ["--suite <name>", "the suite, where there are several"] as const;

comparingCommand("run", "evaluate the suites that the working tree's changes affect")
  .option(...OUT)
  .addOption(HISTORY)
  .option("--batch", "use the providers' batch APIs: half the price, up to a day's wait")
  .option("--shard <I/N>", "get only this share of the answers, for `merge`")
  .action(async (flags) => finish(await run(flags)));

comparingCommand("merge <paths...>", "give the verdict from the shards' files or folders")
  .option(...OUT)
  .addOption(HISTORY)
  .action(async (paths, flags) => finish(await merge(paths, flags)));

comparingCommand("plan", "show what `run` would do and spend, with no call and no key").action(
  async (flags) => finish(await (await others()).plan(flags)),
);

program
  .command("demo")
  .description("evaluate an example pull request, from recorded answers")
  .option("--model <provider:model>", "ask this model live")
  .option("--cache-dir <dir>", "with --model, where answers are kept")
  .option(...OUT)
  .action(async (flags) => {
    const example = fileURLToPath(new URL("../examples/tickets", import.meta.url));
    finish(await (await others()).demo(flags, example));
  });

command("review <report>", "grade a sample of a report's judged answers, to measure the judge")
  .option("--suite <name>", "only this suite")
  .option("--sample <percent>", "the share of answers to grade", positiveNumber, 10)
  .action(async (report, flags) => finish(await (await others()).review(report, flags)));

program
  .command("init")
  .description("find prompts and datasets, and write the config and the workflow")
  .option("--model <provider:model>", "the model that production uses")
  .option("--nightly", "also write a nightly workflow")
  .action(async (flags) => finish(await (await others()).init(flags)));

callingCommand("audit", "remove each instruction of a prompt in turn, and show which ones no case notices")
  .option(...SUITE)
  .addOption(TIER)
  .option("--yes", "do not ask before spending")
  .action(async (flags) => finish(await (await others()).audit(flags)));

command("promote <log>", "turn runs from a log (JSONL) or a report into cases")
  .option(...SUITE)
  .option("--to <file>", "the dataset to append to (default: the suite's first)")
  .option("--list", "only list the runs, the suspicious ones first")
  .option("--id <id>", "this run; may be repeated", repeated)
  .option("--expected <answer>", "the right answer")
  .addOption(new Option("--keep-output", "the run's own output was right").conflicts("expected"))
  .option("--relevant <ids>", "the relevant items, with commas")
  .addOption(
    new Option("--should-stop <verdict>", "whether it was right to stop when it did").choices(["yes", "no"]),
  )
  .action(async (log, flags) => finish(await (await others()).promote(log, flags)));

callingCommand("generate", "have --model (default: the judge) write variations of a suite's cases")
  .option(...SUITE)
  .option("--count <number>", "how many", wholeNumber, 20)
  .addOption(
    new Option("--kind <kinds...>", "only these").choices(["typos", "rewording", "edge", "injection"]),
  )
  .option("--out <file>", "where they go (default: .prompt-evals/generated/SUITE.yml)")
  .action(async (flags) => finish(await (await others()).generate(flags)));

callingCommand("drift <log>", "measure how much production traffic (JSONL) resembles no case")
  .option(...SUITE)
  .option("--embedding <provider:model>", "the embedding model (default: the suite's)")
  .option("--sample <number>", "how many inputs to look at", wholeNumber, 1000)
  .option("--threshold <similarity>", "the least similarity that resembles a case", positiveNumber)
  .option("--out <file>", "write the representatives here, for `promote`")
  .action(async (log, flags) => finish(await (await others()).drift(log, flags)));

await program.parseAsync().catch((error) => {
  if (error instanceof CommanderError) finish(error.exitCode === 0 ? 0 : EXIT_CODES.error);
  else sayProblems(findingsOfFailure(error).problems ?? []);
});
