#!/usr/bin/env bash
#SBATCH --job-name=queens
#SBATCH --requeue
#SBATCH --open-mode=append
#
# Counts N queens in K shards, one for each task of a Slurm job array:
#
#     sbatch --array=0-15 --cpus-per-task=32 --mem=32G --time=12:00:00 slurm-array.sh N K DIR [OPTION...]
#
# With the word `verify` in place of N, it runs `queens verify DIR --all` in the same way.
#
# DIR must be on a file system that all nodes share. The options go to the program. A task that
# runs out of time puts itself back in the queue, or fails if it has finished no unit in all that
# time. Slurm requeues one that is preempted.
#
# QUEENS         the program, if it is not on the PATH
# QUEENS_MARGIN  the seconds before the time limit at which a task stops; the default is 30
set -euo pipefail

if (($# < 3)) || [[ -z ${SLURM_ARRAY_TASK_ID-} ]]; then
    echo "usage: sbatch --array=0-(K-1) $0 N|verify K DIR [OPTION...]" >&2
    exit 2
fi
# K is an argument because an array that is submitted again in part does not know its first size.
n=$1 shards=$2 folder=$3
shift 3
task=${SLURM_ARRAY_JOB_ID}_$SLURM_ARRAY_TASK_ID
if [[ $n == verify ]]; then
    command=(verify "$folder" --all)
else
    command=(count "$n" --checkpoint "$folder")
fi
command+=(--shard "$SLURM_ARRAY_TASK_ID/$shards" --verbose "$@")
export RAYON_NUM_THREADS=${SLURM_CPUS_PER_TASK:-${SLURM_CPUS_ON_NODE-}}

# Prints nothing if there is no limit, or if Slurm does not answer.
seconds_left() {
    if ((${SLURM_JOB_END_TIME:-0} > $(date +%s))); then
        echo $((SLURM_JOB_END_TIME - $(date +%s)))
        return
    fi
    # These would filter the answer.
    unset "${!SQUEUE_@}"
    local left part
    for _ in 1 2 3; do
        if left=$(squeue --noheader --jobs "$task" --format %L); then break; fi
        sleep 2
    done
    # The time left reads [[DAYS-]HOURS:]MINUTES:SECONDS, or UNLIMITED.
    if [[ $left =~ ^((([0-9]+)-)?([0-9]+):)?([0-9]+):([0-9]+)$ ]]; then
        part=("${BASH_REMATCH[@]}")
        echo $((((10#${part[3]:-0} * 24 + 10#${part[4]:-0}) * 60 + 10#${part[5]}) * 60 + 10#${part[6]}))
    fi
}
seconds=$(seconds_left)
if [[ -n $seconds ]]; then
    seconds=$((seconds - ${QUEENS_MARGIN:-30}))
    command+=(--time-limit "$((seconds > 1 ? seconds : 1))s")
else
    echo "No time limit is known, so this task will not requeue itself." >&2
fi

# The program's messages are also kept, to tell why it stopped.
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
mkfifo "$work/pipe"
(trap '' TERM USR1 USR2 && exec tee "$work/messages" < "$work/pipe" >&2) &

# Slurm sends SIGTERM when it preempts or cancels a task. The program must get it too, and this
# script must live until the program has saved.
"${QUEENS:-queens}" "${command[@]}" 2> "$work/pipe" &
program=$!
trap 'kill -TERM $program 2> /dev/null; wait; exit 143' TERM
status=0
wait $program || status=$?
wait

# Exit code 3 without a stop means that `verify` lacks units, which another run would not change.
if ((status != 3)) || ! grep -q '^Stopped' "$work/messages"; then
    exit $status
elif grep -q '^warning: no unit was finished' "$work/messages"; then
    echo "This shard gained nothing, so it is not requeued. Give sbatch a longer --time." >&2
    exit 1
fi
scontrol requeue "$task"
