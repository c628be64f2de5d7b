#!/usr/bin/env bash
# Checks that the library and the program compile with the oldest Rust that we support, here and for
# Windows and macOS.
set -euo pipefail
cd "$(dirname "$0")/../.."
# shellcheck source=scripts/dev/lib.sh
source scripts/dev/lib.sh

targets=(x86_64-pc-windows-msvc aarch64-apple-darwin)
use_oldest_rust_for "${targets[@]}"
cargo check --locked
for target in "${targets[@]}"; do
    cargo clippy --locked --target "$target" -- -D warnings
done
