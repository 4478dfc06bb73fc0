#!/usr/bin/env bash
# Spreads one cook over a Slurm cluster: a job array cooks the shards into a cache, and one more job collects them.
#
#   slurm-cook.sh SHARDS ROOT OUT CACHE [flags for `granary cook`...]
#
# Every node must see ROOT, the program, and CACHE (a folder or a URL); only the collecting job writes to OUT.
# Prints the ids of the two jobs, and returns at once.
#
#   GRANARY   the program (default: granary, on PATH)
#   CPUS      cores for each job (default: 4)
#   SBATCH_*  sbatch's own variables, such as SBATCH_PARTITION and SBATCH_TIMELIMIT
set -euo pipefail

if [ $# -lt 4 ] || ! [[ $1 =~ ^[1-9][0-9]*$ ]]; then
  echo "usage: ${0##*/} SHARDS ROOT OUT CACHE [flags for granary cook...]" >&2
  exit 2
fi
shards=$1 cpus=${CPUS:-4}
cook=("${GRANARY:-granary}" cook "$2" -o "$3" --cache "$4" --jobs "$cpus" "${@:5}")

# The jobs get the command as arguments, so no name is ever read by a shell.
array=$(sbatch --parsable --job-name=granary-shard --cpus-per-task="$cpus" --array="0-$((shards - 1))" \
  --output=granary-%A-%a.log /dev/stdin "$shards" "${cook[@]}" <<'END'
#!/bin/sh
shards=$1
shift
exec "$@" --shard "$SLURM_ARRAY_TASK_ID/$shards"
END
)
array=${array%%;*}

# `afterany`, not `afterok`: the collecting job cooks whatever a lost shard left undone.
collect=$(sbatch --parsable --job-name=granary-collect --cpus-per-task="$cpus" --dependency="afterany:$array" \
  --output=granary-%j.log /dev/stdin "${cook[@]}" <<'END'
#!/bin/sh
exec "$@"
END
)
echo "$array ${collect%%;*}"
