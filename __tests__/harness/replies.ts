import { configWith, labelledCases, labellingProject } from "./labelling.ts";
import type { Call, Reply } from "./model-server.ts";

/** OpenAI's reply, in full. */
export const completion = (message: object, finish_reason = "stop", usage?: object): Reply => ({
  status: 200,
  body: { choices: [{ message, finish_reason }], usage },
});

export const anthropicMessage = (content: object[], stop_reason = "end_turn", usage?: object): Reply => ({
  status: 200,
  body: { content, stop_reason, usage },
});

export function projectOf(
  model: string,
  cases: number,
  reply?: (call: Call) => Reply | Promise<Reply>,
  top = {},
) {
  const config = configWith({}, { model, ...top });
  return labellingProject({ "prompt-evals.yml": config, "cases.yml": labelledCases(cases) }, reply);
}
