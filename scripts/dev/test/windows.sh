#!/usr/bin/env bash
# Builds the Windows program, and runs it under Wine beside the Linux one. With --all-tests it also
# runs `cargo test` there. Needs Debian or Ubuntu, and scripts/dev/install-tools.sh.
set -euo pipefail
cd "$(dirname "$0")/../../.."
# shellcheck source=scripts/dev/lib.sh
source scripts/dev/lib.sh

cargo build --locked --release
linux=$PWD/target/release/queens
target=x86_64-pc-windows-gnu
use_oldest_rust_for $target
options=(--locked --release --target "$target")
sysroot=$(rustc --print sysroot)
if ! compgen -G "$sysroot/lib/rustlib/$target/lib/libstd-*" > /dev/null; then
    export RUSTC_BOOTSTRAP=1
    options+=(-Zbuild-std)
    mkdir -p "$sysroot/lib/rustlib/$target/lib"
    for name in rsbegin rsend; do
        rustc --target $target --emit=obj -o "$sysroot/lib/rustlib/$target/lib/$name.o" \
            "$sysroot/lib/rustlib/src/rust/library/rtstartup/$name.rs"
    done
fi
cargo build "${options[@]}"

work=$(mktemp -d)
wine=/usr/lib/wine/wine64
export WINEPREFIX=$work/wine WINEDEBUG=-all LC_ALL=C.UTF-8
# This ends only the programs of our own prefix.
trap '/usr/lib/wine/wineserver -k -w || true; rm -rf "$work"' EXIT
mkdir "$WINEPREFIX"
/usr/lib/wine/wineserver --persistent
$wine wineboot --init &> /dev/null
# Rust takes its random numbers from a library that Wine 8 lacks.
library=$WINEPREFIX/drive_c/windows/system32/bcryptprimitives.dll
[[ -f $library ]] || x86_64-w64-mingw32-gcc -shared -o "$library" -x c - -ladvapi32 << 'C'
#include <windows.h>
#include <ntsecapi.h>
__declspec(dllexport) BOOL WINAPI ProcessPrng(PBYTE to, SIZE_T len) { return RtlGenRandom(to, len); }
C
if [[ ${1-} == --all-tests ]]; then
    CARGO_TARGET_X86_64_PC_WINDOWS_GNU_RUNNER=$wine cargo test "${options[@]}" --tests --no-fail-fast -- \
        --include-ignored --skip exhaustive
fi

mkdir "$work/größe ♛ 8"
cd "$work/größe ♛ 8"
cp "$CARGO_TARGET_DIR/$target/release/queens.exe" .
windows() { $wine queens.exe "$@"; }
digest() { "$@" --format json | jq --exit-status .digest; }

echo "== Counts on each instruction set"
for simd in scalar avx2 avx512; do
    "$linux" count 1 --simd $simd &> /dev/null || continue
    for method in backtrack checkerboard; do
        windows count 15 --method $method --simd $simd --format csv | expect "15,2279184,$method,$simd,"
    done
done
{ windows count 30 -t 4096 2>&1 || echo "exit $?"; } | expect $'are available\nexit 1'

echo "== A checkpoint that is killed, and resumed by the command that the program gives"
$wine queens.exe count 20 -t 1 --checkpoint "c k2 ü" &
victim=$!
wait_for 'grep -qs "^[0-9]" "c k2 ü"/*.queens'
kill -KILL $victim
wait $victim || true
{ windows status "c k2 ü" || echo "exit $?"; } | expect "exit 3"
windows count 20 --checkpoint "c k2 ü" 2>&1 | expect 39029188884
(
    # The command names the program's path, and Wine's cmd.exe reads only ASCII from a pipe.
    cp queens.exe "$work" && cd "$work"
    "$linux" count 22 --checkpoint 'R&D %OS% 1' --shard 0/200
    resume=$(windows count 22 -t 1 --checkpoint 'R&D %OS% 1' --time-limit 0.3s 2>&1 | tail -n 1) || true
    { printf '%s\r\nexit\r\n' "$resume" | $wine cmd 2>&1 || true; } | expect 'Resuming from R&D %OS% 1 at'
)

echo "== Folders pass between the two systems"
"$linux" count 18 --checkpoint "von Linux" --shard 0/3
windows count 18 --checkpoint "von Linux" --shard 1/3
windows count 18 --checkpoint "für Linux" --shard 2/3
windows merge "von Linux" "für Linux" -o 'alle\zusammen'
windows verify alle/zusammen --all
"$linux" verify alle/zusammen --fresh --all
windows count 18 --print-records > printed.txt
"$linux" count 18 --checkpoint plain
for found in "$(digest windows status alle/zusammen)" "$(digest "$linux" status printed.txt)"; do
    expect "$(digest "$linux" status plain)" <<< "$found"
done

echo "== Boards with CRLF"
printf 'letting n = 8\r\n$ Nauck\r\nletting init = [[3,1],[4,3]]\r\n' > "zwei Damen ♕.param"
windows solve --board "zwei Damen ♕.param" --format columns | expect "5 2 6 1 3 7 0 4"
printf '. ♛ . .\r\n. . . .\r\n. . . .\r\n. . . .\r\n' | windows solve --board - --format columns | expect "1 3 0 2"
windows solve 8 -o NUL
windows map 8 --row 0 | expect "4 8 16 18 18 16 8 4"

echo "== Every export of bench"
windows bench 13 -t 1,2 --runs 1 --label "Büro" --export-json "ä b.json" --export-csv "ä b.csv" \
    --export-markdown "ä b.md" --export-svg "ä b.svg"
for file in "ä b".{json,csv,md,svg}; do grep -c Büro "$file"; done
"$linux" bench 13 -t 1,2 --runs 1 --export-json linux.json
"$linux" compare linux.json "ä b.json" | tr -s " \n" " " | expect "on windows"
windows compare linux.json "ä b.json" --export-csv - | expect Büro
{ windows compare "ä b.json" --export-csv '.\Ä B.JSON' 2>&1 || echo "exit $?"; } | expect $'would overwrite\nexit 2'
