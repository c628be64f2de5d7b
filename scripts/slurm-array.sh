#!/usr/bin/env bash
#SBATCH --job-name=queens
#SBATCH --requeue
#SBATCH --open-mode=append
#
# Counts N queens in K shards, one for each task of a Slurm job array:
#
#     sbatch --array=0-15 --cpus-per-task=32 --time=12:00:00 slurm-array.sh N K DIR [OPTION...]
#
# DIR must be on a file system that all nodes share. The options go to `queens count`. A task that
# runs out of time puts itself back in the queue. Slurm does that for one that is preempted.
#
# QUEENS         the program, if it is not on the PATH
# QUEENS_MARGIN  the seconds before the time limit at which a task stops; the default is 30
set -euo pipefail

if (($# < 3)) || [[ -z ${SLURM_ARRAY_TASK_ID-} ]]; then
    echo "usage: sbatch --array=0-(K-1) $0 N K DIR [OPTION...]" >&2
    exit 2
fi
# K is an argument because an array that is submitted again in part does not know its first size.
n=$1 shards=$2 folder=$3
shift 3
task=${SLURM_ARRAY_JOB_ID}_$SLURM_ARRAY_TASK_ID
options=(--checkpoint "$folder" --shard "$SLURM_ARRAY_TASK_ID/$shards" --verbose "$@")
export RAYON_NUM_THREADS=${SLURM_CPUS_PER_TASK:-${SLURM_CPUS_ON_NODE-}}

# The time left reads [[DAYS-]HOURS:]MINUTES:SECONDS, or UNLIMITED.
left=$(squeue --noheader --jobs "$task" --format %L)
if [[ $left =~ ^((([0-9]+)-)?([0-9]+):)?([0-9]+):([0-9]+)$ ]]; then
    part=("${BASH_REMATCH[@]}")
    seconds=$((((10#${part[3]:-0} * 24 + 10#${part[4]:-0}) * 60 + 10#${part[5]}) * 60 + 10#${part[6]}))
    seconds=$((seconds - ${QUEENS_MARGIN:-30}))
    options+=(--time-limit "$((seconds > 1 ? seconds : 1))s")
fi

# Slurm sends SIGTERM when it preempts or cancels a task. The program must get it too, and this
# script must live until the program has saved.
"${QUEENS:-queens}" count "$n" "${options[@]}" &
program=$!
trap 'kill -TERM $program 2> /dev/null; wait $program; exit 143' TERM
status=0
wait $program || status=$?

if ((status == 3)); then
    scontrol requeue "$task"
    exit
fi
exit $status
