import { copyFile, cp, mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { gitIn, withoutRepositoryVariables } from "../git/doorway.ts";
import { run } from "../run.ts";
import { optionsFrom, type RunFlags } from "./flags.ts";
import { say } from "./output.ts";
import { revisionsFrom } from "./revisions.ts";
import { publish } from "./run.ts";

/** Runs the real pipeline on a scratch copy of examples/tickets and its pull request. */
export async function demo(flags: RunFlags, example: string): Promise<number> {
  const scratch = await mkdtemp(join(tmpdir(), "prompt-evals-demo-"));
  try {
    await stagePullRequest(example, scratch);
    const recorded = { offline: true, cacheDir: join(example, "recorded") };
    const options = optionsFrom(flags.model ? flags : recorded);
    say("A pull request rewords three lines of a support-ticket classifier (examples/tickets).");
    say(
      flags.model
        ? `Asking ${flags.model}.\n`
        : "The answers were recorded from a real model, SmolLM2 1.7B; --model asks one live.\n",
    );

    const exitCode = await publish(
      await run(await revisionsFrom({ base: "HEAD" }, scratch), options),
      flags.out,
    );
    // Blocking this PR is what the demo is for.
    if (exitCode !== 1) return exitCode;
    say("\nIn CI this is exit code 1: the pull request is blocked.");
    return 0;
  } finally {
    await rm(scratch, { recursive: true, force: true });
  }
}

async function stagePullRequest(example: string, scratch: string): Promise<void> {
  for (const name of ["prompt-evals.yml", "prompts", "evals"]) {
    await cp(join(example, name), join(scratch, name), { recursive: true });
  }
  // Without the user's own git settings: their hooks, signing and ignore rules are not meant for this.
  const git = gitIn(scratch, { ...withoutRepositoryVariables(process.env), GIT_CONFIG_GLOBAL: "/dev/null" });
  await git.text(["init"]);
  await git.text(["add", "--verbose", "."]);
  await git.text([
    "-c",
    "user.name=demo",
    "-c",
    "user.email=demo@example.invalid",
    "commit",
    "-m",
    "Classify tickets",
  ]);
  await copyFile(join(example, "pull-request/classify.md"), join(scratch, "prompts/classify.md"));
}
