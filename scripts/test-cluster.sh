# shellcheck shell=bash disable=SC2154 # `dev` sets $root
# ./dev test-cluster: runs slurm-cook.sh under a private Slurm cluster. Sourced by `dev`.
# It needs Debian, and root or sudo. The cluster has a network and processes of its own, so nothing outside can reach
# it, and all of it ends with the test.

as_root=()
[ "$(id -u)" -eq 0 ] || as_root=(sudo)
packages=(slurmctld slurmd slurm-client munge iproute2)
if ! dpkg --status "${packages[@]}" >/dev/null 2>&1; then
  "${as_root[@]}" apt-get update -qq
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -qq --yes --no-install-recommends "${packages[@]}"
fi

build granary
exec "${as_root[@]}" unshare --net --uts --pid --fork --kill-child --mount-proc \
  "$root/tests/cluster/slurm_test.sh" "$root/build/bin/granary"
