import type { Config, SuiteConfig } from "../config/types.ts";
import { openRepository, type Repository } from "../git/repository.ts";
import type { Revision } from "../git/revision.ts";
import { loadHeadConfig } from "../plan/select.ts";
import { EvaluationError, suggestName } from "../problem.ts";
import { locateConfig } from "./revisions.ts";

export interface Project {
  repository: Repository;
  head: Revision;
  config: Config;
}

/** The working tree and its config, for the commands that compare nothing. */
export async function openProject(configFlag: string | undefined): Promise<Project> {
  const repository = await openRepository(process.cwd());
  const head = await repository.workingTree({ untracked: true });
  return { repository, head, config: await loadHeadConfig(head, locateConfig(repository, configFlag)) };
}

/** The named suite, or the only one. */
export function chooseSuite({ suites, path }: Config, name: string | undefined): SuiteConfig {
  const chosen =
    name === undefined && suites.length === 1 ? suites[0] : suites.find((suite) => suite.name === name);
  if (chosen) return chosen;
  const names = suites.map((suite) => suite.name);
  throw new EvaluationError(
    name === undefined
      ? { message: "Say which suite with --suite.", help: `There are: ${names.join(", ")}.` }
      : { file: path, message: `There is no suite "${name}".`, help: suggestName(name, names) },
  );
}
