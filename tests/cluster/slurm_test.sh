#!/usr/bin/env bash
# Cooks copies of the sample on two Slurm nodes, kills one shard midway, and compares the result with a single cook.
# `./dev test-cluster` starts it as root, in namespaces of its own.
set -euo pipefail
[ $$ -eq 1 ] || { echo "Run this through ./dev test-cluster." >&2; exit 2; }
export GRANARY=$1 CPUS=1 PATH=$PATH:/usr/sbin
script=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)/scripts/slurm-cook.sh
work=$(mktemp -d)
trap '[ $? -eq 0 ] || tail -n 20 "$work"/*.log; rm -rf "$work"' EXIT
cd "$work"

fail() {
  echo "FAILED: $*" >&2
  exit 1
}

# wait_until COMMAND...
wait_until() {
  local deadline=$((SECONDS + 600))
  until "$@"; do
    [ $SECONDS -lt $deadline ] || fail "waited in vain for: $*"
    sleep 0.05
  done
}

start_cluster() {
  ip link set lo up
  ip address add 127.0.0.2/8 dev lo # Slurm resolves no address on a machine that has only 127.0.0.1.
  hostname localhost
  chmod 755 .
  mungekey --create --keyfile=munge.key
  munged --foreground --force --key-file=munge.key --socket="$work/munge.socket" --pid-file="$work/munge.pid" \
    --seed-file="$work/munge.seed" >munge.log 2>&1 &
  wait_until test -S munge.socket

  export SLURM_CONF=$work/slurm.conf
  cat >"$SLURM_CONF" <<END
ClusterName=granary
SlurmctldHost=localhost(127.0.0.1)
SlurmUser=root
AuthInfo=socket=$work/munge.socket
StateSaveLocation=$work/state
SlurmdSpoolDir=$work/spool-%n
SlurmctldPidFile=$work/slurmctld.pid
SlurmdPidFile=$work/%n.pid
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MailProg=/bin/true
SchedulerParameters=batch_sched_delay=0,sched_interval=1
NodeName=one NodeHostname=localhost NodeAddr=127.0.0.1 Port=17001 CPUs=1
NodeName=two NodeHostname=localhost NodeAddr=127.0.0.1 Port=17002 CPUs=1
PartitionName=all Nodes=one,two Default=YES State=UP
END
  slurmctld -D >slurmctld.log 2>&1 &
  for node in one two; do slurmd -D -N $node >$node.log 2>&1 & done
  wait_until nodes_are_idle
}

nodes_are_idle() { [ "$(sinfo --noheader --states=idle --format=%D 2>/dev/null)" = 2 ]; }
queue_is_empty() { [ -z "$(squeue --noheader)" ]; }
job_field() { scontrol --oneliner show job "$1" | grep -o " $2=[^ ]*" | cut -d= -f2 | sort -u | xargs; }

# Shard 0 is midway once it has written a few results.
victim_is_midway() {
  victim=$(pgrep --full -- '--shard 0/4$') || return 1
  [ "$(awk '/^syscw/ { print $2 }' "/proc/$victim/io")" -ge 6 ]
}

"$GRANARY" sample "the client" >/dev/null
for copy in 1 2 3 4 5 6 7; do "$GRANARY" sample "the client/copies/$copy" >/dev/null; done
echo "== A single cook"
"$GRANARY" cook "the client" -o single --platform mobile 2>single.log

echo "== Four shards on two nodes"
start_cluster
jobs=$("$script" 4 "the client" spread cache --platform mobile)
array=${jobs% *} collect=${jobs#* }
wait_until victim_is_midway
kill -KILL "$victim"
wait_until queue_is_empty

for shard in 0 1 2 3; do
  job=${array}_$shard
  echo "shard $shard on node $(job_field "$job" NodeList): $(job_field "$job" JobState) ($(job_field "$job" ExitCode))"
done
summary=$(grep ' from cache,' "granary-$collect.log") || fail "the collecting job took nothing from the cache"
echo "$summary"
[ "$(job_field "$array" NodeList)" = "one two" ] || fail "the shards did not use both nodes"
[ "$(job_field "${array}_0" ExitCode)" = 0:9 ] || fail "shard 0 was not killed"
[ "$(job_field "$collect" JobState)" = COMPLETED ] || fail "the collecting job failed"
[[ $summary != *" 0 cooked"* ]] || fail "the killed shard left nothing undone"
diff --recursive --brief single/mobile spread/mobile || fail "the outputs differ"
echo "The cluster gave the bytes of a single cook."
