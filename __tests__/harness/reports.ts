import { configWith, labellingProject } from "./labelling.ts";

/** Text that a forge, a log, a browser or a spreadsheet would act on. */
export const HOSTILE = [
  "@team </details> ![x](https://example.invalid/x.png) [y](https://example.invalid) #12 =1+1",
  "````",
  "::error::stop",
  "so ##[error]stop \u001b[31mred\u0000 \u202eright",
  "</script><img src=x onerror=\"document.title='run'\"><!-- ]]> &amp; | *b*",
].join("\n");

/** A pull request whose prompt turns every answer of `before` into that of `after`. */
export async function projectThatChanges(
  cases: object[],
  answers: Record<"before" | "after", (input: string) => string>,
  config: object = configWith(),
) {
  const project = await labellingProject(
    { "cases.yml": cases, "prompt-evals.yml": config },
    ({ system, user }) => answers[system.includes("Be brief") ? "after" : "before"](user),
  );
  project.repo.commit({ "prompt.md": "Label the ticket.\nBe brief.\n" });
  return project;
}
