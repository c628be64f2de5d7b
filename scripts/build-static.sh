#!/usr/bin/env bash
# Builds target/static/queens, which needs no library and so runs on any Linux of this architecture,
# however old its glibc. It then counts with that binary in an empty chroot. Pass it on together with
# target/static/NOTICES.txt, which has the licences of all that is in it.
set -euo pipefail
cd "$(dirname "$0")/.."
# shellcheck source=scripts/dev/lib.sh
source scripts/dev/lib.sh

# Only the program itself needs the flag, so the dependencies of a release build serve as they are.
rm -rf target/static
mkdir -p target/static
cargo rustc --locked --release --bin queens -- -C target-feature=+crt-static -C strip=symbols
cp target/release/queens target/static/queens

scripts/dev/notices.sh > target/static/NOTICES.txt
grep '^======== rayon ' target/static/NOTICES.txt | expect MIT

# An ordinary user's PATH lacks chroot.
enter=(unshare --root target/static)
((EUID == 0)) || enter+=(--map-root-user)
"${enter[@]}" /queens count 18 --format csv | expect 18,666090624,checkerboard
