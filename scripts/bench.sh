# shellcheck shell=bash disable=SC2154 # `dev` sets $root
# ./dev bench [NAME [ARGS]]: runs every benchmark in bench/, or one. Sourced by `dev`.
# A benchmark is bench/NAME_bench.cpp or bench/NAME_bench.py. Each finds the program in $GRANARY_PROGRAM.

export GRANARY_PROGRAM=$root/build/bin/granary

names=()
for file in "$root"/bench/*_bench.cpp "$root"/bench/*_bench.py; do
  file=${file##*/}
  [ ! -f "$root/bench/$file" ] || names+=("${file%_bench.*}")
done
if [ $# -gt 0 ]; then
  if [[ " ${names[*]} " != *" $1 "* ]]; then
    echo "There is no benchmark '$1'. Choose from: ${names[*]}" >&2
    exit 2
  fi
  names=("$1")
  shift
fi

# Everything is built first, so that no compiler runs beside a clock.
targets=()
for name in "${names[@]}"; do
  if [ -f "$root/bench/${name}_bench.cpp" ]; then targets+=("${name}_bench"); else targets+=(granary); fi
done
build "${targets[@]}"

status=0
for name in "${names[@]}"; do
  echo "== $name"
  if [ -f "$root/bench/${name}_bench.cpp" ]; then
    "$root/build/bench/${name}_bench" "$@" || status=1
  else
    python "$root/bench/${name}_bench.py" "$@" || status=1
  fi
done
exit $status
