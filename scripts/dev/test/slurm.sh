#!/usr/bin/env bash
# Tries --shard auto and slurm-array.sh on a real one-node Slurm. Its daemons listen on every
# address, so they run in a network namespace that has only loopback. Needs root, and
# scripts/dev/install-tools.sh.
set -euo pipefail
cd "$(dirname "$0")/../../.."
# shellcheck source=scripts/dev/lib.sh
source scripts/dev/lib.sh

[[ ${1-} == --inside ]] || run_again_without_network scripts/dev/test/slurm.sh

work=$(mktemp -d)
daemons=()
clean_up() {
    local status=$?
    ((status == 0)) || tail -n 20 "$work"/*.log "$work"/slurm-*.out
    scancel --me || true
    kill "${daemons[@]}"
    wait
    rm -rf "$work"
}
trap clean_up EXIT
chmod 755 "$work"
cp target/release/queens scripts/slurm-array.sh "$work"
cd "$work"
export QUEENS=$work/queens SLURM_CONF=$work/slurm.conf

ip link set lo up
# Without a second address, getaddrinfo fails in both daemons.
ip addr add 127.0.0.2/8 dev lo
mkdir state spool
mungekey --create --keyfile="$work/munge.key"
# A requeued job waits until its credential has expired, which by default takes two minutes.
cat > slurm.conf << CONFIG
ClusterName=local
SlurmctldHost=localhost(127.0.0.1)
SlurmUser=root
AuthType=auth/munge
AuthInfo=socket=$work/munge.sock,cred_expire=5
StateSaveLocation=$work/state
SlurmdSpoolDir=$work/spool
SlurmctldPidFile=$work/slurmctld.pid
SlurmdPidFile=$work/slurmd.pid
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SchedulerParameters=sched_interval=1,batch_sched_delay=0
SlurmdParameters=config_overrides
NodeName=localhost NodeAddr=127.0.0.1 CPUs=2 RealMemory=2000
PartitionName=main Nodes=localhost Default=YES State=UP
CONFIG
munged --foreground --key-file="$work/munge.key" --socket="$work/munge.sock" \
    --pid-file="$work/munged.pid" --seed-file="$work/munged.seed" &> munged.log &
daemons+=($!)
wait_for '[[ -S munge.sock ]]'
slurmctld -D &> slurmctld.log &
daemons+=($!)
slurmd -D -N localhost &> slurmd.log &
daemons+=($!)
wait_for 'sinfo --noheader 2> /dev/null | grep -q idle'

echo "srun gives each task a shard"
srun --ntasks 2 ./queens count 17 --checkpoint by-srun --shard auto
./queens status by-srun | expect 95815104

echo "a bare batch script has none"
{ sbatch --quiet --wait --wrap './queens count 8 --checkpoint bare --shard auto' || echo "exit $?"; } |
    expect "exit 2"

echo "an array survives its time limit and preemption"
# With this margin the first run of a task lasts two or three seconds.
job=$(QUEENS_MARGIN=57 SQUEUE_STATES=pending sbatch --parsable --array=0-1 --time=1 slurm-array.sh 17 2 by-array \
    --method backtrack --simd scalar)
wait_for "grep -qs 'Stopped at the time limit' slurm-${job}_0.out"
wait_for "[[ \$(squeue --noheader --array --jobs $job --states pending | wc -l) == 2 ]]"
scontrol update "JobId=$job" TimeLimit=10
# Preemption with PreemptMode=REQUEUE does to a task what this command does.
wait_for "grep -qs Resuming slurm-${job}_1.out"
scontrol requeue "${job}_1"
wait_for "[[ -z \$(squeue --noheader) ]]"
grep Interrupted "slurm-${job}_1.out"
./queens status by-array --shards 2 | expect 95815104

echo "a notice to the batch shell is like the time limit"
job=$(sbatch --parsable --array=0 --time=10 slurm-array.sh 17 1 by-notice --method backtrack --simd scalar)
wait_for "grep -qs ' d ' by-notice/*"
scancel --batch --signal=USR1 "${job}_0"
wait_for "grep -qs Resuming slurm-${job}_0.out"
scancel "$job"
wait_for "[[ -z \$(squeue --noheader) ]]"
grep 'Stopped by SIGUSR1' "slurm-${job}_0.out"

echo "srun in an array is warned of"
sbatch --quiet --wait --array=0 --output=slurm-auto.out --wrap 'srun ./queens count 8 --print-records --shard auto'
expect "tasks of a job array" < slurm-auto.out

echo "a few tasks share a list of many shards"
sbatch --quiet --wait --array=0-2 --time=10 slurm-array.sh 16 5-900,1100-1999/2000 by-list --method backtrack
{ ./queens status by-list --shards 2000 || true; } | expect "unfinished shards  901-1099"
./queens count 16 --checkpoint by-list --shard 0-4,901-1099/2000
status_has by-list '.check == "matches"'

echo "tasks without shards share the whole count"
sbatch --quiet --wait --array=0-1 --time=10 slurm-array.sh 21 shared
status_has shared '.check == "matches" and .core_seconds_repeated < .core_seconds / 5'

echo "an array verifies"
sbatch --quiet --wait --array=0-1 --time=10 slurm-array.sh verify 2 by-srun -q
status_has by-srun '.units_verified == .units'

echo "a task keeps to the job's memory, unless it is told another"
{ sbatch --quiet --wait --array=0 --time=10 --mem=2M --output=slurm-small.out slurm-array.sh 18 1 small || echo "exit $?"; } |
    expect "exit 1"
expect "only 2 MB" < slurm-small.out
sbatch --quiet --wait --array=0 --time=10 --mem-per-cpu=2M slurm-array.sh 18 1 small --memory 1GB

echo "a task that gains nothing fails"
{ QUEENS_MARGIN=58 sbatch --quiet --wait --array=0 --time=1 --output=slurm-vain.out \
    slurm-array.sh 26 1 in-vain --method backtrack || echo "exit $?"; } | expect "exit 1"
expect "not requeued" < slurm-vain.out
