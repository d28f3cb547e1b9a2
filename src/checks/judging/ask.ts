import type { Answer } from "../../models/types.ts";
import { fault } from "../contract.ts";
import type { GradingContext } from "../types.ts";
import { quote } from "../values.ts";
import { fenced, instructions, type Material, type Rubric } from "./prompt.ts";
import { readVerdict, type Verdict } from "./verdict.ts";

const TRIES = [1, 2, 3];

/** With two models, the second gets only what the first found close or could not put into a verdict. */
export async function askJudge(
  models: string[],
  rubric: Rubric,
  material: Material,
  { caller, timeoutSeconds, draw }: GradingContext,
): Promise<Verdict> {
  const shown = fenced(material);
  // The instructions come first and are the same for every case, so that a provider can cache them.
  const messages = [
    { role: "system", content: instructions(rubric) },
    { role: "user", content: shown },
  ];
  const attempts = models.flatMap((model, index) => {
    const isFinal = index === models.length - 1;
    const request = { model, messages, params: {} };
    return (isFinal ? TRIES : TRIES.slice(0, 1)).map((tried) => ({
      request,
      sample: `${draw}#${tried}`,
      isFinal,
    }));
  });
  const read = (reply: Answer) => (reply.cut ? undefined : readVerdict(reply.text, rubric, shown));
  const isUsable = (reply: Answer) => read(reply) !== undefined;
  // An unreadable reply is not stored. Going back to it would pay again, and might overturn a stored verdict.
  const stored = attempts.findIndex(({ request, sample }) => caller.peek(request, sample));
  let last = "";
  for (const { request, sample, isFinal } of attempts.slice(Math.max(stored, 0))) {
    const reply = await caller.ask(request, { sample, timeoutSeconds, isUsable });
    const verdict = read(reply);
    if (verdict && (isFinal || !isClose(verdict, rubric))) return verdict;
    last = `${quote(reply.text, 200)}${reply.cut ? ` (${reply.cut})` : ""}`;
  }
  return fault(
    `The judge ${models.at(-1)} gave no readable verdict of its own in ${TRIES.length} tries.`,
    `It must give one JSON object with an integer from 0 to ${rubric.scale} for each criterion, but last ` +
      `replied ${last}. Use a more capable judge.`,
  );
}

/** A change of a tenth of the range, or of one point, would turn it. Full marks and none are never close. */
function isClose({ total }: Verdict, { pass, most }: Rubric): boolean {
  const margin = Math.max(1, Math.round(most / 10));
  return total > 0 && total < most && total >= pass - margin && total < pass + margin;
}
