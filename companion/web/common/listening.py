"""The socket at which a page listens, and the addresses by which it is reached."""

from __future__ import annotations

import math
import socket
import time
from collections.abc import Callable, Mapping
from typing import TypeAlias

from companion.errors import DeviceError
from hardware.network import network_addresses

# Tells the user where a page is: as a JSON object, and in words.
Announce: TypeAlias = Callable[[Mapping[str, object], str], None]
_LOOK_EVERY = 5  # seconds: a network may come up later


class Listening:
    """At `HOST:PORT`; port 0 takes any that is free."""

    def __init__(self, address: str) -> None:
        host, _, port = address.partition(":")
        try:
            self.socket = socket.create_server((host, int(port)), backlog=1024)
        except OSError as error:
            raise DeviceError(f"the page cannot listen at {address}: {error.strerror}") from error
        # Connections inherit this. Without it each answer waits 40 ms for an acknowledgement.
        self.socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self._host, self.port = self.socket.getsockname()
        self._hosts: list[str] = []
        self._looked_at = -math.inf

    @property
    def hosts(self) -> list[str]:
        """Those that a phone can reach, the likeliest first."""
        if time.monotonic() - self._looked_at > _LOOK_EVERY:
            hosts = network_addresses() if self._host == "0.0.0.0" else [self._host]
            self._hosts = [host for host in hosts if not host.startswith("127.")]
            self._looked_at = time.monotonic()
        return self._hosts

    @property
    def links(self) -> list[str]:
        return [f"http://{host}:{self.port}" for host in self.hosts]

    @property
    def link(self) -> str:
        """Empty while there is none."""
        return next(iter(self.links), "")

    @property
    def url(self) -> str:
        own = "127.0.0.1" if self._host == "0.0.0.0" else self._host
        return self.link or f"http://{own}:{self.port}"

    @property
    def in_words(self) -> str:
        return " and ".join(self.links or [self.url])
