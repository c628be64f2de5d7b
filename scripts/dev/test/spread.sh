#!/usr/bin/env bash
# Tries `queens spread` on three machines. Each is an sshd on the loopback of a network namespace, with a
# home of its own, and cannot see the organiser's files. Needs root, and scripts/dev/install-tools.sh.
set -euo pipefail
cd "$(dirname "$0")/../../.."
# shellcheck source=scripts/dev/lib.sh
source scripts/dev/lib.sh

[[ ${1-} == --inside ]] || run_again_without_network scripts/dev/test/spread.sh

work=$(mktemp -d)
machines=() organiser=
clean_up() {
    local status=$?
    ((status == 0)) || tail -n 40 "$work"/*.log
    kill -KILL -- "${machines[@]}" ${organiser:+"$organiser"} 2> /dev/null || true
    wait
    rm -rf "$work"
}
trap clean_up EXIT
mkdir -p "$work/organiser" /run/sshd
cp target/release/queens "$work/organiser"
cd "$work/organiser"
export HOME=$PWD PARALLEL_SSH="ssh -F $work/config"

ip link set lo up
echo "Authorised use only" > "$work/banner"
ssh-keygen -q -t ed25519 -N '' -f "$work/host"
ssh-keygen -q -t ed25519 -N '' -f "$work/key"

# Starts the machine with this number. It has a banner, its login prints text, and its entry in the
# user's config is for working at a terminal.
start_machine() {
    local name=m$1
    local home=$work/$name
    mkdir -p "$home/bin"
    printf '%s\n' "Host $name" "HostName 127.0.0.1" "Port 220$1" "IdentityFile $work/key" \
        "UserKnownHostsFile /dev/null" "StrictHostKeyChecking no" "LogLevel INFO" \
        "RequestTTY force" "RemoteCommand sleep 600" "ExitOnForwardFailure yes" "LocalForward 2201 127.0.0.1:1" >> "$work/config"
    # All processes of a PID namespace die with its first, as those of a lost machine do.
    # HOME is set before the login shell starts, or that would run root's real .bashrc, and could be killed in it.
    # shellcheck disable=SC2016 # The inner shell expands these.
    unshare --pid --fork --kill-child --mount-proc sh -c 'mount -t tmpfs none "$0" && exec "$@"' "$PWD" \
        /usr/sbin/sshd -D -e -f /dev/null -h "$work/host" -o "ListenAddress=127.0.0.1:220$1" \
        -o "AuthorizedKeysFile=$work/key.pub" -o StrictModes=no -o PidFile=none -o UsePAM=no -o LogLevel=ERROR -o "Banner=$work/banner" \
        -o "SetEnv=HOME=$home" -o "ForceCommand=printf Welcome; cd $home && TMPDIR=$home PATH=$home/bin:\$PATH exec /bin/sh -c \"\$SSH_ORIGINAL_COMMAND\"" \
        &> "$work/$name.log" &
    machines[$1]=$!
    disown
    wait_for "on $name true &> /dev/null"
}

on() { $PARALLEL_SSH -T -o RemoteCommand=none -o ClearAllForwardings=yes "$@"; }

# Sends a signal to the count that runs on a machine, as soon as it has one.
signal_count() { wait_for "pkill -$1 --full '^$work/$2/.cache/queens/spread/queens-.* serve'"; }
no_count_runs() { ! pgrep --full "^$work/.*/queens-.* (count|serve)" > /dev/null; }
nothing_stays() { no_count_runs && ! pgrep --full "^ssh -F $work/" > /dev/null && ! compgen -G "$work/m?/tmp.*"; }
claims_arm() { printf '#!/bin/sh\necho Linux armv9\n' > "$work/$1/bin/uname" && chmod +x "$work/$1/bin/uname"; }
wait_to_hear() { wait_for "grep -q '$1' '$log'"; }
wait_for_units_of() { wait_for "status_has long '.hosts | any(.host == \"$1\" and .units > 0)'"; }
start_organiser() {
    log=$work/$1.log
    "${long[@]}" &> "$log" &
    organiser=$!
}
expect_exit() {
    local wanted=$1 code=0
    shift
    "$@" || code=$?
    ((code == wanted)) || { echo "exit $code, and not $wanted: $*" >&2 && return 1; }
}

start_machine 1
start_machine 2
start_machine 3

echo "== Machines that cannot work are named with the cause"
log=$work/broken.log
claims_arm m1
mkdir "$work/m2/.cache"
# shellcheck disable=SC2016 # The machine expands this.
on m2 'mount -t tmpfs -o size=64k none "$HOME/.cache"' > /dev/null
printf '#!/bin/sh\necho Linux riscv64\n' > "$work/m3/bin/uname"
chmod +x "$work/m3/bin/uname"
head -c 5000 queens > stump
printf '%s\n' m1 m2 m3 127.0.0.1:2209 "$PARALLEL_SSH -J 127.0.0.1:2201 inner" > hosts
expect_exit 3 ./queens spread 12 4 none hosts -q --program linux-riscv64=stump 2> "$log"
grep '^warning: m1 has failed' "$log" | expect "--program linux-armv9=FILE"
grep '^warning: m2 has failed' "$log" | expect "No space left"
grep '^warning: m3 has failed' "$log" | expect "test count failed"
grep '^warning: 127.0.0.1 has failed' "$log" | expect "Connection refused"
grep '^warning: inner has failed' "$log" | expect "Host key verification failed"
# shellcheck disable=SC2016
on m2 'umount "$HOME/.cache"' > /dev/null
rm "$work/m3/bin/uname"

cp queens queens-arm
echo "another file" >> queens-arm
# It outlasts these trials, and its units take about a second.
long=(./queens spread 21 long hosts -t 1 --simd scalar --silence 8s --program armv9-linux=queens-arm)

echo "== m1 claims another architecture, one machine is broken, m2 joins late, and m1 gets SIGTERM"
printf '# ours\r\n  4/m1  # the Arm\r\n127.0.0.1:2209\r\n' > hosts
start_organiser first
wait_for_units_of m1
cmp "$work"/m1/.cache/queens/spread/queens-* queens-arm
printf '%s\n' m2 'not a machine' >> hosts
wait_to_hear 'ignored line 5'
wait_for_units_of m2
ps -o ni= -p "$(pgrep --full "^$work/m2/.*queens-.* serve")" | expect 19
signal_count TERM m1
wait_to_hear 'm1 has failed.*exit code 143'

echo "== m2 hangs, and then m1 is lost in the middle of its run"
signal_count STOP m2
wait_to_hear 'm2 has failed.*silent'
pkill -KILL --full "^$work/m2/.cache/queens/spread/queens-"
signal_count CONT m1
kill -KILL "${machines[1]}"
wait_for "((\$(grep -c 'm1 has failed' '$log') >= 2))"

echo "== Without a machine it waits, and when it is killed the machines stop"
signal_count CONT m2
echo '# m2' > hosts
wait_to_hear 'Waiting for hosts'
wait_for no_count_runs
echo "$PARALLEL_SSH m3" > hosts
wait_for_units_of m3
kill -KILL $organiser
wait $organiser || true
wait_for nothing_stays

echo "== It leaves nothing behind if it ends during a first test, which hangs"
printf '#!/bin/sh\ntouch asked; sleep 600\n' > "$work/m3/bin/uname"
chmod +x "$work/m3/bin/uname"
for signal in INT KILL; do
    start_organiser $signal
    wait_for "rm $work/m3/asked 2> /dev/null"
    kill -$signal $organiser
    wait $organiser || true
    wait_for nothing_stays
done
rm "$work/m3/bin/uname"

echo "== SIGTERM and the time limit stop all machines, and name those that failed"
printf '%s\n' m1 m2 m3 > hosts
start_organiser second
wait_to_hear 'm1 has failed'
signal_count CONT m3
kill -TERM $organiser
expect_exit 143 wait $organiser
organiser=
expect "m1 had" < "$log"
wait_for no_count_runs
expect_exit 3 "${long[@]}" -q --time-limit 3s
wait_for no_count_runs

echo "== Run again, as it was typed with shards, it does the rest and little twice, and the digest is that of a plain count"
./queens count 21 --checkpoint plain
./queens spread 21 5 long hosts | expect "$(./queens status plain --format json | jq --raw-output .digest)"
status_has long '.core_seconds_repeated < .core_seconds / 10 and .damaged_lines == 0'

echo "== It verifies, on this machine too"
printf 'm2\nroot@m2\n:\n' > hosts
./queens spread 20 short hosts -t 1 | expect "m2#2"
./queens spread verify short hosts -q
status_has short '.units_verified == .units and .check == "matches" and .units_verified_on_one_host < .units / 2'

echo "== A board is sent along, and a list leaves the other shards alone"
printf '%s\n' ..Q..... ........ ........ ........ ........ ........ ........ ........ > "a board"
expect_exit 3 ./queens spread 8 1/2 board hosts --board "a board" --method checkerboard --label "Ann's PC"
./queens spread 8 2 board hosts --board "a board"
./queens spread verify 2 board hosts | expect "Ann's PC"
status_has board '.solutions == "16" and .units_verified == .units'
