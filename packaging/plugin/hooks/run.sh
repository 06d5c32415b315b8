#!/bin/sh
# Runs `session-insight hook AGENT`, or does nothing if the program is not installed.
program=$(command -v session-insight) || exit 0

# What npm puts on PATH starts Node, which is too slow to follow every command. The binary is in npm's folder.
for modules in "${program%/*}/../lib/node_modules" "${program%/*}/node_modules"; do
  for binary in "$modules"/session-insight/node_modules/session-insight-*/bin/session-insight* \
    "$modules"/session-insight-*/bin/session-insight*; do
    if [ -x "$binary" ]; then exec "$binary" hook "$1"; fi
  done
done
exec "$program" hook "$1"
