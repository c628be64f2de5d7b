#!/usr/bin/env bash
# Prints the licences of all that is in the program, as it is built for this system.
set -euo pipefail
cd "$(dirname "$0")/../.."

sources=$(mktemp -d)
trap 'rm -rf "$sources"' EXIT
cargo vendor --quiet --locked --versioned-dirs "$sources" > /dev/null
notice() {
    printf '\n======== %s\n\n' "$1"
    shift
    (($# == 0)) || cat "$@"
}
shopt -s nullglob nocaseglob
notice "queens and the Rust standard library: MIT OR Apache-2.0" LICENSE-MIT LICENSE-APACHE
if [[ $OSTYPE == linux* ]]; then
    notice "The GNU C Library: LGPL-2.1-or-later" /usr/share/doc/libc6/copyrigh[t] /usr/share/common-licenses/LGPL-2.[1]
fi
# A few crates ship no licence file, so each is also given with its repository.
cargo tree --locked --edges normal,no-proc-macro --prefix none --no-dedupe --format '{p} {l} {r}' |
    tail -n +2 | sort -u | while read -r name version licence; do
    notice "$name $version: $licence" "$sources/$name-${version#v}"/{licen[sc]e,copying,copyright,notice}*
done
