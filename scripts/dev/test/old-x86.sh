#!/usr/bin/env bash
# Runs the program on emulated CPUs without AVX2 and without AVX-512. A wrong choice of instruction
# set dies there with SIGILL. Needs qemu-user.
set -euo pipefail
cd "$(dirname "$0")/../../.."
# shellcheck source=scripts/dev/lib.sh
source scripts/dev/lib.sh

cargo build --locked --release
for pair in Nehalem:scalar max:avx2; do
    for method in backtrack checkerboard; do
        qemu-x86_64 -cpu "${pair%:*}" target/release/queens count 13 --method $method --format csv |
            expect "13,73712,$method,${pair#*:},"
    done
done
{ qemu-x86_64 -cpu Nehalem target/release/queens count 8 --simd avx2 2>&1 || echo "exit $?"; } |
    expect $'lacks avx2: it has scalar. These features are missing: avx2, bmi1, bmi2, f16c, fma, lzcnt, movbe, xsave\nexit 2'
