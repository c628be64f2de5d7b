name: CI

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:

permissions:
  contents: read

jobs:
  check:
    runs-on: ubuntu-latest
    # The emulators and Slurm are set up with Debian's packages, and need namespaces.
    container:
      image: rust:1-bookworm
      options: --privileged
    steps:
      - uses: actions/checkout@v6
        with:
          # cargo install --git cannot clone a shallow checkout.
          fetch-depth: 0
      - run: git config --global --add safe.directory '*'
      - run: rustup component add clippy rustfmt
      - uses: actions/setup-go@v6
        with:
          go-version: stable
          cache: false
      - run: go install github.com/rhysd/actionlint/cmd/actionlint@latest
      - run: .ci/run
      - uses: actions/upload-artifact@v6
        with:
          name: x86_64-linux
          path: target/static

  other-systems:
    if: startsWith(github.ref, 'refs/tags/')
    strategy:
      fail-fast: false
      matrix:
        include:
          - {name: x86_64-windows, os: windows-latest, tested: true, static: true, suffix: .exe}
          - {name: aarch64-macos, os: macos-latest, tested: true, static: false, suffix: ""}
          - {name: aarch64-linux, os: ubuntu-24.04-arm, tested: false, static: true, suffix: ""}
    runs-on: ${{ matrix.os }}
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v6
      - run: rustup update stable --no-self-update
      - if: matrix.tested
        run: cargo test --locked -- --include-ignored --skip exhaustive
      - name: Build a binary that needs no runtime to be installed, and count with it
        env:
          STATIC: ${{ matrix.static && '+' || '-' }}
          SUFFIX: ${{ matrix.suffix }}
        run: |
          cargo rustc --locked --release --bin queens -- -C "target-feature=${STATIC}crt-static" -C strip=symbols
          test "$(target/release/queens count 18)" = 666090624
          mkdir out
          cp "target/release/queens$SUFFIX" out
          scripts/dev/notices.sh > out/NOTICES.txt
      - uses: actions/upload-artifact@v6
        with:
          name: ${{ matrix.name }}
          path: out

  release:
    needs: [check, other-systems]
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v7
        with:
          path: built
      - name: Attach each binary and its licence notices to the release
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: |
          mkdir assets
          for folder in built/*; do
            for binary in "$folder"/queens*; do cp "$binary" "assets/queens-${folder#built/}${binary##*/queens}"; done
            cp "$folder/NOTICES.txt" "assets/NOTICES-${folder#built/}.txt"
          done
          gh release view "$GITHUB_REF_NAME" || gh release create "$GITHUB_REF_NAME" --generate-notes
          gh release upload "$GITHUB_REF_NAME" assets/* --clobber
