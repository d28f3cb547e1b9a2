model: ollama:qwen3:0.6b # reaches the command as PROMPT_EVALS_MODEL
suites:
  language:
    command: python3 detect.py
    watch: [detect.py]
    dataset: messages.csv
