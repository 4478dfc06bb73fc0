#!/usr/bin/env bash
# node_tools.sh [page]: installs npm packages, once, and prints their node_modules folder. With `page` they are those
# that the catalogue's page is built from; without, also those of the tests and the linters.
# Run it inside the environments, which provide Node and set $GRANARY_HOME.
set -euo pipefail

three=0.188.0
packages=("three@$three")
if [ "${1:-}" != page ]; then
  packages+=(gltf-validator@2.0.0-dev.3.10 playwright-core@1.66.1 prettier@3.10.3 eslint@10.17.0 @eslint/js@10.0.1
    typescript@6.0.3 typescript-eslint@8.77.0 "@types/three@$three" @types/node@22.20.8)
fi
folder=$GRANARY_HOME/node/$(echo "${packages[*]}" | cksum | cut -d' ' -f1)

if [ ! -d "$folder" ]; then
  mkdir -p "$GRANARY_HOME/node"
  scratch=$(mktemp -d "$folder.XXXXXX")
  trap 'rm -rf "$scratch"' EXIT
  if ! npm install --prefix "$scratch" --no-package-lock --ignore-scripts --no-audit --no-fund --loglevel=error \
    "${packages[@]}" >&2; then
    echo "dev: npm could not install ${packages[*]}; to use a mirror, set NPM_CONFIG_REGISTRY to its address" >&2
    exit 1
  fi
  # Suites run side by side. The rename fails if another has finished first, which is as good.
  node -e 'try { fs.renameSync(process.argv[1], process.argv[2]); } catch {}' "$scratch" "$folder"
fi
cd "$folder/node_modules"
pwd
