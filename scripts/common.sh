# What the scripts share: installing packages, and configuring and building with CMake.
# shellcheck shell=bash
set -euo pipefail

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
build_dir=$root/build
jobs=$(getconf _NPROCESSORS_ONLN)
jobs=$((jobs < 2 ? 2 : jobs))

say() { echo "$*" >&2; }

# packages_for build|test|lint...
packages_for() {
  awk -v uses=" $* " 'index(uses, " " $1 " ") { print $2 }' "$root/scripts/packages.txt"
}

on_debian_12() {
  grep -qsx 'ID=debian' /etc/os-release && grep -qsx 'VERSION_ID="12"' /etc/os-release
}

# Other systems name their packages differently, so there nothing is installed.
install_packages() {
  if ! on_debian_12; then
    # A build that lacks a package says so itself.
    [[ $* == build ]] || say "This needs these packages, as Debian 12 names them: $(packages_for "$@" | xargs)"
    return 0
  fi
  local package installed missing=() as_root=()
  installed=$(dpkg-query -W -f '${db:Status-Status} ${Package}\n')
  for package in $(packages_for "$@"); do
    grep -qxF "installed $package" <<<"$installed" || missing+=("$package")
  done
  ((${#missing[@]} > 0)) || return 0

  if ((EUID != 0)); then
    if ! command -v sudo >/dev/null; then
      say "Packages are missing. As root, run: apt-get install ${missing[*]}"
      exit 2
    fi
    as_root=(sudo)
  fi
  say "Installing the missing packages: ${missing[*]}"
  "${as_root[@]}" apt-get update -qq >&2 </dev/null
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -qq -y --no-install-recommends "${missing[@]}" >&2 </dev/null
}

# configure FOLDER [CMAKE_OPTION...]
configure() {
  local folder=$1
  shift
  # A folder that plain CMake made keeps its generator.
  [[ -f $folder/CMakeCache.txt ]] || set -- -G Ninja "$@"
  cmake -S "$root" -B "$folder" --log-level=WARNING "$@" >&2 </dev/null && return
  say "CMake could not set up the build. Tare needs these packages, as Debian 12 names them:"
  packages_for build | sed 's/^/  /' >&2
  exit 2
}

# prepare_build [CMAKE_OPTION...]
prepare_build() {
  install_packages build
  if (($# > 0)) || [[ ! -f $build_dir/build.ninja && ! -f $build_dir/Makefile ]]; then
    configure "$build_dir" "$@"
  fi
}

# build_targets TARGET... says nothing when they are up to date.
build_targets() {
  local chatter='Re-checking globbed directories|^ninja: no work to do|Built target'
  cmake --build "$build_dir" --parallel "$jobs" --target "$@" </dev/null 2>&1 |
    { grep --line-buffered -Ev "$chatter" || true; } >&2 || exit 2
}
