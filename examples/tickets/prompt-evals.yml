model: ollama:smollm2:1.7b
params: { temperature: 0, max_tokens: 40 }
suites:
  tickets:
    prompt: prompts/classify.md
    dataset: evals/tickets.yml
