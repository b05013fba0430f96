#!/usr/bin/env bash
# Installs the build in $1 and packages it, and uses each copy from another place.
set -euo pipefail
checkout=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

use() {
  "$1/bin/pmuproof" --version | grep -E 'Z3 [0-9.]+, LLVM [0-9.]+'
  grep -x '.SS check' "$1/share/man/man1/pmuproof.1"
  local status=0
  XDG_CACHE_HOME=$scratch/cache "$1/bin/pmuproof" check "$1"/share/doc/pmuproof/examples/*.patch >report || status=$?
  ((status == 1))
  grep 'introduced *counter.read' report
}

cmake --install "$1" --prefix "$scratch/first" >/dev/null
mv first moved
use moved

if command -v dpkg-shlibdeps >/dev/null; then
  cpack --config "$1/CPackConfig.cmake" >/dev/null
  # A Z3 from elsewhere belongs to no package.
  needs=clang-19
  if [[ $(ldd moved/bin/pmuproof | grep libz3) =~ \ /(usr/)?lib/ ]]; then needs+='.*libz3'; fi
  dpkg-deb --field pmuproof_*.deb Depends | grep "$needs"
  dpkg-deb --extract pmuproof_*.deb package
  use package/usr
  # What does not know where the checkout is cannot need it.
  if grep -rlF "$checkout" package; then exit 1; fi
fi
