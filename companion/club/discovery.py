"""Finding the club by mDNS."""

from __future__ import annotations

import logging
import threading
import time

from zeroconf import Error, IPVersion, ServiceBrowser, ServiceInfo, Zeroconf

SERVICE = "_bgclub._tcp.local."
_RETRY = 10  # seconds
_log = logging.getLogger(__name__)


class Announcer:
    """Call `offer` now and then: a network may come up later, or give a new address."""

    def __init__(self, name: str, port: int) -> None:
        self._name, self._port = f"club-{name}", port
        self._hosts: list[str] = []
        self._zeroconf: Zeroconf | None = None
        self._retry_at: float | None = None

    def offer(self, hosts: list[str]) -> None:
        """On the interfaces with those addresses alone. A failure is tried again later."""
        again = hosts == self._hosts
        if again and (self._retry_at is None or time.monotonic() < self._retry_at):
            return
        self.close()
        self._hosts = hosts
        if not hosts:
            return
        info = ServiceInfo(
            SERVICE,
            f"{self._name}.{SERVICE}",
            self._port,
            server=f"{self._name}.local.",
            parsed_addresses=hosts,
        )
        try:
            self._zeroconf = Zeroconf(hosts, ip_version=IPVersion.V4Only)
            self._zeroconf.register_service(info, cooperating_responders=True)
        except (OSError, Error, RuntimeError) as error:
            self._retry_at = time.monotonic() + _RETRY
            if not again:
                _log.warning("mDNS cannot be used (%s): give the boxes the club's address", error)

    def close(self) -> None:
        if self._zeroconf:
            self._zeroconf.close()
        self._zeroconf, self._hosts, self._retry_at = None, [], None


def find_clubs(seconds: float = 2) -> list[str]:
    """The HOST:PORT of each club that answers in that time."""
    names: list[str] = []
    try:
        with Zeroconf(ip_version=IPVersion.V4Only) as zeroconf:
            # Closing Zeroconf does not end a browser's thread.
            with ServiceBrowser(zeroconf, SERVICE, handlers=[lambda name, **_: names.append(name)]):
                threading.Event().wait(seconds)
            found = [zeroconf.get_service_info(SERVICE, name, 1000) for name in sorted({*names})]
    except (OSError, Error, RuntimeError):
        return []  # there is no network yet
    return [
        f"{host}:{info.port}"
        for info in found
        if info
        for host in info.parsed_addresses(IPVersion.V4Only)
    ]
