#!/usr/bin/env bash
# Run the demo and an audit on a private single-node Slurm on loopback; compare with local runs.
# Not part of scripts/test. Needs root, and Debian's slurm-wlm and munge.
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
dir=$(mktemp -d)
chmod 755 "$dir"
mkdir "$dir"/{bin,state,spool,site,cluster,local}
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

# This cluster keeps no accounts.
printf 'slurm-no-account: true\nslurm-status-command: squeue\n' >"$dir/site/config.yaml"
on_cluster() { SNAKEMAKE_PROFILE=$dir/site "$@" --workflow-profile slurm; }
completed() { squeue --noheader --states COMPLETED | wc -l; }

on_cluster "$root/scripts/reproduce" --demo --directory "$dir/cluster"
demo_jobs=$(completed)
((demo_jobs > 0))
"$root/scripts/reproduce" --demo --directory "$dir/local" 2>"$dir/local.log"
diff --recursive "$dir"/{cluster,local}/results/demo/figures

"$root/.venv/bin/python" -m zipfile -e "$dir/local/results/demo/synthetic/movielens_small.zip" "$dir"
audit=("$root/.venv/bin/itemfair" audit "$dir/ml-latest-small/ratings.csv")
on_cluster "${audit[@]}" --out "$dir/cluster/audit"
audit_jobs=$(($(completed) - demo_jobs))
((audit_jobs > 0))
"${audit[@]}" --out "$dir/local/audit"
diff --recursive --exclude work "$dir"/{cluster,local}/audit

echo "The demo ($demo_jobs Slurm jobs) and an audit ($audit_jobs) gave the same bytes as local runs."
