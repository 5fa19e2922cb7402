import subprocess
from types import SimpleNamespace

import ifaddr
import pytest

from hardware import network


def plug_in(monkeypatch, **addresses):
    adapters = [ifaddr.Adapter(n, n, [ifaddr.IP(ip, 24, n)]) for n, ip in addresses.items()]
    monkeypatch.setattr(ifaddr, "get_adapters", lambda: adapters)


@pytest.mark.parametrize(
    ("wifi", "cable", "first"),
    [
        ("10.42.0.1", "192.168.1.5", "192.168.1.5"),
        ("10.42.0.1", "169.254.3.4", "10.42.0.1"),
        ("192.168.2.9", "192.168.1.5", "192.168.2.9"),
    ],
)
def test_every_address_is_given_with_the_widest_reach_first(monkeypatch, wifi, cable, first):
    plug_in(monkeypatch, lo="127.0.0.1", eth0=cable, wlan0=wifi)
    found = network.network_addresses()
    assert (found[0], set(found)) == (first, {wifi, cable})


@pytest.mark.parametrize(("wifi", "devices"), [("10.42.0.1", 7), ("192.168.2.9", 0)])
def test_devices_are_counted_on_the_hotspot_alone(monkeypatch, wifi, devices):
    plug_in(monkeypatch, wlan0=wifi)
    dump = b"Station 02:00:00:00:02:00 (on wlan0)\n\tinactive time:\t40 ms\n" * 7
    monkeypatch.setattr(subprocess, "run", lambda *_, **__: SimpleNamespace(stdout=dump))
    assert network.hotspot_devices() == devices
