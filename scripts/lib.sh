# shellcheck shell=bash
# Functions that the scripts share.

# Shows its input, and fails unless that has the given text.
expect() {
    local found
    found=$(cat)
    echo "$found"
    [[ $found == *"$1"* ]] || { echo "expected: $1" >&2; return 1; }
}

# Makes `cargo` one that has the standard library for these targets: the installed one, if need be
# with rustup's help, or else conda-forge's.
use_rust_for() {
    local target missing=()
    for target; do
        [[ -d $(rustc --print target-libdir --target "$target") ]] || missing+=("$target")
    done
    if ((${#missing[@]} == 0)); then
        return
    elif ! command -v micromamba > /dev/null; then
        rustup target add "${missing[@]}"
        return
    fi
    # The newest release of which conda-forge has every target that we check.
    local version=1.94.0 packages=()
    local prefix=${XDG_CACHE_HOME:-$HOME/.cache}/queens/rust-$version-$1
    for target; do packages+=("rust-std-$target=$version"); done
    [[ -x $prefix/bin/cargo ]] ||
        micromamba create --yes --quiet --prefix "$prefix" --channel conda-forge rust=$version "${packages[@]}"
    # Only Rust's own tools: the folder also has a C compiler that must not replace the system's.
    mkdir -p "$prefix/rust-only"
    ln -sf "$prefix"/bin/{cargo,cargo-clippy,clippy-driver,rustc,rustdoc} "$prefix/rust-only"
    export PATH=$prefix/rust-only:$PATH CARGO_TARGET_DIR=$PWD/target/rust-$version
}
