"""The machine around the service: systemd, and the network's address."""

from __future__ import annotations

import fcntl
import os
import socket
import struct
import time
from contextlib import suppress

_GET_ADDRESS = 0x8915  # SIOCGIFADDR


class Supervisor:
    """Tells systemd that the service is ready and alive. Without systemd it does nothing."""

    def __init__(self) -> None:
        address = os.environ.get("NOTIFY_SOCKET", "")
        self._address = "\0" + address[1:] if address.startswith("@") else address
        self._last: float | None = None

    def alive(self) -> None:
        """Call from the main loop, so that a stuck loop gets the service restarted."""
        now = time.monotonic()
        if self._address and (self._last is None or now - self._last >= 1):
            message = b"READY=1" if self._last is None else b"WATCHDOG=1"
            with suppress(OSError), socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as channel:
                channel.sendto(message, socket.MSG_DONTWAIT, self._address)
                self._last = now


def network_address() -> str | None:
    """This machine's IPv4 address, Wi-Fi first. Nothing is sent to find it."""
    with suppress(OSError), socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as probe:
        for _, name in sorted(socket.if_nameindex(), key=lambda item: not item[1].startswith("wl")):
            with suppress(OSError):
                answer = fcntl.ioctl(probe, _GET_ADDRESS, struct.pack("256s", name.encode()))
                if not (address := socket.inet_ntoa(answer[20:24])).startswith("127."):
                    return address
    return None
