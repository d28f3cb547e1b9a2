/** promptfoo's assertion types that we do not run, by what takes their place. */
const ALTERNATIVES: [help: string, types: string][] = [
  [
    'Move the code into a "command" check.',
    `javascript python ruby webhook classifier moderation guardrails perplexity perplexity-score pi
     is-sql contains-sql is-xml contains-xml is-html contains-html`,
  ],
  [
    'Use "llm-rubric", or a "judge" check.',
    `agent-rubric search-rubric answer-relevance context-faithfulness context-recall context-relevance
     conversation-relevance factuality model-graded-factuality model-graded-closedqa g-eval is-refusal
     select-best max-score`,
  ],
  [
    'Use "similar" or "levenshtein", or compute the metric in a "command" check.',
    "bleu gleu meteor rouge-l rouge-n rouge-s similar:dot similar:euclidean",
  ],
  [
    'Use a "schema" or "fields" check on the tool calls.',
    "is-valid-function-call is-valid-openai-function-call is-valid-openai-tools-call tool-call-f1",
  ],
  [
    'Use a "trail" check.',
    `skill-used trajectory:goal-success trajectory:tool-args-match trajectory:step-count
     trajectory:tool-sequence trajectory:tool-used trace-error-spans trace-span-count trace-span-duration`,
  ],
  ['Use the gate "max_cost_increase".', "cost"],
  ['Use the gate "max_p95_latency_ms".', "latency"],
  ['Use a "regex" check.', "word-count"],
  ["Remove it: an answer that is cut off or refused fails by itself.", "finish-reason"],
  ['Use "prompt-evals review".', "human"],
  ["List its assertions one by one.", "assert-set"],
];

export const ALTERNATIVE_TO = new Map(
  ALTERNATIVES.flatMap(([help, types]) => types.split(/\s+/).map((type) => [type, help] as const)),
);
