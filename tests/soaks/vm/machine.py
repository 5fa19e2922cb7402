"""One boot of the virtual machine: its shell, its header, and its power."""

from __future__ import annotations

import base64
import shlex
import socket
import struct
import subprocess
import time
from collections.abc import Callable, Iterator
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Any

from companion.settings import PinSettings

PINS = PinSettings().model_dump()
HEADER = "/sys/module/pi_header/parameters"
_PATIENCE = 1800  # seconds: the machine runs at about a fortieth of its host's speed
_KERNEL_OPTIONS = (
    "console=ttyS0 quiet panic=-1 "
    # The rest only saves instructions.
    "mitigations=off cryptomgr.notests init_on_alloc=0 audit=0 apparmor=0 "
    "modprobe.blacklist=ata_piix,ata_generic,floppy,psmouse,pcspkr,i2c_piix4,kvm_amd,drm,dm_mod"
)
_END = b"\n--- the command's status: "
_OLED_DATA, _OLED_BYTES = 0x40, 1024


def records(path: Path) -> Iterator[tuple[str, bytes]]:
    """What guest/pi_header.c has reported. One that the power cut short never arrived."""
    sent, at = path.read_bytes(), 0
    while at + 3 <= len(sent):
        kind, length = struct.unpack_from("<cH", sent, at)
        at += 3 + length
        if at <= len(sent):
            yield kind.decode(), sent[at - length : at]


def oled_frames(path: Path) -> list[bytes]:
    whole = (data for kind, data in records(path) if kind == "I" and len(data) == _OLED_BYTES + 1)
    return [data[1:] for data in whole if data[0] == _OLED_DATA]


class Machine:
    """Leaving the `with` block cuts the power, and whatever `disk` has not flushed is lost.

    With a `system` disk, `disk` is the second. `memory` is a file from `freeze`; the system disk
    then keeps no changes. A `lying` disk only pretends to flush. Its clock is `days_behind`.
    """

    def __init__(
        self,
        folder: Path,
        disk: Path,
        header: Path,
        system: Path | None = None,
        memory: Path | None = None,
        lying: bool = False,
        days_behind: int = 0,
    ) -> None:
        self.header = header
        header.write_bytes(b"")
        nbd = folder / "disk.socket"
        nbd.unlink(missing_ok=True)
        # The disk's cache is nbdkit's, and dies with that process.
        cache = f"cache={'unsafe' if lying else 'writeback'}", "cache-min-block-size=4096"
        serve = "nbdkit", "--exit-with-parent", "-U", nbd, "--filter=cache", "file", disk, *cache
        self._disk = subprocess.Popen(serve)
        while not nbd.exists():
            assert self._disk.poll() is None, "nbdkit did not start"
            time.sleep(0.05)
        self._shell, shell = socket.socketpair()
        self._monitor, monitor = socket.socketpair()
        self._shell.settimeout(_PATIENCE)
        command = [
            *("setpriv", "--pdeathsig=KILL", "qemu-system-x86_64", "-nodefaults", "-no-reboot"),
            *("-accel", "tcg", "-cpu", "Nehalem", "-m", "1536", "-display", "none"),
            *("-icount", "shift=0"),  # time is counted in instructions, so the watchdog is fair
            *("-rtc", f"base={datetime.now(UTC) - timedelta(days_behind):%FT%T}"),
            *("-kernel", folder / "vmlinuz", "-initrd", folder / "initrd"),
            *("-append", _KERNEL_OPTIONS),
            *("-serial", f"file:{folder / 'console.log'}", "-debugcon", f"file:{header}"),
            *("-chardev", f"socket,id=monitor,fd={monitor.fileno()}", "-mon", "monitor"),
            *("-chardev", f"socket,id=shell,fd={shell.fileno()}", "-device", "virtio-serial"),
            *("-device", "virtserialport,chardev=shell"),
        ]
        if system:
            forgets = "on" if memory else "off"
            command += ["-drive", f"file={system},format=raw,if=virtio,snapshot={forgets}"]
        command += ["-drive", f"file=nbd+unix://?socket={nbd},format=raw,if=virtio"]
        if memory:
            command += ["-incoming", f"exec:cat {shlex.quote(str(memory))}"]
        with shell, monitor:
            ends = shell.fileno(), monitor.fileno()
            self._qemu = subprocess.Popen(command, stdin=subprocess.DEVNULL, pass_fds=ends)
        if memory:
            self.until("the memory", lambda: "running" in self._command("info status"), 0.1)

    def _command(self, line: str) -> str:
        self._monitor.sendall(f"{line}\n".encode())
        answer = b""
        while not (
            b"\r\n" in (after := answer.partition(line.encode())[2]) and after[-7:] == b"(qemu) "
        ):
            more = self._monitor.recv(1 << 16)
            assert more, "QEMU has stopped"
            answer += more
        return after.decode()

    def freeze(self, memory: Path) -> None:
        """Stops the machine, and saves its memory for another to go on from."""
        self._command("migrate_set_parameter max-bandwidth 10G")
        self._command(f'migrate "exec:cat >{shlex.quote(str(memory))}"')
        assert "completed" in self._command("info migrate")

    def __enter__(self) -> Machine:
        return self

    def __exit__(self, *_: object) -> None:
        for process in self._disk, self._qemu:
            process.kill()
        for process in self._disk, self._qemu:
            process.wait()
        self._shell.close()
        self._monitor.close()

    @property
    def off(self) -> bool:
        return self._qemu.poll() is not None

    def attempt(self, command: str) -> tuple[int, bytes]:
        script = f'{{ {command}\n}} </dev/null 2>&1; printf %s%03d "{_END.decode()}" $?\n'
        self._shell.sendall(script.encode())
        output = bytearray()
        while output[-len(_END) - 3 : -3] != _END:
            more = self._shell.recv(1 << 20)
            assert more, f"the machine stopped during: {command}"
            output += more
        return int(output[-3:]), bytes(output[: -len(_END) - 3])

    def run(self, command: str) -> str:
        status, output = self.attempt(command)
        text = output.decode(errors="replace")
        assert status == 0, f"{command:.200} gave {status}:\n{text}"
        return text

    def put(self, path: str, content: bytes) -> None:
        encoded = base64.b64encode(content)
        # The shell would read the text a byte at a time.
        self._shell.sendall(f"echo; head -c {len(encoded)} >/run/sent\n".encode())
        self._shell.recv(1)
        self._shell.sendall(encoded)
        self.run(f"base64 -d /run/sent >{path}.new && mv {path}.new {path}")

    def press(self, *buttons: str) -> None:
        """Returns as they are let go, which is when a press counts."""
        down, up = (
            "; ".join(f"echo {PINS[button]} {level} >{HEADER}/button" for button in buttons)
            for level in (0, 1)
        )
        self.run(f"sleep 1.1; {down}; sleep 0.1; {up}")

    def levels(self, name: str) -> list[int]:
        """Each level that an output has had."""
        pins = (data for kind, data in records(self.header) if kind == "G")
        return [level for pin, level in pins if pin == PINS[name]]

    def until(self, what: str, condition: Callable[[], Any], every: float = 1) -> Any:
        deadline = time.monotonic() + _PATIENCE
        while not (result := condition()):
            assert time.monotonic() < deadline and not self.off, f"gave up waiting for {what}"
            time.sleep(every)
        return result
