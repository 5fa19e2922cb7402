"""The desk, with the real service and journal in place of the bare referee."""

from __future__ import annotations

from collections.abc import Callable

from PIL import Image

from companion.box.rollers import SeededRoller
from companion.box.service import Devices, Service
from companion.referee.inputs import Input
from companion.referee.table import Decision, Table
from companion.settings import Settings
from companion.storage.archive import Archive
from hardware.buttons import Edge
from hardware.displays import Display
from tests.support.desk import Desk


class ServedDesk(Desk, Display):
    """It stands in for the devices too. `on_show` gets the table whenever the display changes."""

    def __init__(
        self,
        archive: Archive,
        settings: Settings,
        on_show: Callable[[Table], object] = lambda table: None,
    ) -> None:
        self.now, self._on_show = 0.0, on_show
        self.service = Service(Devices(self, self, self), archive, settings, SeededRoller(), 0)
        self.service.settle(self.now)
        self.table = self.service.table

    def tell(self, event: Input, after: float = 1.1) -> list[Decision]:
        self.now += after
        self.service.tell(event, self.now)
        self.service.settle(self.now)
        self.table = self.service.table
        return []

    def latest(self) -> None:
        return None

    def edges(self) -> list[Edge]:
        return []

    def show(self, picture: Image.Image) -> bool:
        self._on_show(self.service.table)
        return True
