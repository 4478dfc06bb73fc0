# shellcheck shell=bash disable=SC2154 # `dev` sets $root
# Builds the Windows program on Linux, packs it, and tests it under Wine. Sourced by `dev`.

windows_build=$root/build/windows

# build_for_windows TARGET...
build_for_windows() {
  [ "$(conda_platform)" = linux-64 ] || die "the Windows program is built on Linux x86-64 only"
  install_environment windows
  install_environment windows-libraries win-64
  GRANARY_MINGW=$(environment_path windows) GRANARY_WINDOWS_LIBRARIES=$(environment_path windows-libraries)
  export GRANARY_MINGW GRANARY_WINDOWS_LIBRARIES
  configure windows "$windows_build" "$GRANARY_MINGW $GRANARY_WINDOWS_LIBRARIES" "$(echo /usr/src/googletest*)"
  cmake --build "$windows_build" --target "$@" >&2
}

# Prints the path of the zip.
package_for_windows() {
  local wgpu=()
  if (try_environment windows-wgpu win-64 2>/dev/null); then
    wgpu=(--wgpu "$(environment_path windows-wgpu)")
  else
    echo "dev: conda-forge's wgpu-native for Windows could not be had; \`render\` will say where to get it" >&2
  fi
  python "$root/scripts/package_windows.py" "$windows_build" "$root/build/package" "${wgpu[@]}"
}

# Wine gets a prefix of this build's own, and no display.
start_wine() {
  export WINEPREFIX=$windows_build/wine WINEDEBUG=-all WINEDLLOVERRIDES="mscoree,mshtml,winemenubuilder.exe="
  export LC_ALL=C.UTF-8 # Wine reads the names of files by it.
  unset DISPLAY WAYLAND_DISPLAY
  mkdir -p "$WINEPREFIX"
  trap 'wineserver --kill || true' EXIT
  # Started here, Wine's services hold no pipe of a test open.
  {
    wineserver --persistent || true
    # Wine 8's default. When it claims a later Windows, curl cannot check a certificate against a file there.
    wine reg add 'HKCU\Software\Wine' /f /v Version /d win7
    wine reg add 'HKCU\Environment' /f /v TMP /d "Z:${TMPDIR:-/tmp}"
  } </dev/null >/dev/null 2>&1 || die "Wine does not start"
}

# test_windows [SUITE [ARGS] | package [ARGS]]
test_windows() {
  local zip
  if ! command -v wine >/dev/null || [ ! -d /usr/src/googletest ]; then
    die "this needs Debian's packages wine, wine64 and googletest"
  fi
  case ${1:-all} in
    all) build_for_windows granary tests ;;
    package) build_for_windows granary ;;
    *) build_for_windows "$1_test" ;;
  esac
  start_wine
  # The suites find their libraries in the environment. The unpacked zip must find its own.
  local libraries=WINEPATH=$GRANARY_WINDOWS_LIBRARIES/Library/bin
  case ${1:-all} in
    all) env "$libraries" ctest --test-dir "$windows_build" --output-on-failure --parallel "$(getconf _NPROCESSORS_ONLN)" ;;
    package) ;;
    *)
      env "$libraries" wine "$windows_build/tests/$1_test.exe" "${@:2}"
      return
      ;;
  esac
  build granary
  zip=$(package_for_windows)
  GRANARY_WINDOWS_ZIP=$zip python -B -m unittest discover --verbose --start-directory "$root/tests/windows" "${@:2}"
}
