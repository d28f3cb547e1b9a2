import { runAction } from "./action.ts";
import { annotateProblem } from "./annotations.ts";

// Set first, so that no way of stopping early looks like a pass.
process.exitCode = 2;

try {
  process.exitCode = await runAction();
} catch (error) {
  annotateProblem("error", { message: `prompt-evals could not finish: ${error}` });
}

// A cache or artifact request that we gave up on would keep the job waiting.
process.stdout.write("", () => process.exit());
