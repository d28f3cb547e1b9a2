model: ollama:smollm2:1.7b # reaches the command as PROMPT_EVALS_MODEL
suites:
  matcher:
    command: ruby match.rb
    watch: [match.rb, profiles.json]
    dataset: roles.yml
    checks:
      - { type: precision, k: 3, min: 0.6 }
      - { type: trail, max_iterations: 3 }
