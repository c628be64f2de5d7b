#!/usr/bin/env bash
# Runs the tests and clippy for 64-bit Arm (NEON), under qemu.
# Needs qemu-user, gcc-aarch64-linux-gnu and libc6-dev-arm64-cross, and a Rust with the target.
set -euo pipefail
cd "$(dirname "$0")/../../.."
# shellcheck source=scripts/dev/lib.sh
source scripts/dev/lib.sh

target=aarch64-unknown-linux-gnu
use_oldest_rust_for $target
export CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_LINKER=aarch64-linux-gnu-gcc
export CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_RUNNER="qemu-aarch64 -L /usr/aarch64-linux-gnu"
export RUSTFLAGS="--cfg emulated" QUEENS_EXPECT_SIMD=neon

cargo clippy --locked --target $target -- -D warnings
# The tests in tests/cli start the program themselves, which would need qemu in the kernel's
# binfmt table. The last line runs it instead. The skipped ones would take qemu many minutes.
cargo test --locked --target $target --lib --test library --test boards -- --include-ignored \
    --skip exhaustive --skip a_chunk_of_each_size --skip the_longest_units_tick --skip boards_of_many_units
cargo run --locked --quiet --target $target -- count 15 --format json |
    jq --raw-output '"\(.solutions) \(.method) \(.simd)"' | expect "2279184 checkerboard neon"
