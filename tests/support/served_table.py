"""A table in this process, and its page, with dice and pictures that the test chooses."""

from __future__ import annotations

import threading
import time
from collections.abc import Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import closing, contextmanager
from pathlib import Path

from companion.box.kept_terms import KeptTerms
from companion.box.last_minute import LastMinute
from companion.box.recorders import Recorder
from companion.box.rollers import ListedRoller
from companion.box.service import Devices
from companion.offline.scripted_box import ScriptedBox
from companion.referee.reading import Seating
from companion.rules import START, Position
from companion.rules.plays import moved
from companion.settings import make_settings
from companion.storage.archive import Archive
from companion.web.table.bridge import Bridge
from companion.web.table.messages import Hands, Site
from hardware.buttons import RemoteButtons
from tests.support.frames import DrawnBoard
from tests.support.virtual_table import VirtualTable

PIN = "246810"


class ServedTable(VirtualTable):
    """A has the light checkers, and `position` is from A's side."""

    def __init__(self, bridge: Bridge, box: ScriptedBox) -> None:
        super().__init__(bridge.listening.url, PIN)
        self.box, self.drawn, self._bridge = box, DrawnBoard(), bridge

    @property
    def page_process(self) -> int | None:
        return self._bridge.pid

    def show(self, position: Position = START, hand: bool = False) -> None:
        self.position, self.box.picture = position, self.drawn.picture(position, Seating(2), hand)

    def lay_move(self, *steps: tuple[int, int]) -> str:
        """The player whose roll it is moves these checkers. Returns their button."""
        button = self.turn()[2]
        flip = Position.swapped if button == "play_b" else lambda position: position
        position = flip(self.position)
        for start, end in steps:
            position = moved(position, start, end)[0]
        self.show(flip(position))
        return button

    def play(self, *steps: tuple[int, int]) -> None:
        self.press(self.lay_move(*steps))

    def roll(self) -> None:
        player = self.until(lambda state: state["phase"] == "to-roll")["player"]
        self.press(f"play_{'ab'[player]}")
        self.until(lambda state: state["phase"] == "rolled")


@contextmanager
def served_table(
    folder: Path, dice: Iterable[int] = (), record: Path | None = None, **values: object
) -> Iterator[ServedTable]:
    wake, stop, opened = threading.Event(), threading.Event(), Future()
    buttons = RemoteButtons(None, 1.1, wake)
    settings = make_settings({"players": {"a": "Ann", "b": "Bob"}} | values)

    class Box(ScriptedBox):
        def _devices(self, settings):
            return Devices(self, buttons, self)

    def run() -> None:
        with Archive(folder) as archive, closing(LastMinute(archive)) as last_minute:
            archive.open()
            listeners = [Recorder(record, KeptTerms(archive, settings), [], None)] if record else []
            listeners.append(last_minute)
            box = Box(archive, settings, ListedRoller(dice), None, listeners, time.monotonic())
            opened.set_result(box)
            while not stop.is_set():
                box.advance(time.monotonic() - box.now)
                last_minute.poll(box.service, box.now)
                bridge.poll(box.service, last_minute, box.now)
                wake.wait(0.1)
                wake.clear()

    bridge = Bridge(Site(folder, PIN, folder / "logins"), "127.0.0.1:0", Hands(buttons), wake)
    with bridge, ThreadPoolExecutor() as pool:
        running = pool.submit(run)
        try:
            yield ServedTable(bridge, opened.result(30))
        finally:
            stop.set()
            running.result()
