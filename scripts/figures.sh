#!/usr/bin/env bash
# Measures the figures of docs/performance.md: prints its tables, and redraws the plots in
# docs/figures. It takes about a quarter of an hour, during which nothing else should run.
# Needs gnuplot. To run some parts only, name them: times, estimates, scaling.
set -euo pipefail
cd "$(dirname "$0")/.."

cargo build --locked --release --quiet
queens=target/release/queens
(($#)) || set -- times estimates scaling

# Prints "n seconds" for the median of three one-thread counts of each n from $3 to $4.
medians() {
    for _ in 1 2 3; do
        $queens count "$3..$4" --method "$1" --simd "$2" --threads 1 --format csv --quiet | tail -n +2
    done | cut -d, -f1,6 | sort -t, -k1,1n -k2,2g | awk -F, 'NR % 3 == 2 {print $1, $2}'
}

measure_times() {
    local data plots=()
    data=$(mktemp -d)
    echo "| Method | Instruction set |$(printf ' n = %s |' {12..20})"
    echo "|---|---|$(printf -- '--:|%.0s' {12..20})"
    while read -r method simd last; do
        $queens count 1 --simd "$simd" &> /dev/null || continue
        medians "$method" "$simd" 12 "$last" > "$data/$method-$simd"
        awk -v name="$method | $simd" '
            {row = row sprintf($2 < 0.001 ? " %.5f |" : " %.3g |", $2)}
            END {for (i = NR; i < 9; i++) row = row " |"; print "| " name " |" row}' "$data/$method-$simd"
        plots+=("'$data/$method-$simd' with linespoints linewidth 2 title '$method, $simd'")
    done << 'RUNS'
checkerboard avx512 20
checkerboard avx2 20
checkerboard neon 20
checkerboard scalar 19
backtrack avx512 17
backtrack avx2 17
backtrack neon 17
backtrack scalar 16
permutation scalar 14
rows scalar 14
RUNS
    gnuplot << PLOT
set terminal svg size 880,440 font "sans-serif,13" background "white"
set output "docs/figures/times.svg"
set logscale y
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
        estimates) for n in {24..32}; do $queens estimate "$n" --threads 1 --quiet; done ;;
        scaling) $queens bench --export-svg docs/figures/scaling.svg ;;
        *) echo "unknown part: $part" >&2 && exit 2 ;;
    esac
done
