#!/usr/bin/env bash
# Counts an even and an odd board that are too large for `cargo test`, and compares
# their digests with those in the specification.
set -euo pipefail
cd "$(dirname "$0")/../../.."
# shellcheck source=scripts/dev/lib.sh
source scripts/dev/lib.sh

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
queens() { cargo run --quiet --locked --release -- "$@"; }

for count in 20:39029188884 21:314666222712; do
    n=${count%:*}
    queens count "$n" --checkpoint "$work/$n" | expect "${count#*:}"
    digest=$(queens status "$work/$n" --format json | jq --raw-output .digest)
    expect "| $n | \`$digest\` |" < docs/specification.md > /dev/null
done
