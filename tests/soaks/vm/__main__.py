"""The installed box in a virtual machine: `sudo make vm-test`. docs/pi.md says what it covers.

python -m tests.soaks.vm [--folder build/vm] [--cuts 50] [--boots 5] [STAGE...]

It goes on from where it was stopped, and begins again when the product's files have changed.
"""

from __future__ import annotations

import argparse
import hashlib
import os
import shutil
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path

from tests.soaks.vm.checks import BOOTS
from tests.soaks.vm.machine import Machine
from tests.soaks.vm.power_cuts import LostError, PowerCuts, QuickPowerCuts

HERE = Path(__file__).parent
STAGES = *BOOTS, "cuts", "control", "boots", "arm64"
_PRODUCT = "companion", "calibration", "hardware", "systemd", "pyproject.toml"
_PROGRAMS = "qemu-system-x86_64", "qemu-aarch64", "nbdkit", "mmdebstrap", "dpkg-scanpackages"
_PACKAGES = "qemu-system-x86 qemu-user nbdkit mmdebstrap dpkg-dev"


def _copy_source(folder: Path) -> None:
    source, digest = folder / "source", hashlib.sha256()
    shutil.rmtree(source, ignore_errors=True)
    source.mkdir(parents=True)
    for name in *_PRODUCT, "README.md", "tests":
        if (path := HERE.parents[2] / name).is_dir():
            shutil.copytree(path, source / name, ignore=shutil.ignore_patterns("__pycache__"))
        else:
            shutil.copy(path, source)
    for path in sorted(source.rglob("*")):
        if path.is_file() and path.relative_to(source).parts[0] in _PRODUCT:
            digest.update(path.read_bytes())
    stamp = folder / "runs" / digest.hexdigest()
    if not stamp.exists():
        shutil.rmtree(folder / "runs", ignore_errors=True)
        (folder / "disk.img").unlink(missing_ok=True)
        stamp.mkdir(parents=True)


def _make_image(folder: Path) -> None:
    if not (folder / "base").exists():
        subprocess.run([HERE / "base.sh", folder], check=True)
    if not (folder / "disk.img").exists():
        subprocess.run(
            ["unshare", "--mount", HERE / "image.sh", folder, sys.executable], check=True
        )


def _boot(folder: Path, name: str) -> str:
    disk, names = folder / "runs/used.img", [*BOOTS]
    if name == names[0]:
        subprocess.run(["cp", "--sparse=always", folder / "disk.img", disk], check=True)
    else:
        _run_once(folder, names[names.index(name) - 1], None)
    with Machine(
        folder, disk, folder / f"runs/{name}.bin", days_behind=7 * (name == "date")
    ) as machine:
        for check in BOOTS[name]:
            print(f"  {check.__name__.replace('_', ' ')}", flush=True)
            check(machine)
    return f"{len(BOOTS[name])} checks passed"


def _control(folder: Path) -> str:
    """The test must be able to fail."""
    try:
        QuickPowerCuts(folder, lying=True).run(3)
    except LostError as error:
        return f"a disk that only pretends to flush is caught: {error}"
    raise AssertionError("a disk that only pretends to flush was not caught")


def _run_once(folder: Path, stage: str, options: argparse.Namespace | None) -> str:
    _make_image(folder)
    if stage in ("cuts", "boots"):  # these keep their own count, and can be asked for more
        cuts = QuickPowerCuts(folder) if stage == "cuts" else PowerCuts(folder)
        return f"nothing shown was lost: {dict(cuts.run(getattr(options, stage)))}"
    if not (result := folder / f"runs/{stage}.txt").exists():
        result.write_text(_control(folder) if stage == "control" else _boot(folder, stage))
    return result.read_text()


@contextmanager
def _arm64_meanwhile(folder: Path) -> Iterator[None]:
    """These tests take as long as all the other stages, and need no machine."""
    result, log = folder / "runs/arm64.txt", folder / "runs/arm64.log"
    if result.exists():
        yield
    else:
        command = HERE / "arm64.sh", folder, sys.executable, "tests/vision", "tests/rules"
        with log.open("w") as file, subprocess.Popen(command, stdout=file, stderr=file) as tests:
            try:
                yield
                print(f"{time.strftime('%T')} arm64, which is logged in {log}", flush=True)
                assert tests.wait() == 0, f"the tests on arm64 failed: see {log}"
            finally:
                tests.kill()
        result.write_text(log.read_text().splitlines()[-1].strip("= "))
    print(f"arm64: {result.read_text()}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m tests.soaks.vm")
    parser.add_argument("stages", nargs="*", metavar="STAGE", help=", ".join(STAGES))
    parser.add_argument("--folder", type=Path, default=Path("build/vm"), help="needs 15 GB")
    parser.add_argument("--cuts", type=int, default=50, help="from a frozen machine")
    parser.add_argument("--boots", type=int, default=5, help="cuts with a whole boot after each")
    options = parser.parse_args()
    if unknown := set(options.stages) - set(STAGES):
        parser.error(f"there is no stage {unknown.pop()}: choose from {', '.join(STAGES)}")
    if os.geteuid() != 0:
        parser.error("the image is made in a chroot: run it with sudo")
    if not all(map(shutil.which, _PROGRAMS)):
        parser.error(f"it needs: sudo apt install {_PACKAGES}")
    _copy_source(folder := options.folder.resolve())
    stages = options.stages or STAGES
    with _arm64_meanwhile(folder) if "arm64" in stages else nullcontext():
        for stage in (stage for stage in stages if stage != "arm64"):
            print(f"{time.strftime('%T')} {stage}", flush=True)
            print(f"{stage}: {_run_once(folder, stage, options)}", flush=True)


if __name__ == "__main__":
    main()
