# shellcheck shell=bash
# Installs and activates the pinned conda-forge environments of env/. Sourced by ./dev, which sets $root.
#
# Environments live outside the checkout, each named by a hash of its package list. Checkouts with the same pins
# share one, and with it their ccache hits; changing a pin makes a new one.

granary_home=${GRANARY_HOME:-${XDG_CACHE_HOME:-$HOME/.cache}/granary}
micromamba_version=2.9.0-0
micromamba_releases=${GRANARY_MICROMAMBA_RELEASES:-https://github.com/mamba-org/micromamba-releases/releases/download}

die() {
  echo "dev: $*" >&2
  exit 1
}

# Prints the SHA-256 of standard input.
sha256() {
  if command -v sha256sum >/dev/null; then sha256sum; else shasum -a 256; fi | cut -c1-64
}

# Prints this machine's name in conda's terms.
conda_platform() {
  case "$(uname -s) $(uname -m)" in
    "Linux aarch64") echo linux-aarch64 ;;
    Linux*) echo linux-64 ;;
    "Darwin arm64") echo osx-arm64 ;;
    Darwin*) echo osx-64 ;;
    *) die "Granary is built on Linux or macOS; docs/windows.md says how the Windows program is made" ;;
  esac
}

# fetch URL: prints what the address holds.
fetch() {
  if command -v curl >/dev/null; then
    curl --fail --silent --location --connect-timeout 20 --max-time 600 "$1"
  else
    wget --quiet --timeout=20 --tries=2 --output-document=- "$1"
  fi
}

# download_micromamba PATH: puts the pinned micromamba there, if it matches its published checksum.
download_micromamba() {
  local url partial=$1.$$ published problem=
  url=$micromamba_releases/$micromamba_version/micromamba-$(conda_platform)
  mkdir -p "$(dirname "$1")"
  if ! published=$(fetch "$url.sha256" 2>/dev/null) || ! fetch "$url" >"$partial" 2>/dev/null; then
    problem="could not download micromamba"
  elif [ "$(sha256 <"$partial")" != "${published:0:64}" ]; then
    problem="the downloaded micromamba does not match its published checksum"
  fi
  if [ -n "$problem" ]; then
    rm -f "$partial"
    die "$problem; install it with '\"\${SHELL}\" <(curl -L micro.mamba.pm/install.sh)' and run this again"
  fi
  chmod +x "$partial"
  mv "$partial" "$1"
}

# Prints the path of a program that can create conda environments.
package_manager() {
  local name own=$granary_home/bin/micromamba-$micromamba_version
  for name in micromamba mamba conda; do
    command -v "$name" && return
  done
  [ -x "$own" ] || download_micromamba "$own"
  echo "$own"
}

# environment_packages NAME: prints the pins of env/NAME.txt and of its additions for this system, one a line.
environment_packages() {
  local platform list
  # The Windows package may do without wgpu, which therefore has an environment of its own there.
  if [ "$1" = windows-wgpu ]; then
    environment_packages build | grep '^wgpu-native='
    return
  fi
  platform=$(conda_platform)
  for list in "${root:?}/env/$1.txt" "$root/env/$1-${platform%%-*}.txt"; do
    [ ! -f "$list" ] || tr -d '\r' <"$list" | sed -e 's/ *#.*//' -e '/^$/d'
  done
}

# environment_path NAME: prints where that environment is, or will be.
environment_path() {
  echo "$granary_home/envs/$1-$(environment_packages "$1" | sha256 | cut -c1-10)"
}

# lock FILE: waits until no other living process holds it. It is released when this one exits or removes it.
lock() {
  local holder
  mkdir -p "$(dirname "$1")"
  until (set -o noclobber && echo $$ >"$1") 2>/dev/null; do
    [ -e "$1" ] || [ -w "$(dirname "$1")" ] || die "cannot write to $(dirname "$1"); set GRANARY_HOME to another folder"
    sleep 1
    holder=$(cat "$1" 2>/dev/null) || continue
    kill -0 "$holder" 2>/dev/null || rm -f "$1"
  done
}

# try_environment NAME [PLATFORM]: creates it unless it is there, whole. Fails if its packages cannot be had.
try_environment() {
  local prefix manager package packages=() platform status=0
  prefix=$(environment_path "$1")
  [ ! -f "$prefix/.complete" ] || return 0
  manager=$(package_manager) || exit
  platform=${2:-$(conda_platform)}
  for package in $(environment_packages "$1"); do packages+=("$package"); done
  lock "$prefix.lock"
  if [ ! -f "$prefix/.complete" ]; then
    echo "dev: installing the $1 environment into $prefix (once)" >&2
    rm -rf "$prefix"
    CONDA_SUBDIR=$platform "$manager" create --yes --prefix "$prefix" --override-channels --channel conda-forge \
      "${packages[@]}" >&2 && touch "$prefix/.complete" || status=1
  fi
  rm -f "$prefix.lock"
  return "$status"
}

install_environment() {
  try_environment "$@" || die "could not install env/$1.txt; the reason is above"
}

# Puts the build environment first on PATH, then the tools if they are installed, then the page's. The packages' own
# activation scripts are left out, since they put compiler flags into every build.
activate_environments() {
  local tools
  PATH=$(environment_path web)/bin:$PATH
  tools=$(environment_path tools)
  if [ -f "$tools/.complete" ]; then
    export GRANARY_TOOLS=$tools PATH=$tools/bin:$PATH
  else
    unset GRANARY_TOOLS
  fi
  CONDA_PREFIX=$(environment_path build)
  export CONDA_PREFIX PATH=$CONDA_PREFIX/bin:$PATH
  case $(conda_platform) in
    linux-*) export CC=$CONDA_PREFIX/bin/gcc CXX=$CONDA_PREFIX/bin/g++ ;;
    osx-*) export CC=$CONDA_PREFIX/bin/clang CXX=$CONDA_PREFIX/bin/clang++ ;;
  esac
  export CCACHE_DIR=${CCACHE_DIR:-$granary_home/ccache} CCACHE_BASEDIR=$root CCACHE_NOHASHDIR=1 CCACHE_DEPEND=1
  export CCACHE_SLOPPINESS=pch_defines,time_macros
  export GRANARY_HOME=$granary_home GRANARY_SHARED=${GRANARY_SHARED:-$root/../shared}
}
