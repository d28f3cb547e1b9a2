import { simpleGit } from "simple-git";
import { EvaluationError } from "../problem.ts";
import type { Environment } from "../secrets.ts";

/** The one doorway to git. A non-zero exit is an EvaluationError. */
export interface Git {
  text(args: string[], input?: string): Promise<string>;
  blob(id: string): Promise<Buffer>;
  /** Git in another folder, without the variables by which a hook points it at this repository's index. */
  elsewhere(folder: string): Git;
}

export function withoutRepositoryVariables(env: Environment): Environment {
  const names = /^GIT_(DIR|WORK_TREE|INDEX_FILE|PREFIX|COMMON_DIR)$/;
  return Object.fromEntries(Object.entries(env).filter(([name]) => !names.test(name)));
}

/** Settings travel in the environment, so that a token in one shows in no process list or message. */
export function withGitConfig(env: Environment, settings: string[]): Environment {
  const inherited = Number(env.GIT_CONFIG_COUNT ?? 0);
  const added = settings.flatMap((setting, index) => [
    [`GIT_CONFIG_KEY_${inherited + index}`, setting.slice(0, setting.indexOf("="))],
    [`GIT_CONFIG_VALUE_${inherited + index}`, setting.slice(setting.indexOf("=") + 1)],
  ]);
  return { ...env, ...Object.fromEntries(added), GIT_CONFIG_COUNT: String(inherited + settings.length) };
}

export function gitIn(folder: string, inherited: Environment): Git {
  const env = { ...inherited, GIT_TERMINAL_PROMPT: "0", GIT_OPTIONAL_LOCKS: "0" };
  const git = (input?: string) =>
    simpleGit({
      baseDir: folder,
      input: () => input,
      // The environment is the user's own: git should behave as it does in their shell.
      allowEnvironment: Object.keys(env),
      unsafe: { allowUnsafeConfigEnvCount: true },
      // By default output is cut off 50 ms after git exits, and a silent failure counts as success.
      completion: { onClose: true, onExit: false },
      errors: (error, { exitCode }) =>
        error ?? (exitCode === 0 ? undefined : Buffer.from(`exit code ${exitCode}`)),
    }).env(env);

  const explained = (args: string[]) => (error: Error) => {
    const lines = error.message.trim().split("\n");
    const cause = lines.find((line) => /^(fatal|error):/.test(line)) ?? lines[0];
    throw new EvaluationError({
      message: `git ${args.find((arg) => /^[a-z-]+$/.test(arg) && arg !== "-c")} failed: ${cause}`,
    });
  };
  return {
    text: (args, input) => git(input).raw(args).catch(explained(args)),
    blob: (id) =>
      git()
        .binaryCatFile(["blob", id])
        .catch(explained(["cat-file"])),
    elsewhere: (other) => gitIn(other, withoutRepositoryVariables(inherited)),
  };
}
