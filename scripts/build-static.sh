#!/usr/bin/env bash
# Builds target/static/queens, which needs no library and so runs on any Linux of this architecture,
# however old its glibc. It then counts with that binary in an empty chroot.
set -euo pipefail
cd "$(dirname "$0")/.."
# shellcheck source=scripts/lib.sh
source scripts/lib.sh

# Only the program itself needs the flag, so the dependencies of a release build serve as they are.
rm -rf target/static
mkdir -p target/static
cargo rustc --locked --release --bin queens -- -C target-feature=+crt-static -C strip=symbols
cp target/release/queens target/static/queens

enter=(chroot)
((EUID == 0)) || enter=(unshare --map-root-user chroot)
"${enter[@]}" target/static /queens count 18 --format csv | expect 18,666090624,checkerboard
