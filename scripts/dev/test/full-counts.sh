#!/usr/bin/env bash
# Counts an even and an odd board that are too large for `cargo test`.
set -euo pipefail
cd "$(dirname "$0")/../../.."
# shellcheck source=scripts/dev/lib.sh
source scripts/dev/lib.sh

cargo run --quiet --locked --release -- count 20..21 | tr '\n' ' ' | expect '20 39029188884 21 314666222712'
