# Finds or makes the Python environment that the tests and the linters run in. Needs common.sh.
# shellcheck shell=bash

mapfile -t python_packages < <(grep -v '^#' "$root/scripts/python-packages.txt")

# lacking_in PYTHON prints the packages that it cannot import.
lacking_in() {
  "$1" -I -c 'import importlib.util, sys
print(*(name for name in sys.argv[1:] if not importlib.util.find_spec(name)))' \
    "${python_packages[@]}" 2>/dev/null || echo "${python_packages[*]}"
}

configured_python() { sed -n 's/^TARE_PYTHON:[A-Z]*=//p' "$build_dir/CMakeCache.txt" 2>/dev/null; }

# make_python_environment FOLDER
make_python_environment() {
  say "Installing in $1: ${python_packages[*]}"
  rm -rf "$1"
  if command -v micromamba >/dev/null; then
    micromamba create -q -y -p "$1" -c conda-forge python=3.12 "${python_packages[@]}"
  else
    python3 -m venv "$1" && "$1/bin/python" -m pip install -q "${python_packages[@]}"
  fi >&2 </dev/null
}

# Prints $TARE_PYTHON, or the one that the build already has, or one in the user's cache folder.
find_python() {
  local folder=${XDG_CACHE_HOME:-$HOME/.cache}/tare/python python=${TARE_PYTHON:-} lacking
  if [[ -z $python ]]; then
    for python in "$(configured_python)" "$folder/bin/python"; do
      [[ -n $(lacking_in "$python") ]] || { echo "$python" && return; }
    done
    make_python_environment "$folder" || true
  fi
  lacking=$(lacking_in "$python")
  if [[ -n $lacking ]]; then
    say "$python does not run, or lacks these packages: $lacking"
    say "Set TARE_PYTHON to a Python that has everything in scripts/python-packages.txt."
    return 2
  fi
  command -v "$python"
}
