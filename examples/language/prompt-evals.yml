model: ollama:smollm2:1.7b # reaches the command as PROMPT_EVALS_MODEL
suites:
  language:
    command: python3 detect.py
    watch: [detect.py]
    dataset: messages.csv
