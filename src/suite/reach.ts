import { filesNamedBy } from "../checks/files.ts";
import type { SuiteConfig } from "../config/types.ts";
import type { Files } from "../git/revision.ts";
import { promptFiles, syntaxOf } from "../prompt/load.ts";

/** The paths and globs that a suite depends on, known without parsing its datasets. */
export interface Reach {
  /** The prompt, what it includes, and the files of its variables. */
  prompt: string[];
  /** Datasets, schemas and review labels. */
  yardstick: string[];
  watch: string[];
}

export async function reachOf(suite: SuiteConfig, files: Files): Promise<Reach> {
  const { prompt, syntax, varFiles, dataset, checks, folder, labels } = suite;
  const template = prompt ? await promptFiles(files, prompt, syntaxOf(prompt, syntax)) : [];
  return {
    prompt: [...template, ...Object.values(varFiles)],
    yardstick: [...dataset, ...filesNamedBy(checks, folder), labels],
    watch: watchesWholeTree(suite) ? ["."] : suite.watch,
  };
}

/** We cannot know which files a command reads. */
export function watchesWholeTree({ command, checks, watch }: SuiteConfig): boolean {
  return watch.length === 0 && (command !== undefined || checks.some(({ type }) => type === "command"));
}
