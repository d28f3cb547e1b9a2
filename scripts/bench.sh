#!/usr/bin/env bash
# Times prompt-evals and promptfoo on the same work. Needs Linux, micromamba, GNU time and iproute2.
#   scripts/bench.sh [PART...]   of: throughput, limits, idle, paths
set -euo pipefail
cd "$(dirname "$0")/.."
# shellcheck source=scripts/tools.sh
source scripts/tools.sh
OWN_NODE="$(command -v node)"
export OWN_NODE PATH="$tools/bin:$PATH" PROMPTFOO="$tools-promptfoo/node_modules/.bin/promptfoo"

[ -x "$PROMPTFOO" ] || npm install --silent --prefix "$tools-promptfoo" promptfoo@0.126.0
npx esbuild bench/speed.ts --bundle --platform=node --format=esm --log-level=warning --outfile="$tools-bench/speed.mjs"
# With loopback only, neither tool can reach anything but the stand-in model.
exec unshare --map-root-user --net sh -c 'ip link set lo up && exec node "$@"' sh "$tools-bench/speed.mjs" "$@"
