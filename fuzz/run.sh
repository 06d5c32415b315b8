#!/usr/bin/env bash
# Fuzzes each target, or the named ones, on one core. Needs `cargo install cargo-fuzz`; a stable toolchain will do.
# Usage: fuzz/run.sh [SECONDS [TARGET...]]
set -euo pipefail
cd "$(dirname "$0")"
seconds=${1:-45}
targets=("${@:2}")
if [[ ${#targets[@]} == 0 ]]; then
  targets=(seeds/*)
fi

for target in "${targets[@]#seeds/}"; do
  case $target in
    shell) sources=(../src/shell ../src/extract/diagnosis) ;;
    script) sources=(../providers/src/agents/codex/script.rs) ;;
    cues) sources=(../src/extract/cues) ;;
    redact) sources=(../src/redact) ;;
    hooks) sources=(../providers/src/kit/hooks.rs ../providers/src/agents/*/client.rs) ;;
    *) sources=("../providers/src/agents/$target") ;;
  esac
  mkdir -p "corpus/$target"
  # A parser's own string literals are the words that it reacts to.
  grep -rhoE '"[^"\\[:cntrl:]]{2,40}"' "${sources[@]}" | sort -u |
    perl -pe 's/[^\x00-\x7f]/sprintf "\\x%02x", ord $&/ge' >"corpus/$target.dict"
  # No sanitizer: our code has no `unsafe`, and overflow checks stay on.
  RAYON_NUM_THREADS=1 cargo fuzz run --sanitizer none --codegen-units 16 "$target" "corpus/$target" "seeds/$target" -- \
    -dict="corpus/$target.dict" -max_total_time="$seconds" -max_len=8192 -timeout=5 -print_final_stats=1
done
