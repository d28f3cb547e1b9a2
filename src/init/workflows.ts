import type { Keys } from "./model.ts";

export const ACTION = "org/prompt-evals@v1";

function steps({ secrets, variables }: Keys, inputs: string[] = []): string {
  const env = [
    ...secrets.map((name) => `${name}: \${{ secrets.${name} }}`),
    ...variables.map((name) => `${name}: \${{ vars.${name} }}`),
  ];
  const block = (key: string, lines: string[]) =>
    lines.length > 0 ? [`  ${key}:`, ...lines.map((line) => `    ${line}`)] : [];
  const lines = [
    "- uses: actions/checkout@v7",
    `- uses: ${ACTION}`,
    ...block("with", inputs),
    ...block("env", env),
  ];
  return lines.map((line) => `      ${line}\n`).join("");
}

export function pullRequestWorkflow(keys: Keys, defaultBranch: string): string {
  return `name: prompt-evals
on:
  pull_request:
  merge_group:
  push:
    branches: [${/^[a-z][\w/.-]*$/i.test(defaultBranch) ? defaultBranch : JSON.stringify(defaultBranch)}]
permissions:
  contents: read
  pull-requests: write
  statuses: write
concurrency:
  group: \${{ github.workflow }}-\${{ github.event.pull_request.number || github.sha }}
  cancel-in-progress: true
jobs:
  evals:
    runs-on: ubuntu-latest
    steps:
${steps(keys)}`;
}

export function nightlyWorkflow(keys: Keys): string {
  return `name: prompt-evals nightly
on:
  schedule:
    - cron: "17 3 * * *"
  workflow_dispatch:
permissions:
  contents: write # for the history branch
  statuses: write
jobs:
  nightly:
    runs-on: ubuntu-latest
    steps:
${steps({ ...keys, secrets: [...keys.secrets, "SLACK_WEBHOOK_URL"] }, ["history: prompt-evals-history"])}`;
}
