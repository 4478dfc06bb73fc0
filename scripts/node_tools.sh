#!/usr/bin/env bash
# Installs the npm packages that the tests and the linter use, once, and prints their node_modules folder.
# Run it inside the environments, which provide Node and set $GRANARY_HOME.
set -euo pipefail

packages=(eslint@10.17.0 @eslint/js@10.0.1 gltf-validator@2.0.0-dev.3.10 three@0.188.0)
folder=$GRANARY_HOME/node/$(echo "${packages[*]}" | cksum | cut -d' ' -f1)

if [ ! -d "$folder" ]; then
  mkdir -p "$GRANARY_HOME/node"
  scratch=$(mktemp -d "$folder.XXXXXX")
  trap 'rm -rf "$scratch"' EXIT
  npm install --prefix "$scratch" --no-package-lock --ignore-scripts --no-audit --no-fund --loglevel=error \
    "${packages[@]}" >&2
  # Suites run side by side. The rename fails if another has finished first, which is as good.
  node -e 'try { fs.renameSync(process.argv[1], process.argv[2]); } catch {}' "$scratch" "$folder"
fi
cd "$folder/node_modules"
pwd
