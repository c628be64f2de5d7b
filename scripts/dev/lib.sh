# shellcheck shell=bash
# Functions that the scripts share.

# Shows its input, and fails unless that has the given text.
expect() {
    local found
    found=$(cat)
    echo "$found"
    [[ $found == *"$1"* ]] || { echo "expected: $1" >&2; return 1; }
}

# Fails unless a jq filter holds for the JSON of `queens status`, which may be incomplete.
status_has() {
    { ./queens status "$1" --format json 2> /dev/null || true; } | jq --null-input --exit-status "input | $2" &> /dev/null
}

# Waits until a command succeeds, for three minutes at most.
wait_for() {
    for _ in {1..900}; do
        if eval "$1"; then return; fi
        sleep 0.2
    done
    echo "timed out waiting for: $1" >&2
    return 1
}

# Builds the program, and then runs a script with --inside, as root in a network namespace of its own.
run_again_without_network() {
    local as_root=()
    cargo build --locked --release
    ((EUID == 0)) || as_root=(sudo)
    exec "${as_root[@]}" unshare --net "$1" --inside
}

# Makes `cargo` the oldest that we support, with the standard library for these targets: from
# conda-forge if micromamba is there, and else from rustup.
use_oldest_rust_for() {
    local target version packages=()
    version=$(sed -n 's/^rust-version = "\(.*\)"/\1.0/p' Cargo.toml)
    export CARGO_TARGET_DIR=$PWD/target/rust-$version
    if ! command -v micromamba > /dev/null; then
        rustup toolchain install "$version" --profile minimal --component clippy "${@/#/--target=}"
        export RUSTUP_TOOLCHAIN=$version
        return
    fi
    local prefix=${XDG_CACHE_HOME:-$HOME/.cache}/queens/rust-$version-$1
    for target; do
        # conda-forge has the standard library for this one only as its source.
        [[ $target == *-windows-gnu ]] && packages+=("rust-src=$version") || packages+=("rust-std-$target=$version")
    done
    [[ -x $prefix/bin/cargo ]] ||
        micromamba create --yes --quiet --prefix "$prefix" --channel conda-forge "rust=$version" "${packages[@]}"
    # Only Rust's own tools: the folder also has a C compiler that must not replace the system's.
    mkdir -p "$prefix/rust-only"
    ln -sf "$prefix"/bin/{cargo,cargo-clippy,clippy-driver,rustc,rustdoc} "$prefix/rust-only"
    export PATH=$prefix/rust-only:$PATH
}
