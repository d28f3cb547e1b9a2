# Source this for Node 24, act, Gitea and actionlint from conda-forge. They land in $tools/bin.
tools="${PROMPT_EVALS_TOOLS:-${TMPDIR:-/tmp}/prompt-evals-tools}"
for program in node act gitea actionlint; do
  [ -x "$tools/bin/$program" ] || micromamba create -q -y -p "$tools" -c conda-forge 'nodejs=24' act gitea actionlint
done
