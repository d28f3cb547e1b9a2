import { type Call, type Reply, serveModel } from "./model-server.ts";
import { type FileSet, TestRepository } from "./repository.ts";

export const PROMPT = "Label the ticket.\n";

/** Cases t0, t1, … whose input is their id and whose right answer is "ok". */
export function labelledCases(count: number) {
  return Array.from({ length: count }, (_, index) => ({
    id: `t${index}`,
    input: `t${index}`,
    expected: "ok",
  }));
}

/** A prompt on which `labeller` gets the first `count` cases wrong. */
export function promptThatBreaks(count: number): string {
  return `${PROMPT}Break ${count}.\n`;
}

export function labeller({ system, user }: Call): string {
  const broken = Number(/Break (\d+)/.exec(system)?.[1] ?? 0);
  return Number(user.slice(1)) < broken ? "wrong" : "ok";
}

export function configWith(suite: object = {}, top: object = {}) {
  return {
    model: "acme:large",
    ...top,
    suites: { tickets: { prompt: "prompt.md", dataset: "cases.yml", ...suite } },
  };
}

/** One suite, `tickets`, of 20 cases, and a model that answers them. */
export async function labellingProject(
  files: FileSet = {},
  reply: (call: Call) => Reply | Promise<Reply> = labeller,
) {
  const model = await serveModel(reply);
  const defaults = { "prompt-evals.yml": configWith(), "prompt.md": PROMPT, "cases.yml": labelledCases(20) };
  return { model, repo: new TestRepository({ ...defaults, ...files }, model.env) };
}
