# shellcheck shell=bash disable=SC2154 # `dev` sets $root
# ./dev fuzz [ARGS]: see scripts/fuzz.py. Sourced by `dev`.

build granary
configure fuzz "$root/build/fuzz-sanitized"
exec python "$root/scripts/fuzz.py" "$@"
