# shellcheck shell=bash disable=SC2154 # `dev` sets $root
# ./dev package: builds the program and the runtime, and archives them in build/package. Sourced by `dev`.

case $* in
  "" | "--target linux")
    build granary granary_runtime
    python "$root/scripts/package.py" "$root/build" "$root/build/package"
    ;;
  "--target windows")
    build_for_windows granary
    package_for_windows
    ;;
  *) die "usage: ./dev package [--target linux|windows]" ;;
esac
