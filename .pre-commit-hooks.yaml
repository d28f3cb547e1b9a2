- id: prompt-evals
  name: prompt-evals (smoke tier)
  description: Evaluates the staged changes to prompts on the smoke tier.
  entry: dist/cli.js run --staged --tier smoke
  language: script
  pass_filenames: false
  always_run: true
  stages: [pre-commit]
