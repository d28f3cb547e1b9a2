# Each case's expected_schema implies a schema check, and its reference_output a judge.
model: anthropic:claude-sonnet-5-5
judge: anthropic:claude-haiku-5-5
suites:
  replies:
    prompt: reply.txt
    syntax: python
    dataset: cases.jsonl
