"""The machine around the service: systemd, and the network's address."""

from __future__ import annotations

import os
import socket
import time
from contextlib import suppress

import ifaddr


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
    adapters = sorted(ifaddr.get_adapters(), key=lambda adapter: not adapter.name.startswith("wl"))
    addresses = (str(ip.ip) for adapter in adapters for ip in adapter.ips if ip.is_IPv4)
    return next((address for address in addresses if not address.startswith("127.")), None)
