"""Keeping systemd informed."""

from __future__ import annotations

import os
import socket
import time
from contextlib import suppress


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
