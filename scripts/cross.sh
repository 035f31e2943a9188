# Builds for Windows or WebAssembly: the libraries once, from Debian's sources, and then Tare.
# shellcheck shell=bash

cache=${XDG_CACHE_HOME:-$HOME/.cache}/tare
emscripten=$cache/emscripten-4.0.9
# These are headers alone, so the installed ones serve.
header_packages=(tao-pegtl-dev libeigen3-dev libcli11-dev libfast-float-dev nlohmann-json3-dev
  libtomlplusplus-dev)

# prepare_toolchain windows|web sets `toolchain` and `libraries`.
prepare_toolchain() {
  install_packages build cross "$1"
  toolchain=$root/cmake/toolchains/$1.cmake
  # A change to how they are built gives them a new folder.
  libraries=$cache/$1-$(cat "$root/scripts/cross-libraries.sh" "$toolchain" | sha256sum | cut -c1-12)
  [[ $1 == web ]] || return 0
  if [[ ! -x $emscripten/bin/emcc ]]; then
    if ! command -v micromamba >/dev/null; then
      say "Emscripten is installed from conda-forge, which needs micromamba on the PATH."
      exit 2
    fi
    micromamba create -q -y -p "$emscripten" -c conda-forge emscripten=4.0.9 >&2 </dev/null
  fi
  # At the end, so that its own Clang and Node hide nobody's.
  export PATH=$PATH:$emscripten/bin
  EMSCRIPTEN_ROOT=$(dirname "$(realpath "$emscripten/bin/emcc")")
  export EMSCRIPTEN_ROOT
}

# cross_build windows|web TARGET [CMAKE_OPTION...] builds in build/windows or build/web.
cross_build() {
  prepare_toolchain "$1"
  if [[ ! -f $libraries/complete ]]; then
    say "Building the libraries for $1, once"
    (
      source "$root/scripts/cross-libraries.sh"
      build_libraries "$1"
    ) >/dev/null
  fi
  local build_dir=$build_dir/$1
  grep -qsF "$libraries" "$build_dir/CMakeCache.txt" || rm -rf "$build_dir"
  configure "$build_dir" --toolchain "$toolchain" -DCMAKE_PREFIX_PATH="$libraries" \
    -DTARE_{BUILD_TESTS,BUILD_BENCH,INSTALL}=OFF "${@:3}"
  build_targets "$2"
}

# copy_notices FOLDER [PACKAGE...] gathers the licences of the libraries, and of those packages.
copy_notices() {
  local package
  mkdir -p "$1"
  cp "$libraries"/notices/* "$1"
  for package in "${header_packages[@]}" libjs-chart.js libjs-codemirror "${@:2}"; do
    cp "/usr/share/doc/$package/copyright" "$1/$package"
  done
}
