#!/bin/sh
# base.sh FOLDER: makes FOLDER/base, a Debian 12 system that has never seen the installer.
set -eu
root=$1/base.unfinished
rm -rf "$root"

# What Raspberry Pi OS Lite has, and the tools to make a header, a webcam and a Wi-Fi network.
packages=systemd,systemd-sysv,udev,dbus,kmod,python3,iproute2,procps,e2fsprogs,ca-certificates
packages=$packages,network-manager,wpasupplicant,dnsmasq-base,iw,rfkill,wireless-regdb
packages=$packages,linux-image-amd64,linux-headers-amd64,tiny-initramfs,busybox-static,make,cpio
mmdebstrap --variant=important --include="$packages" --dpkgopt=force-unsafe-io \
    --dpkgopt='path-exclude=/usr/share/doc/*' --dpkgopt='path-exclude=/usr/share/locale/*' \
    bookworm "$root"
mv "$root" "$1/base"
