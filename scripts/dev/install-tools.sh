#!/usr/bin/env bash
# Installs what the other scripts need beside Rust, on Debian or Ubuntu.
set -euo pipefail

packages=(shellcheck jq qemu-user gcc-aarch64-linux-gnu libc6-dev-arm64-cross
    slurmctld slurmd slurm-client munge iproute2 bsdutils procps openssh-server openssh-client
    wine wine64 gcc-mingw-w64-x86-64)
grep -q avx512_bitalg /proc/cpuinfo && [[ ${1-} != --all ]] ||
    packages+=(bochs bochsbios bochs-term vgabios isolinux syslinux-common xorriso cpio busybox-static)

as_root=()
((EUID == 0)) || as_root=(sudo)
"${as_root[@]}" apt-get update -qq
"${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -qq --yes --no-install-recommends "${packages[@]}"
