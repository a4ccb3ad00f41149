#!/usr/bin/env bash
# Run the demo on a private single-node Slurm on loopback, and compare it with a local run.
# Not part of scripts/test. Needs root, and Debian's slurm-wlm and munge.
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
dir=$(mktemp -d)
chmod 755 "$dir"
mkdir "$dir"/{bin,state,spool,cluster,local}
export SLURM_CONF=$dir/slurm.conf

# Snakemake's plugin clears SLURM_* variables, so each client is told of this cluster by a wrapper.
for client in sbatch srun squeue scancel sinfo scontrol sacct sacctmgr sshare; do
    printf '#!/bin/sh\nSLURM_CONF=%s exec %s "$@"\n' "$SLURM_CONF" "$(command -v $client)" >"$dir/bin/$client"
    chmod +x "$dir/bin/$client"
done
export PATH=$dir/bin:$PATH

stop() {
    status=$?
    jobs -p | xargs --no-run-if-empty kill
    wait
    if ((status)); then echo "The logs are in $dir" >&2; else rm -r "$dir"; fi
}
trap stop EXIT

cat >"$SLURM_CONF" <<CONF
ClusterName=itemfair
SlurmctldHost=$(hostname -s)(127.0.0.1)
SlurmctldPort=16817
SlurmdPort=16818
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
SlurmUser=root
AuthInfo=socket=$dir/munge.socket
StateSaveLocation=$dir/state
SlurmdSpoolDir=$dir/spool
SlurmctldPidFile=$dir/slurmctld.pid
SlurmdPidFile=$dir/slurmd.pid
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
SelectType=select/cons_tres
SelectTypeParameters=CR_Core_Memory
SlurmdParameters=config_overrides
SchedulerParameters=batch_sched_delay=0
JobAcctGatherType=jobacct_gather/linux
JobAcctGatherFrequency=1
JobAcctGatherParams=OverMemoryKill
MinJobAge=3600
NodeName=localhost NodeAddr=127.0.0.1 CPUs=4 RealMemory=8000
PartitionName=main Nodes=localhost Default=YES
CONF

mungekey --create --keyfile "$dir/munge.key"
munged --foreground --force --key-file "$dir/munge.key" --socket "$dir/munge.socket" \
    --pid-file "$dir/munged.pid" --seed-file "$dir/munge.seed" 2>"$dir/munged.log" &
sleep 1
slurmctld -D 2>"$dir/slurmctld.log" >&2 &
slurmd -D -N localhost 2>"$dir/slurmd.log" >&2 &
timeout 60 bash -c 'until sinfo --noheader --format %t 2>/dev/null | grep -qx idle; do sleep 1; done'

"$root/scripts/reproduce" --demo --directory "$dir/cluster" --workflow-profile slurm \
    --slurm-no-account --slurm-status-command squeue
submitted=$(squeue --noheader --states COMPLETED | wc -l)
((submitted > 0))
"$root/scripts/reproduce" --demo --directory "$dir/local" 2>"$dir/local.log"
diff --recursive "$dir"/{cluster,local}/results/demo/figures
echo "$submitted Slurm jobs gave the same tables and images as a local run."
