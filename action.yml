name: prompt-evals
description: Run the datasets of the prompts that a pull request changes, show how the answers changed, and set a check.
branding:
  icon: check-circle
  color: purple

inputs:
  config:
    description: Path of the config, relative to the workspace.
    default: prompt-evals.yml
  base:
    description: Compare with the merge base of this branch, tag or commit instead of the event's own base.
  all:
    description: Also run the suites that are not affected.
    default: "false"
  suite:
    description: Run only these suites, separated by commas or line breaks.
  tier:
    description: "`full`, or `smoke` for the critical and smoke cases and a small sample."
    default: full
  model:
    description: Answer with this `provider:model` instead of the suites' own.
  judge:
    description: Judge with this `provider:model` instead of the suites' own.
  plumbing:
    description: Check that everything runs, without gating on the quality of the answers.
    default: "false"
  offline:
    description: Answer from the cache alone. A missing answer is an error.
    default: "false"
  batch:
    description: Use the providers' batch APIs, at half price and with a wait of up to 24 hours.
    default: "false"
  shard:
    description: "`I/N`: answer one part of the cases for a later `merge` job, and publish nothing."
  merge:
    description: The number of shards to fetch and give one verdict on, or a glob of shard files on disk.
  history:
    description: A branch on which scheduled runs keep their nights, to compare each night with the earlier ones.
  out:
    description: Folder for report.json, comment.md, report.html and junit.xml. A temporary one by default.
  cache-dir:
    description: Keep answers in this folder instead of the Actions cache.
  no-cache:
    description: Neither read nor keep answers.
    default: "false"
  upload:
    description: Upload report.html as an artifact and link it from the comment.
    default: "true"
  github-token:
    description: Fetches the base commit, and writes the comment and the commit status.
    default: ${{ github.token }}
  anthropic-api-key:
    description: Takes the place of ANTHROPIC_API_KEY.
  openai-api-key:
    description: Takes the place of OPENAI_API_KEY.

outputs:
  verdict:
    description: "`pass`, `fail` or `error`."
  pass-rate:
    description: Head's pass rate over all suites that ran, from 0 to 1. Empty when none did.
  pass-rate-change:
    description: Head's pass rate less base's, from -1 to 1. Empty without a base.
  spend-usd:
    description: What this run paid, in USD. Empty when a price is unknown.
  report-path:
    description: Path of report.json. The other report files lie beside it.

runs:
  using: node24
  main: dist/index.js
