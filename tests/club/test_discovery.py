"""With the real zeroconf on no interface at all, so that nothing is sent."""

import threading
import time
from types import SimpleNamespace

from zeroconf import Zeroconf

from companion.club import discovery


def test_a_search_leaves_no_thread_behind(monkeypatch):
    monkeypatch.setattr(discovery, "Zeroconf", lambda **_: Zeroconf([], unicast=True))
    before = set(threading.enumerate())
    assert [discovery.find_clubs(0.01) for _ in range(3)] == [[], [], []]
    assert set(threading.enumerate()) <= before


def test_an_announcement_that_fails_is_tried_again_and_logged_once(monkeypatch, caplog):
    now, tries, announced = [time.monotonic()], [], []

    def zeroconf(hosts, ip_version):
        tries.append(hosts)
        if len(tries) < 3:
            raise OSError("no such device")
        return SimpleNamespace(register_service=lambda info, **_: announced.append(info.port))

    monkeypatch.setattr(discovery, "Zeroconf", zeroconf)
    monkeypatch.setattr(discovery, "time", SimpleNamespace(monotonic=lambda: now[0]))
    announcer = discovery.Announcer("test", 8090)
    for _ in range(100):
        announcer.offer(["127.0.0.1"])
        now[0] += 1
    assert (len(tries), announced, len(caplog.records)) == (3, [8090], 1)
