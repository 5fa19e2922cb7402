"""The machine's addresses, and its own hotspot. Nothing is sent to find them."""

from __future__ import annotations

import re
import subprocess
from typing import NamedTuple

import ifaddr

HOTSPOT_TAKES = 7  # devices: the Pi's usual firmware turns more away, at 7 to 10
_SHARED = re.compile(r"10\.42\.\d+\.1")  # what NetworkManager gives a connection that it shares


class _Address(NamedTuple):
    adapter: str
    ip: str

    @property
    def is_hotspot(self) -> bool:
        return self.adapter.startswith("wl") and bool(_SHARED.fullmatch(self.ip))

    @property
    def rank(self) -> int:
        """Phones on the hotspot can reach the cable's address too, but not the other way round."""
        if self.is_hotspot:
            return 2
        if self.ip.startswith("169.254."):  # nothing has answered on that cable
            return 4
        return 0 if self.adapter.startswith("wl") else 1 if self.adapter.startswith("e") else 3


def _addresses() -> list[_Address]:
    adapters = ifaddr.get_adapters()
    found = (_Address(one.name, str(ip.ip)) for one in adapters for ip in one.ips if ip.is_IPv4)
    return sorted((a for a in found if not a.ip.startswith("127.")), key=lambda a: a.rank)


def network_addresses() -> list[str]:
    """IPv4, with the one that most phones can reach first."""
    return [address.ip for address in _addresses()]


def hotspot_devices() -> int:
    """How many phones and tables are on this machine's hotspot; 0 where it has none."""
    for address in _addresses():
        if address.is_hotspot:
            command = ["/usr/sbin/iw", "dev", address.adapter, "station", "dump"]
            try:
                said = subprocess.run(command, capture_output=True, timeout=2, check=False).stdout
            except (OSError, subprocess.TimeoutExpired):
                return 0
            return len(re.findall(rb"(?m)^Station ", said))
    return 0
