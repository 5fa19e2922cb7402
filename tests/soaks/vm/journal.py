"""The machine's journal, read from outside, and the pictures that it accounts for."""

from __future__ import annotations

import io
import tarfile
import tempfile
from dataclasses import dataclass
from pathlib import Path

from companion.referee.dialogue.events import CameraChanged
from companion.referee.match.facts import Fact
from companion.referee.table import Table
from companion.screens.drawing import draw
from companion.screens.screen import Screen, describe
from companion.simulation.rig import OledBus
from companion.storage.archive import JOURNAL
from companion.storage.database import check_whole
from companion.storage.journal import Journal
from hardware.displays import Oled
from tests.soaks.vm.machine import Machine

DATA, UNIT = "/var/lib/backgammon-companion", "backgammon-companion"
_BUS = OledBus()
_OLED = Oled("ssd1306", lambda: _BUS)


@dataclass(frozen=True)
class Event:
    fact: Fact
    after: Table


def frame_of(screen: Screen) -> bytes:
    _OLED.show(draw(screen))
    return _BUS.frame


def frame_for(table: Table) -> bytes:
    return frame_of(describe(table))


def with_any_camera(table: Table) -> list[Table]:
    """The journal does not say whether the camera works."""
    return [table.after(CameraChanged(working), table.time) for working in (True, False)]


def read_events(machine: Machine) -> list[Event]:
    """From a copy, so that the service finds the files as the power cut left them."""
    _, archive = machine.attempt(f"(cd {DATA} && busybox tar c {JOURNAL}* 2>/dev/null)")
    if not archive.strip(b"\0"):
        return []
    events, table = [], Table()
    with tempfile.TemporaryDirectory() as scratch, tarfile.open(fileobj=io.BytesIO(archive)) as tar:
        for member in tar:
            (Path(scratch) / member.name).write_bytes(tar.extractfile(member).read())
        check_whole(Path(scratch) / JOURNAL)
        with Journal(Path(scratch) / JOURNAL) as journal:
            for number in range(1, journal.latest() + 1):
                for at, fact, *_ in journal.history(number):
                    table = table.after(fact, at)
                    events.append(Event(fact, table))
    return events
