#!/usr/bin/env bash
# Compares `queens unit` with the independent checker: on every unit up to n = 16, on a seeded sample
# at n = 19 and 20, and on the quick test vectors of the specification.
set -euo pipefail
cd "$(dirname "$0")/../../.."

cargo build --locked --release
queens=target/release/queens checker=target/check_unit
# Without cargo, so that it cannot use the crate.
rustc --edition 2024 -O -o $checker examples/check_unit.rs

compared=0
compare() {
    local ours theirs
    ours=$($queens unit "$1" "$2" --method checkerboard)
    theirs=$($checker "$1" "$2")
    [[ $ours == "$theirs" && $ours == "${3-$ours}" ]] ||
        { echo "n = $1, unit $2: queens has $ours, the checker $theirs, the page ${3-none}" >&2 && exit 1; }
    compared=$((compared + 1))
}

units() {
    $queens estimate "$1" --method checkerboard --time 1ms -q --format json | jq .units
}

for n in {1..16}; do
    count=$(units "$n")
    for ((unit = 0; unit < count; unit++)); do compare "$n" $unit; done
    if $checker "$n" "$count" 2> /dev/null; then echo "n = $n: the checker has more units" >&2 && exit 1; fi
done
RANDOM=30
for n in 19 20; do
    count=$(units $n)
    for _ in {1..8}; do compare $n $((RANDOM % count)); done
done
while read -r n unit value census; do
    compare "$n" "$unit" "$value $census"
done < <(awk -F '|' 'NF == 6 && $2 + 0 > 0 && $2 <= 24 {print $2, $3, $4, $5}' docs/specification.md)
echo "The checker agrees on $compared units."
