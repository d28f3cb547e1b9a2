#!/usr/bin/env bash
# Records the demo's answers again. Needed after a change to examples/tickets, or to what a run asks.
set -euo pipefail
cd "$(dirname "$0")/.."

recorded=examples/tickets/recorded
fresh="$(mktemp -d)"
scripts/local-model.sh node dist/cli.js demo --model ollama:smollm2:1.7b --cache-dir "$fresh"
mkdir -p "$recorded"
rm -f "$recorded"/*.jsonl
mv "$fresh"/*.jsonl "$recorded"
node dist/cli.js demo >/dev/null
