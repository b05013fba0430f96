#!/usr/bin/env bash
# Installs the build in $1 and packages it, and uses each copy from another place. A command in the other arguments
# runs in between.
set -euo pipefail
build=$1
shift
checkout=$(sed -n 's/^CMAKE_HOME_DIRECTORY:INTERNAL=//p' "$build/CMakeCache.txt")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

cat >profiled.patch <<'EOF'
--- a/drivers/perf/cxl_pmu.c
+++ b/drivers/perf/cxl_pmu.c
@@ -1,4 +1,4 @@
 u64 bit_of(struct perf_event *event)
 {
-	return 0;
+	return 1ULL << event->hw.idx;
 }
EOF

use() {
  "$1/bin/pmuproof" --version | grep -E 'Z3 [0-9.]+, LLVM [0-9.]+'
  grep -x '.SS check' "$1/share/man/man1/pmuproof.1"
  local status=0
  XDG_CACHE_HOME=$scratch/cache "$1/bin/pmuproof" check "$1"/share/doc/pmuproof/examples/*.patch profiled.patch >report ||
    status=$?
  ((status == 1))
  grep 'introduced *counter.read' report
  # Only the built-in profile keeps that shift in range.
  grep 'holds *defined.shift in bit_of' report
}

cmake --install "$build" --prefix "$scratch/first" >/dev/null
mv first moved
copies=(moved)

if command -v dpkg-shlibdeps >/dev/null; then
  cpack --config "$build/CPackConfig.cmake" >/dev/null
  # A Z3 from elsewhere belongs to no package.
  needs=clang-19
  if [[ $(ldd moved/bin/pmuproof | grep libz3) =~ \ /(usr/)?lib/ ]]; then needs+='.*libz3'; fi
  dpkg-deb --field pmuproof_*.deb Depends | grep "$needs"
  dpkg-deb --extract pmuproof_*.deb package
  # What does not know where the checkout is cannot need it. A sanitizer's messages name the sources.
  if ! grep -q -- -fsanitize= "$build/CMakeCache.txt" && grep -rlF --exclude='*.a' "$checkout" package; then exit 1; fi
  copies+=(package/usr)
fi

"$@"
for copy in "${copies[@]}"; do use "$copy"; done
