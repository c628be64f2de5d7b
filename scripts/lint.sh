#!/usr/bin/env bash
# Checks the formatting, the lints and the documentation of all code. Needs shellcheck.
set -euo pipefail
cd "$(dirname "$0")/.."

cargo fmt --check
cargo clippy --locked --all-targets -- -D warnings
cargo clippy --locked --all-targets --no-default-features -- -D warnings
cargo clippy --locked --all-targets --no-default-features --features checkpoint -- -D warnings
RUSTDOCFLAGS="-D warnings" cargo doc --locked --no-deps --document-private-items
shellcheck --external-sources scripts/*.sh .ci/run

if cargo tree --locked --no-default-features --edges normal | grep -E 'clap|plotters|console|signal-hook|serde|sha2'; then
    echo "The library alone must not depend on these." >&2
    exit 1
fi
if grep -rn 'queens::internal' src/bin; then
    echo "The program must use only the public API." >&2
    exit 1
fi
