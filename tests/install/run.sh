#!/usr/bin/env bash
# Installs the build in $1, moves it, and uses the program from there.
set -euo pipefail
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cmake --install "$1" --prefix "$scratch/first" >/dev/null
cd "$scratch"
mv first moved

moved/bin/pmuproof --version | grep -E 'Z3 [0-9.]+, LLVM [0-9.]+'
grep -x '.SS check' moved/share/man/man1/pmuproof.1
status=0
XDG_CACHE_HOME=$scratch/cache moved/bin/pmuproof check moved/share/doc/pmuproof/examples/*.patch >report || status=$?
((status == 1))
grep 'introduced *counter.read' report
