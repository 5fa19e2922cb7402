#!/bin/sh
# arm64.sh FOLDER PYTHON: the tests of the vision and the rules in FOLDER/source, on Debian 13's
# arm64 Python and numpy and the arm64 wheels, under qemu-user. Good for answers, not for timings.
set -eu
folder=$1 python=$2 root=$1/arm64
shift 2

if [ ! -e "$root/ready" ]; then
    rm -rf "$root"
    mmdebstrap --variant=extract --architectures=arm64 \
        --include=python3,python3-numpy,libstdc++6,base-files trixie "$root"
    "$python" -c 'import sys, tomllib
print(*tomllib.load(open(sys.argv[1], "rb"))["project"]["dependencies"], sep="\n")' \
        "$folder/source/pyproject.toml" >"$root/requirements.txt"
    "$python" -m pip install -q --no-compile --target "$root/wheels" --only-binary :all: \
        --python-version 3.13 --platform manylinux_2_34_aarch64 --platform manylinux_2_28_aarch64 \
        --platform manylinux2014_aarch64 -r "$root/requirements.txt" pytest hypothesis playwright
    rm -rf "$root"/wheels/numpy* # on a Pi it is the system's
    touch "$root/ready"
fi

# ONNX Runtime reads this, and crashes on the host's.
features='fp asimd aes pmull sha1 sha2 crc32 atomics fphp asimdhp cpuid asimdrdm lrcpc asimddp'
for core in $(seq 0 $(($(nproc --all) - 1))); do
    printf '%s\t: %s\n' processor "$core" Features "$features" 'CPU implementer' 0x41 \
        'CPU architecture' 8 'CPU variant' 0x4 'CPU part' 0xd0b 'CPU revision' 1
    echo
done >"$root/proc/cpuinfo"

cd "$folder/source"
libraries=$root/usr/lib/aarch64-linux-gnu
# The Pi 5's processor. Packages are only unpacked, so nothing has chosen a BLAS.
exec qemu-aarch64 -cpu cortex-a76 -L "$root" -E PYTHONHOME="$root/usr" -E PYTHONPATH="$root/wheels" \
    -E LD_LIBRARY_PATH="$libraries:$libraries/blas:$libraries/lapack" \
    "$root/usr/bin/python3" -m pytest -p no:cacheprovider "$@"
