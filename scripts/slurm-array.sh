#!/usr/bin/env bash
#SBATCH --job-name=queens
#SBATCH --requeue
#SBATCH --open-mode=append
#
# Counts N queens with a Slurm job array of any size, whose tasks share the work by themselves:
#
#     sbatch --array=0-99 --cpus-per-task=32 --mem=32G --time=12:00:00 slurm-array.sh N [SHARDS] DIR [OPTION...]
#
# With the word `verify` in place of N, it runs `queens verify DIR --all` in the same way.
#
# SHARDS such as 500-1999/2000 limit all tasks to those. A bare number K gives task i shard i of K.
#
# DIR must be on a file system that all nodes share. The options go to the program, which keeps to the
# job's memory unless they have --memory. A task that runs out of time puts itself back in the queue,
# or fails if it has finished no unit in all that time. Slurm requeues one that is preempted.
#
# QUEENS         the program, if it is not on the PATH
# QUEENS_MARGIN  the seconds before the time limit at which a task stops; the default is 30
set -euo pipefail

# A signal is passed on to the program, and this script must live until that has saved.
program='' caught=''
pass_on() {
    caught=$1
    [[ -z $program ]] || kill -s "$1" "$program" 2> /dev/null || true
}
for signal in TERM HUP INT USR1 USR2 XCPU; do
    # shellcheck disable=SC2064 # Each trap is to know its signal.
    trap "pass_on $signal" $signal
done

if [[ $# -lt 2 || $1 == -* || -z ${SLURM_ARRAY_TASK_ID-} ]]; then
    echo "usage: sbatch --array=0-99 $0 N|verify [K|LIST/K] DIR [OPTION...]" >&2
    exit 2
fi
n=$1 shards=()
if [[ $2 =~ ^([0-9][0-9,-]*/)?[0-9]+$ && ${3--} != -* ]]; then
    [[ $2 == */* ]] && shards=(--shard "$2") || shards=(--shard "$SLURM_ARRAY_TASK_ID/$2")
    shift
fi
folder=$2
shift 2
task=${SLURM_ARRAY_JOB_ID}_$SLURM_ARRAY_TASK_ID

if [[ $n == verify ]]; then
    command=(verify "$folder" --all)
else
    command=(count "$n" --checkpoint "$folder")
fi
command+=(${shards[@]+"${shards[@]}"} --verbose --require-progress "$@")
export RAYON_NUM_THREADS=${SLURM_CPUS_PER_TASK:-${SLURM_CPUS_ON_NODE-}}

# Where Slurm sets no control group, the program cannot see the job's share of the memory.
mebibytes=${SLURM_MEM_PER_NODE:-$((${SLURM_MEM_PER_CPU:-0} * ${RAYON_NUM_THREADS:-1}))}
is_audit=false
for option; do
    case $option in
        --memory | --memory=*) mebibytes=0 ;;
        --fresh) is_audit=true ;;
    esac
done
((mebibytes == 0)) || command+=(--memory "${mebibytes}MiB")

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

"${QUEENS:-queens}" "${command[@]}" &
program=$!
[[ -z $caught ]] || pass_on "$caught"
# A trap ends a wait early. The last one has the program's own status.
while kill -0 $program 2> /dev/null; do wait $program || true; done
status=0
wait $program || status=$?

# Slurm sends SIGTERM when it preempts or cancels a task, and then decides itself what follows.
if [[ $caught == TERM ]]; then
    exit 143
elif [[ $caught =~ USR|XCPU ]] && ((status == 128 + $(kill -l "$caught"))); then
    # The notice came before the program could even catch it.
    status=1
# An audit saves nothing, so another run would only start again.
elif ((status == 3)) && ! $is_audit; then
    exec scontrol requeue "$task"
fi
((status == 0)) || echo "This task is not requeued. If it ran out of time, give sbatch a longer --time." >&2
exit $status
