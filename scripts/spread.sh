#!/usr/bin/env bash
# Counts N queens in K shards, on machines that share no disk, with GNU parallel over ssh:
#
#     spread.sh N K DIR HOSTS [OPTION...]
#
# HOSTS is parallel's login file, with a machine on each line. It may be edited while this runs. A
# machine needs sshd, perl and rsync, and is sent the program. It takes one shard at a time, and each
# finished shard is added to DIR. Run again, this does only what DIR lacks.
#
# With the word `verify` in place of N, every unit is computed by the flipped route. With a list such
# as 0-499/2000 in place of K, only those shards are. The options go to `queens count`.
#
# QUEENS        the program, if it is not on the PATH. It must run on every machine.
# PARALLEL_SSH  the ssh command, with any options
set -euo pipefail

fail() {
    echo "error: $1" >&2
    exit 2
}

(($# >= 4)) || fail "usage: $0 N|verify K DIR HOSTS [OPTION...]"
n=$1 wanted=$2 folder=$3 hosts=$4
shift 4
[[ $wanted =~ ^([0-9][0-9,-]*/)?[1-9][0-9]*$ ]] || fail "K must be a number of shards, or a list such as 0-5,9/16"
[[ $wanted == */* ]] || wanted=0-$((wanted - 1))/$wanted
shards=${wanted#*/}
[[ $folder != -* ]] || folder=./$folder
[[ -f $hosts && -r $hosts ]] || fail "cannot read the login file $hosts"
grep -q '^[[:space:]]*[^#[:space:]]' "$hosts" || fail "$hosts names no machine"
[[ $hosts == /* ]] || hosts=$PWD/$hosts
queens=$(command -v "${QUEENS:-queens}") || fail "cannot find queens: put it on the PATH, or set QUEENS"
[[ $(parallel --version 2> /dev/null) == "GNU parallel"* ]] || fail "this needs GNU parallel"

work=$(mktemp -d)
engine=
trap '[[ -z $engine ]] || kill "$engine" 2> /dev/null; rm -rf "$work"' EXIT
mkdir "$work/kit"

# Reads the JSON of `queens status` for some paths. That of an incomplete count will do.
read_status() {
    local code=0
    status=$("$queens" status "$@" --shards "$shards" --format json 2> "$work/messages") || code=$?
    [[ -n $status ]] || return $code
}

# Prints a value from that JSON, or nothing.
field() {
    local text="\"$1\":\"([^\"]*)" other="\"$1\":([^,}]*)"
    if [[ $status =~ $text || $status =~ $other ]]; then echo "${BASH_REMATCH[1]}"; fi
}

give_up() {
    cat "$work/messages" >&2
    exit "$1"
}

# The kit is what each machine is sent: the program, the job's script, and any board.
options=() has_method=false has_label=false
while (($# > 0)); do
    case $1 in
        --board=*) set -- --board "${1#*=}" "${@:2}" && continue ;;
        --board)
            cat -- "${2-}" > "$work/kit/board" || fail "cannot read the board"
            shift 2 && continue
            ;;
        --method | --method=*) has_method=true ;;
        --label | --label=*) has_label=true ;;
    esac
    options+=("$1")
    shift
done

lacking=unfinished_shards
if [[ $n == verify ]]; then
    read_status "$folder" || give_up $?
    n=$(field n) lacking=unflipped_shards
    options+=(--flipped)
    [[ -z $(field board) ]] || field board | tr / '\n' > "$work/kit/board"
fi
if [[ -e $folder ]] && read_status "$folder"; then
    $has_method || options+=(--method "$(field method)")
    [[ $(field counts_unique) == false || " ${options[*]-} " == *" --unique "* ]] || options+=(--unique)
fi
[[ ! -e $work/kit/board ]] || options+=(--board board)
command=(count "$n" --quiet --print-records ${options[@]+"${options[@]}"})

# A run that stops at once checks the options here, and its header tells `status` what is counted.
cp "$queens" "$work/kit/queens"
code=0
(cd "$work/kit" && exec ./queens "${command[@]}" --shard "$wanted" --time-limit 1ms) \
    > "$work/trial" 2> "$work/messages" || code=$?
[[ -s $work/trial ]] || give_up $code
head -n 1 "$work/trial" > "$work/header"

# shellcheck disable=SC2016 # These variables are the job's.
{
    # The empty line ends whatever a login script has printed.
    echo 'echo; host=${PARALLEL_SSHHOST:-:}; [ "$host" != : ] || host=$(uname -n)'
    printf ./queens
    for word in "${command[@]}"; do printf " '%s'" "${word//\'/\'\\\'\'}"; done
    $has_label || printf ' --label "$host"'
    echo ' --shard "$1" && echo "Shard $1 is done, by $host." >&2'
} > "$work/kit/job"

# The kit has the same place in every home, this one too, which HOSTS may name as `:`.
place=.cache/queens/spread/$(cat "$work"/kit/* | cksum | tr ' ' -)
mkdir -p "$HOME/$place" "$folder"
transfers=()
for file in "$work"/kit/*; do
    cmp -s "$file" "$HOME/$place/${file##*/}" || mv "$file" "$HOME/$place"
    transfers+=(--transferfile "$place/./${file##*/}")
done

# A silent machine counts as lost after a minute. Without the pause it would fail shard after shard.
cat > "$work/ssh" << SCRIPT
#!/bin/sh
${PARALLEL_SSH:-ssh} -o BatchMode=yes -o ConnectTimeout=20 -o ServerAliveInterval=15 -o ServerAliveCountMax=4 "\$@" && exit
code=\$?
sleep 3
exit \$code
SCRIPT
chmod +x "$work/ssh"

# flock exits 1 only if the lock is taken. Where it is missing, only this warning is.
exec 9< "$folder"
flock --nonblock 9 2> /dev/null || (($? != 1)) ||
    echo "warning: another spread.sh is at work on $folder. Give each its own list of shards." >&2

# Prints the wanted shards that the folder lacks, one on each line.
list_lacking() {
    read_status "$folder" "$work/header" || give_up $?
    printf '%s\n' "${wanted%/*}" "$(field $lacking)" | awk -F , '{
        for (at = 1; at <= NF; at++) {
            ends = split($at, span, "-")
            for (shard = span[1] + 0; shard <= span[ends] + 0; shard++)
                if (NR == 1) is_wanted[shard] = 1; else if (shard in is_wanted) print shard
        }
    }'
}

# Adds the output of finished jobs to a file. Each ends with a header, and is then synced.
collect() {
    local line
    while IFS= read -r line; do
        case $line in
            [0-9]*' '[df]' '*) printf '%s\n' "$line" >> "$1" ;;
            'queens-checkpoint '*) printf '%s\n' "$line" >> "$1" && sync "$1" "$folder" ;;
        esac || return
    done
}

# Parallel gives a shard up after some failures, so it is started again while that gains anything.
list_lacking > "$work/todo"
while [[ -s $work/todo ]]; do
    echo "Handing out $(($(wc -l < "$work/todo"))) of $shards shards." >&2
    exec 3< <(cd && exec parallel --jobs 1 --retries 5 --ssh "$work/ssh" --sshloginfile "$hosts" \
        --workdir "$place" "${transfers[@]}" sh job "{}/$shards" :::: "$work/todo" < /dev/null 9<&-)
    engine=$!
    collect "$folder/$(od -An -N8 -tx1 /dev/urandom | tr -d ' \n').queens" <&3
    engine=
    mv "$work/todo" "$work/tried"
    list_lacking > "$work/todo"
    if cmp -s "$work/todo" "$work/tried"; then
        echo "No machine could finish another shard." >&2
        break
    fi
done
"$queens" status "$folder" --shards "$shards"
