"""A club table with nobody at it: the real service, journal and link, and players who press."""

from __future__ import annotations

import math
from contextlib import ExitStack
from pathlib import Path
from random import Random
from typing import Self

from PIL import Image

from companion.box.club_connection import ClubConnection
from companion.box.club_link import ClubLink
from companion.box.rollers import SeededRoller
from companion.box.service import Devices, Service
from companion.referee.inputs import BothPressed, CameraReport, Input, Key, Press, Sight, Tick
from companion.referee.match.state import Phase
from companion.referee.reading import Seating
from companion.referee.table import Table
from companion.rules.match import Player
from companion.rules.position import START, Position, pips
from companion.settings import Settings
from companion.simulation.perfect_camera import reading_of
from companion.simulation.tactics import sensible_play
from companion.storage.archive import Archive
from hardware.buttons import Edge
from hardware.displays import Display

_SEATING_OF_A = Seating(0)


class _NoDevices(Display):
    def latest(self) -> None:
        return None

    def edges(self) -> list[Edge]:
        return []

    def show(self, picture: Image.Image) -> bool:
        return True


class VirtualClubTable:
    """Each `act` is one step of the club's match, if there is one. It resumes from its folder."""

    def __init__(self, folder: Path, server: str, rng: Random, heartbeat: float = 1) -> None:
        self._rng, self._now, self._stack = rng, 0.0, ExitStack()
        self.archive = self._stack.enter_context(Archive(folder))
        self.archive.open()
        none = _NoDevices()
        self.service = Service(
            Devices(none, none, none), self.archive, Settings(), SeededRoller(), 0
        )
        self.service.settle(0)
        self.link = self._stack.enter_context(ClubConnection(server, folder, heartbeat=heartbeat))
        self._club_link = ClubLink(self.service, self.archive.journal, self.link)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._stack.close()

    @property
    def table(self) -> Table:
        return self.service.table

    @property
    def code(self) -> str:
        """That on its display, while it waits to be approved."""
        exchange = self.link.exchange
        return exchange.answer.code if exchange else ""

    def tell(self, *events: Input) -> None:
        for event in events:
            self._now += 1.1  # longer than any reflex
            self.service.tell(event, self._now)
            self.service.settle(self._now)

    def listen(self) -> None:
        self._now += 0.25
        self._club_link.poll(self._now)
        self.service.settle(self._now)

    def _show(self, position: Position, seating: Seating) -> None:
        self.tell(*[Sight(reading_of(position, seating, self.table.position), math.inf)] * 3)

    def _behind_by(self, player: Player) -> int:
        position = self.table.position or START
        lead = pips(position.mover) - pips(position.opponent)
        return lead if player is self.table.player else -lead

    def act(self) -> None:
        self.listen()
        table, player = self.table, self.table.player
        if not table.ticket:
            return
        self.tell(Tick(), CameraReport(working=True))
        if table.question:
            self.tell(Press(Key.PAUSE))
        elif table.phase is Phase.SEATING:
            first = self._rng.choice(list(Player))
            self.tell(Press(Key.CUBE, first), Press(Key.PLAY, first), Press(Key.PLAY, first.other))
        elif table.phase is Phase.SET_UP:
            self._show(START, _SEATING_OF_A)
        elif table.phase in (Phase.OPENING, Phase.GAME_OVER):
            self.tell(BothPressed(Key.PLAY))
        elif table.phase is Phase.DOUBLED:
            passes = self._behind_by(player.other) > 30
            self.tell(
                *[Press(Key.CUBE, player.other)] * 2 if passes else [Press(Key.PLAY, player.other)]
            )
        elif table.phase is Phase.TO_ROLL:
            doubles = self._behind_by(player) < -20 and self._rng.random() < 0.3
            self.tell(*[Press(Key.CUBE, player)] * 2 if doubles else [Press(Key.PLAY, player)])
        elif table.position and table.roll:
            self.tell(Press(Key.PLAY, player))
            result = sensible_play(table.position, table.roll, self._rng)
            self._show(result, _SEATING_OF_A.swapped() if player else _SEATING_OF_A)
        self.listen()
