# Installs ESLint, TypeScript and esbuild, away from the sources. Needs common.sh.
# shellcheck shell=bash

node_tools=$root/build-lint/node-tools

install_node_tools() {
  if ! command -v npm >/dev/null; then
    say "This needs npm, with Node 20 or later."
    return 1
  fi
  mkdir -p "$node_tools"
  cmp -s "$root/scripts/node-tools/package-lock.json" "$node_tools/installed" ||
    { cp "$root"/scripts/node-tools/package*.json "$node_tools" &&
      npm ci --prefix "$node_tools" --prefer-offline --ignore-scripts --no-audit --no-fund \
        --loglevel=error >&2 </dev/null &&
      cp "$node_tools/package-lock.json" "$node_tools/installed"; }
}

# typescript FOLDER [OPTION...]
typescript() {
  install_node_tools &&
    "$node_tools/node_modules/.bin/tsc" --typeRoots "$node_tools/node_modules/@types" --project "$@"
}
