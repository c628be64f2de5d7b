#!/usr/bin/env bash
# Runs the kernels' tests on an Ice Lake that Bochs emulates, if this CPU lacks AVX-512 or with
# --always. qemu cannot emulate AVX-512. Needs Debian or Ubuntu, and scripts/dev/install-tools.sh.
set -euo pipefail
cd "$(dirname "$0")/../../.."
# shellcheck source=scripts/dev/lib.sh
source scripts/dev/lib.sh

if [[ ${1-} != --always ]] && grep -q avx512_bitalg /proc/cpuinfo; then
    echo "This CPU has AVX-512, so cargo test has covered it."
    exit
fi

# The guest has no libraries, so the tests must be static.
tests=$(RUSTFLAGS="-C target-feature=+crt-static --cfg bochs --cfg emulated" cargo test --locked --lib --test boards --no-default-features \
    --no-run --target x86_64-unknown-linux-gnu --message-format json |
    jq --raw-output '.executable // empty')

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
mkdir -p iso root/bin root/proc root/tmp
kernel=$(apt-cache depends linux-image-cloud-amd64 | awk '/Depends: linux-image/ {print $2}')
apt-get download -qq "$kernel" 2> /dev/null
dpkg-deb --fsys-tarfile linux-image-*.deb | tar -xO --wildcards './boot/vmlinuz-*' > iso/vmlinuz
cp /usr/lib/ISOLINUX/isolinux.bin /usr/lib/syslinux/modules/bios/ldlinux.c32 iso/
cp /bin/busybox root/bin/
for test in $tests; do
    name=${test##*/}
    strip -o "root/${name%-*}" "$test"
done
cat > root/init << 'INIT'
#!/bin/busybox sh
/bin/busybox --install /bin
mount -t proc proc /proc
# A budget reserves more than the guest has, and the tests touch little of it.
echo 1 > /proc/sys/vm/overcommit_memory
export QUEENS_EXPECT_SIMD=avx512
/queens --include-ignored the_best_instruction_set vector_kernels both_routes random_cells outermost_diagonals twins \
    a_small_budget branches_change needs_too_much_memory beyond_sixteen_bits &&
    /boards on_random_boards a_full_board
echo "exit $?"
sleep 1
poweroff -f
INIT
chmod +x root/init
(cd root && find . | cpio -o -H newc --quiet) > iso/initrd
# Without clearcpuid the kernel hangs.
echo "default vmlinuz initrd=initrd console=ttyS0,115200 quiet mitigations=off cryptomgr.notests" \
    "nokaslr edd=off clearcpuid=xsaves,xsavec,pku,fsrm,aperfmperf" > iso/isolinux.cfg
xorriso -as mkisofs -quiet -o boot.iso -b isolinux.bin -no-emul-boot -boot-load-size 4 -boot-info-table iso
cat > bochsrc << 'CONFIG'
cpu: model=corei7_icelake_u, ips=100000000
megs: 512
display_library: term
boot: cdrom
ata0-master: type=cdrom, path=boot.iso, status=inserted
com1: enabled=1, mode=file, dev=serial.log
log: bochs.log
sound: driver=dummy
speaker: enabled=0
panic: action=fatal
CONFIG
echo c > debugger-input
# Bochs always exits 1, so the guest's own word counts.
TERM=xterm timeout -s KILL 2700 bochs -q -f bochsrc -rc debugger-input > screen.log 2>&1 < /dev/null &
bochs=$!
# It draws on a terminal of its own, and stalls once that is full unless somebody reads it.
until screen=$(grep -so '/dev/pts/[0-9]*' screen.log) || ! kill -0 $bochs; do sleep 1; done
{ stty raw -echo && cat; } < "$screen" > /dev/null 2>&1 || true
wait $bochs || true
# The numbers show if a renamed test has slipped past the filters.
expect $'\nexit 0' < serial.log | expect ' 19 passed' | expect ' 2 passed'
