# shellcheck shell=bash
# What the other scripts share: the packages, and how to build. Progress goes to standard error.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)

build_packages=(cmake ninja-build pkgconf git g++ clang-19 lld-19 llvm-19 llvm-19-dev libzstd-dev zlib1g-dev libz3-dev
  libboost-dev libcli11-dev libfmt-dev nlohmann-json3-dev libtomlplusplus-dev libtbb-dev doctest-dev libpfm4-dev)
# `check --tree` and `audit` prepare the kernel with these.
kernel_packages=(make bc flex bison libelf-dev libssl-dev)

is_debian_12() {
  grep -qsx 'ID=debian' /etc/os-release && grep -qsx 'VERSION_ID="12"' /etc/os-release
}

# Installs those of the named packages that are missing. On another system it only names them.
need_packages() {
  if ! is_debian_12; then
    echo "This is not Debian 12, so nothing is installed. You need the equivalents of: $*" >&2
    return
  fi
  local package missing=() as_root=()
  for package in "$@"; do
    [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed ]] || missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  if ((EUID != 0)); then
    if ! command -v sudo >/dev/null; then
      echo "There is no sudo. As root, run: apt-get install ${missing[*]}" >&2
      exit 2
    fi
    as_root=(sudo)
  fi
  echo "Installing ${missing[*]}" >&2
  "${as_root[@]}" apt-get update -qq >&2
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}" >&2
}

# build PRESET FOLDER TARGET..., after installing what that takes.
build() {
  local preset=$1 folder=$root/$2 options=()
  need_packages "${build_packages[@]}" "${kernel_packages[@]}"
  if [[ ! -f $folder/build.ninja ]]; then
    if command -v ccache >/dev/null; then options=(-DCMAKE_CXX_COMPILER_LAUNCHER=ccache); fi
    cmake -S "$root" --preset "$preset" --log-level=WARNING "${options[@]}" >&2
  fi
  cmake --build "$folder" --target "${@:3}" --parallel "${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}" >&2
}
