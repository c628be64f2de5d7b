#!/usr/bin/env bash
# Tries spread.sh on three machines. Each is an sshd on the loopback of a network namespace, with a
# home of its own, and cannot see the organiser's files. Needs root, and scripts/dev/install-tools.sh.
set -euo pipefail
cd "$(dirname "$0")/../../.."
# shellcheck source=scripts/dev/lib.sh
source scripts/dev/lib.sh

[[ ${1-} == --inside ]] || run_again_without_network scripts/dev/test/spread.sh

work=$(mktemp -d)
machines=() script=
clean_up() {
    local status=$?
    ((status == 0)) || tail -n 30 "$work"/*.log
    kill -KILL -- "${machines[@]}" ${script:+"-$script"} 2> /dev/null || true
    wait
    rm -rf "$work"
}
trap clean_up EXIT
mkdir -p "$work/organiser" /run/sshd
cp target/release/queens scripts/spread.sh "$work/organiser"
cd "$work/organiser"
export HOME=$PWD QUEENS=./queens PARALLEL_SSH="ssh -F $work/config"

ip link set lo up
ssh-keygen -q -t ed25519 -N '' -f "$work/host"
ssh-keygen -q -t ed25519 -N '' -f "$work/key"

# Starts the machine with this number, on which each shard takes so many seconds more.
start_machine() {
    local name=m$1
    local home=$work/$name
    mkdir -p "$home/bin"
    # This stands in for the shell that runs the job's script, and notes what is run where.
    cat > "$home/bin/sh" << SHIM
#!/bin/sh
[ "\$1" != job ] || { echo "$name \$2 \$(realpath queens)" >> $work/starts.log; sleep $2; }
exec /bin/sh "\$@"
SHIM
    chmod +x "$home/bin/sh"
    printf '%s\n' "Host $name" "HostName 127.0.0.1" "Port 220$1" "IdentityFile $work/key" \
        "UserKnownHostsFile /dev/null" "StrictHostKeyChecking no" "LogLevel ERROR" >> "$work/config"
    # All processes of a PID namespace die with its first, as those of a lost machine do.
    # shellcheck disable=SC2016 # The inner shell expands these.
    unshare --pid --fork --kill-child --mount-proc sh -c 'mount -t tmpfs none "$0" && exec "$@"' "$PWD" \
        /usr/sbin/sshd -D -e -f /dev/null -h "$work/host" -o "ListenAddress=127.0.0.1:220$1" \
        -o "AuthorizedKeysFile=$work/key.pub" -o StrictModes=no -o PidFile=none -o UsePAM=no -o LogLevel=ERROR \
        -o "ForceCommand=cd $home && HOME=$home PATH=$home/bin:\$PATH exec /bin/sh -c \"\$SSH_ORIGINAL_COMMAND\"" \
        &> "$work/$name.log" &
    machines[$1]=$!
    disown
    wait_for "$PARALLEL_SSH $name true 2> /dev/null"
}
starts_on() { grep -c "^$1 " "$work/starts.log" || true; }
digest() { ./queens status "$1" | grep ^digest; }

touch "$work/starts.log"
start_machine 1 0.3
start_machine 2 0.3
start_machine 3 3
printf 'm1\nm3\n' > hosts
touch -d '1 minute ago' hosts
shards=40

echo "m3 is slow, m2 joins late, m1 is lost, and then the script is killed"
setsid ./spread.sh 19 $shards q19 hosts -t 1 &> "$work/first.log" &
script=$!
disown
wait_for "((\$(starts_on m1) >= 3))"
echo m2 >> hosts
wait_for "((\$(starts_on m2) >= 3))"
kill -KILL "${machines[1]}"
before=$(starts_on m2)
wait_for "((\$(starts_on m2) >= before + 3))"
kill -KILL -- "-$script"
script=
{ ./queens status q19 || echo "exit $?"; } | expect "exit 3"

echo "run again, it does the rest"
./spread.sh 19 $shards q19 hosts -t 1 2> "$work/second.log" | expect 4968057848
./queens count 19 --checkpoint plain
digest q19 | expect "$(digest plain)"
./queens status q19 --format json | expect '"core_seconds_repeated":0.0'
# One shard was lost with m1, and one on each of the others with the script.
wc -l "$work/starts.log"
(($(wc -l < "$work/starts.log") <= shards + 3))
(($(starts_on m3) < $(starts_on m2)))
for name in m1 m2 m3; do
    ./queens status q19 | grep "^ *$name "
    copy=$(awk -v name=$name '$1 == name { print $3; exit }' "$work/starts.log")
    [[ $copy == "$work/$name/"* ]]
    cmp "$copy" queens
done

echo "a finished count hands out nothing"
before=$(wc -l < "$work/starts.log")
./spread.sh 19 $shards q19 hosts > /dev/null
(($(wc -l < "$work/starts.log") == before))

echo "it verifies, on this machine too"
printf 'm2\n:\n' > hosts
./spread.sh verify 4 q19 hosts | grep 'computed twice' | expect 100.0%

echo "a board is sent along, and a list leaves the other shards alone"
printf '%s\n' ..Q..... ........ ........ ........ ........ ........ ........ ........ > "a board"
{ ./spread.sh 8 1/2 board hosts --board "a board" --method checkerboard --label "Ann's PC" || echo "exit $?"; } | expect "exit 3"
./spread.sh 8 2 board hosts --board "a board" | grep ^solutions | expect " 16"
./spread.sh verify 2 board hosts | expect "Ann's PC"

echo "bad options are refused before any machine is asked"
{ ./spread.sh 19 4 other hosts --sideways || echo "exit $?"; } | expect "exit 2"
{ ./spread.sh 18 4 q19 hosts || echo "exit $?"; } | expect "exit 2"
