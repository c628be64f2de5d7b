#!/usr/bin/env bash
# Installs the committed code in the three ways that users do, and counts with each binary outside
# the checkout.
set -euo pipefail
cd "$(dirname "$0")/../.."
# shellcheck source=scripts/dev/lib.sh
source scripts/dev/lib.sh

checkout=$PWD
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
# One build folder for all, so that the dependencies are compiled once.
export CARGO_TARGET_DIR=$checkout/target

cargo install --quiet --locked --root "$work/path" --path .
cargo package --quiet --locked --no-verify --allow-dirty
crate=$(cargo pkgid | sed 's/.*[#@]//')
cd "$work"
cargo install --quiet --locked --root "$work/git" --git "file://$checkout"
tar -xf "$CARGO_TARGET_DIR/package/queens-$crate.crate"
cargo install --quiet --locked --root "$work/package" --path "queens-$crate"

# Each must be optimised, and find the same vector instructions.
simd=$(path/bin/queens count 18 --format json | jq --raw-output .simd)
for way in path git package; do
    $way/bin/queens count 18 --format csv | expect "18,666090624,checkerboard,$simd,"
    $way/bin/queens bench 8 -q --threads 1 --runs 1 --export-json - | jq .machine.debug_build | expect false
done
