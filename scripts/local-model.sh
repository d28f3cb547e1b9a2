#!/usr/bin/env bash
# Runs a command against small local models on the CPU, with no API key:
#   scripts/local-model.sh COMMAND...
# Serves smollm2:1.7b (chat) and all-minilm (embeddings) with Ollama at OLLAMA_HOST. A server that
# already answers there is reused and left running. The first run needs micromamba and curl, and
# downloads 3.5 GB.
set -euo pipefail

[ $# -gt 0 ] || { echo "usage: $0 COMMAND..." >&2; exit 2; }

work="${PROMPT_EVALS_TOOLS:-${TMPDIR:-/tmp}/prompt-evals-tools}-llm"
mkdir -p "$work"
work="$(cd "$work" && pwd)"
ollama="$work/env/bin/ollama"
export OLLAMA_HOST="${OLLAMA_HOST:-127.0.0.1:11434}"

ready() { "$ollama" list >/dev/null 2>&1; }
installed() { "$ollama" show "$1" >/dev/null 2>&1; }

download() { # REPOSITORY FILE...
  local repository=$1 file target
  shift
  for file; do
    target="$work/$repository/$file"
    [ ! -f "$target" ] || continue
    echo "Downloading $repository/$file" >&2
    curl -fsSL --retry 3 --create-dirs -o "$target.part" "https://huggingface.co/$repository/resolve/main/$file"
    mv "$target.part" "$target"
  done
}

create() { # NAME [FLAG...], with the Modelfile on stdin
  cat >"$work/Modelfile"
  "$ollama" create "$@" -f "$work/Modelfile" >"$work/create.log" 2>&1 || { tail -n 5 "$work/create.log" >&2; exit 2; }
}

[ -x "$ollama" ] || micromamba create -q -y -p "$work/env" -c conda-forge 'ollama=*=cpu*' >&2

if ! ready; then
  OLLAMA_MODELS="$work/models" "$ollama" serve >"$work/server.log" 2>&1 &
  server=$!
  trap 'kill "$server" 2>/dev/null && wait "$server" || true' EXIT
  for _ in $(seq 150); do
    if ready || ! kill -0 "$server" 2>/dev/null; then break; fi
    sleep 0.2
  done
  ready || { echo "Ollama did not start at $OLLAMA_HOST:" >&2; tail -n 5 "$work/server.log" >&2; exit 2; }
fi

weights=(config.json model.safetensors tokenizer.json tokenizer_config.json special_tokens_map.json)

if ! installed smollm2:1.7b; then
  download HuggingFaceTB/SmolLM2-1.7B-Instruct "${weights[@]}"
  create smollm2:1.7b --quantize q8_0 <<MODELFILE
FROM $work/HuggingFaceTB/SmolLM2-1.7B-Instruct
TEMPLATE """{{ range .Messages }}<|im_start|>{{ .Role }}
{{ .Content }}<|im_end|>
{{ end }}<|im_start|>assistant
"""
PARAMETER stop <|im_end|>
PARAMETER stop <|im_start|>
MODELFILE
fi

if ! installed all-minilm; then
  minilm=sentence-transformers/all-MiniLM-L6-v2
  download $minilm "${weights[@]}" modules.json
  # Ollama's importer skips subfolders, so the setting in 1_Pooling/config.json moves to the top level.
  sed -i.bak 's/"1_Pooling"/"."/' "$work/$minilm/modules.json"
  sed -i.bak '1s/^{$/{ "pooling_mode_mean_tokens": true,/' "$work/$minilm/config.json"
  create all-minilm <<<"FROM $work/$minilm"
fi

"$@"
