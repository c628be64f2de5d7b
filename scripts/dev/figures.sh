#!/usr/bin/env bash
# Measures the figures of docs/performance.md: prints its tables, and redraws the plots in
# docs/figures. It takes about seven minutes, during which nothing else should run.
# Needs gnuplot. To run some parts only, name them: times, estimates, map.
set -euo pipefail
cd "$(dirname "$0")/../.."

cargo build --locked --release --quiet
queens=target/release/queens
(($#)) || set -- times estimates map

# The method, the instruction set and the largest n of each row.
rows=(
    "checkerboard avx512 20" "checkerboard avx2 20" "checkerboard neon 20" "checkerboard scalar 18"
    "backtrack avx512 17" "backtrack avx2 17" "backtrack neon 17" "backtrack scalar 16"
    "permutation scalar 14" "rows scalar 14"
)

# Counts every row three times into the folder $1. The rows take turns, so that a drift of the
# machine hits all alike.
count_rows() {
    for _ in 1 2 3; do
        for row in "${rows[@]}"; do
            read -r method simd last <<< "$row"
            $queens count 1 --simd "$simd" &> /dev/null || continue
            $queens count "12..$last" --method "$method" --simd "$simd" --threads 1 --format csv --quiet |
                tail -n +2 >> "$1/$method-$simd.csv"
        done
    done
}

measure_times() {
    local data plots=()
    data=$(mktemp -d)
    count_rows "$data"
    echo "| Method | Instruction set |$(printf ' n = %s |' {12..20})"
    echo "|---|---|$(printf -- '--:|%.0s' {12..20})"
    for row in "${rows[@]}"; do
        read -r method simd _ <<< "$row"
        local medians=$data/$method-$simd
        [[ -f $medians.csv ]] || continue
        cut -d, -f1,6 "$medians.csv" | sort -t, -k1,1n -k2,2g | awk -F, 'NR % 3 == 2 {print $1, $2}' > "$medians"
        awk -v name="$method | $simd" '
            {row = row sprintf($2 < 0.001 ? " %.5f |" : " %.3g |", $2)}
            END {for (i = NR; i < 9; i++) row = row " |"; print "| " name " |" row}' "$medians"
        plots+=("'$medians' with linespoints linewidth 2 title '$method, $simd'")
    done
    gnuplot << PLOT
set terminal svg size 880,440 font "sans-serif,13" background "white"
set output "docs/figures/times.svg"
set logscale y
set format y "%g"
set grid
set key outside right
set xlabel "n"
set ylabel "seconds on one thread"
plot $(IFS=,; echo "${plots[*]}")
PLOT
    rm -r "$data"
}

for part; do
    case $part in
        times) measure_times ;;
        estimates) for n in {24..32}; do $queens estimate "$n" --threads 1 --time $((n < 28 ? 20 : 40))s --quiet; done ;;
        map) $queens map 8 --format svg -o docs/figures/map.svg ;;
        *) echo "unknown part: $part" >&2 && exit 2 ;;
    esac
done
