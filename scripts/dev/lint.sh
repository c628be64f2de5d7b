#!/usr/bin/env bash
# Checks the formatting, the lints and the documentation of all code. Needs shellcheck, and
# actionlint or else micromamba to get it.
set -euo pipefail
cd "$(dirname "$0")/../.."

cargo fmt --check
cargo clippy --locked --all-targets -- -D warnings
# That leaves out the benchmarks that run only by name.
cargo clippy --locked --bench '*' -- -D warnings
cargo clippy --locked --all-targets --no-default-features -- -D warnings
cargo clippy --locked --all-targets --no-default-features --features checkpoint -- -D warnings
RUSTDOCFLAGS="-D warnings" cargo doc --locked --no-deps --document-private-items
shellcheck --external-sources scripts/*.sh scripts/dev/*.sh scripts/dev/test/*.sh .ci/run
if ! command -v actionlint > /dev/null; then
    prefix=${XDG_CACHE_HOME:-$HOME/.cache}/queens/actionlint
    [[ -x $prefix/bin/actionlint ]] || micromamba create --yes --quiet --prefix "$prefix" --channel conda-forge actionlint
    PATH=$PATH:$prefix/bin
fi
actionlint

if cargo tree --locked --no-default-features --edges normal | grep -E 'clap|plotters|console|signal-hook|serde|sha2'; then
    echo "The library alone must not depend on these." >&2
    exit 1
fi
if grep -rnE 'queens::internal|#\[path|include!' src/bin; then
    echo "The program must use only the public API." >&2
    exit 1
fi
