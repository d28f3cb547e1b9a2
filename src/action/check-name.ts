import { posix } from "node:path";
import type { Trigger } from "../github/trigger.ts";
import type { Inputs } from "./inputs.ts";

/**
 * Names the commit status and the comment: `prompt-evals`, or `prompt-evals/services/api (smoke, push)`.
 * Only a full run on a pull request or merge group has nothing in brackets, so no other can stand in for it.
 */
export function checkNameOf(configPath: string, inputs: Inputs, trigger: Trigger | null): string {
  const { dir, base } = posix.parse(configPath);
  const name = posix.join("prompt-evals", base === "prompt-evals.yml" ? dir : configPath);
  const differences = [
    inputs.tier !== "full" && inputs.tier,
    inputs.plumbing && "plumbing",
    inputs.suites.length > 0 && `suite ${inputs.suites.join("+")}`,
    inputs.model && `model ${inputs.model}`,
    inputs.judge && `judge ${inputs.judge}`,
    inputs.base && `base ${inputs.base}`,
    trigger?.kind !== "pull_request" && trigger?.kind !== "merge_group" && trigger?.kind,
  ].filter(Boolean);
  return differences.length > 0 ? `${name} (${differences.join(", ")})` : name;
}
