#!/bin/sh
# image.sh FOLDER PYTHON: runs the installer from FOLDER/source on a copy of FOLDER/base, and makes
# FOLDER/disk.img, vmlinuz and initrd of the result. Run it under `unshare --mount`.
set -eu
here=$(cd "$(dirname "$0")" && pwd)
folder=$1 python=$2 root=$1/root
rm -rf "$root"
cp -a "$folder/base" "$root"
kernel=$(ls "$root/lib/modules")
mount -t proc proc "$root/proc"
mount --rbind /dev "$root/dev"
mount --make-rslave "$root/dev"
inside() {
    env -i PATH=/usr/sbin:/usr/bin:/usr/local/bin HOME=/root LANG=C.UTF-8 chroot "$root" "$@"
}

echo "== Wheels, since the machine has no network"
"$python" -c 'import sys, tomllib
print(*tomllib.load(open(sys.argv[1], "rb"))["project"]["dependencies"], sep="\n")' \
    "$folder/source/pyproject.toml" >"$folder/requirements.txt"
"$python" -m pip download -q --dest "$root/srv/wheels" --only-binary :all: --python-version 3.11 \
    --platform manylinux_2_34_x86_64 --platform manylinux_2_28_x86_64 \
    --platform manylinux2014_x86_64 -r "$folder/requirements.txt" numpy==1.24.2 hatchling lgpio
printf '[global]\nno-index = true\nfind-links = /srv/wheels\n' >"$root/etc/pip.conf"

echo "== What a Pi has: the header, its groups and rules, and two packages of its own archive"
mkdir "$root/tmp/module"
cp "$here/guest/pi_header.c" "$root/tmp/module"
echo 'obj-m := pi_header.o' >"$root/tmp/module/Kbuild"
inside make -s -C "/lib/modules/$kernel/build" M=/tmp/module
cp "$root/tmp/module/pi_header.ko" "$root/lib/modules/$kernel/"
inside depmod "$kernel"
echo pi_header >"$root/etc/modules-load.d/pi.conf"
for group in gpio i2c spi; do inside groupadd --system --force $group; done
printf 'SUBSYSTEM=="%s", GROUP="%s", MODE="0660"\n' gpio gpio i2c-dev i2c spidev spi \
    >"$root/etc/udev/rules.d/99-pi.rules"
mkdir -p "$root/boot/firmware" "$root/usr/lib/systemd/journald.conf.d" "$root/srv/debs"
touch "$root/boot/firmware/config.txt" "$root/boot/firmware/cmdline.txt"
printf '[Journal]\nStorage=volatile\n' >"$root/usr/lib/systemd/journald.conf.d/40-volatile.conf"
# shellcheck disable=SC2016 # the script's own argument
printf '#!/bin/sh\niw reg set "$3"\n' | install /dev/stdin "$root/usr/bin/raspi-config"
inside useradd --create-home director
chmod 700 "$root/home/director"

modules=usr/lib/python3/dist-packages
mkdir -p "$root/tmp/python3-picamera2/$modules"
cp "$here/guest/picamera2.py" "$root/tmp/python3-picamera2/$modules"
"$python" -m zipfile -e "$root"/srv/wheels/lgpio-*.whl "$root/tmp/python3-lgpio/$modules"
for package in python3-picamera2 python3-lgpio; do
    printf '%s\n' "Package: $package" "Version: 1" "Architecture: amd64" "Maintainer: none" \
        "Depends: python3-numpy" "Description: from Raspberry Pi's archive" |
        install -D -m 644 /dev/stdin "$root/tmp/$package/DEBIAN/control"
    dpkg-deb --build "$root/tmp/$package" "$root/srv/debs/$package.deb"
done
(cd "$root/srv/debs" && dpkg-scanpackages . >Packages)
echo 'deb [trusted=yes] file:/srv/debs ./' >"$root/etc/apt/sources.list.d/pi.list"

echo "== The installer"
cp -a "$folder/source" "$root/srv/source"
inside /srv/source/systemd/install.sh
inside apt-get clean

echo "== The disk"
cp "$here/guest/test-shell.service" "$root/etc/systemd/system"
inside systemctl --quiet enable test-shell.service
# Every instruction is emulated, so what the test has no use for is not started.
inside systemctl --quiet disable NetworkManager wpa_supplicant cron
inside systemctl --quiet mask getty.target timers.target networking.service e2scrub_reap.service
echo '/dev/vda / ext4 defaults,noatime 0 1' >"$root/etc/fstab"
inside systemd-machine-id-setup

ramdisk=$root/tmp/ramdisk count=10
mkdir -p "$ramdisk/modules" "$ramdisk/dev" "$ramdisk/root"
cp "$root/bin/busybox" "$here/guest/init" "$ramdisk"
for module in $(inside modprobe -S "$kernel" --show-depends -a virtio_pci virtio_blk virtio_console \
    crc32c_generic ext4 | awk '!seen[$2]++ && $1 == "insmod" { print $2 }'); do
    cp "$root$module" "$ramdisk/modules/$((count += 1)).ko"
done
inside sh -c 'cd /tmp/ramdisk && find . | cpio --quiet -o -H newc' >"$folder/initrd"
cp "$root/boot/vmlinuz-$kernel" "$folder/vmlinuz"
umount -l "$root/proc" "$root/dev"
rm -rf "${root:?}"/tmp/* "$root"/usr/src/*
mke2fs -q -F -t ext4 -E lazy_itable_init=0 -d "$root" "$folder/disk.unfinished" 5G
rm -rf "$root"
mv "$folder/disk.unfinished" "$folder/disk.img"
