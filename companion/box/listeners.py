"""Those who follow what happens at the table: the commentary, a recording, a simulation."""

from __future__ import annotations

from calibration.geometry import Array
from companion.referee import facts
from companion.referee.table import Table
from hardware.buttons import Edge


class Listener:
    """Told of what happens, once it is in the journal. Times are the match's."""

    def fact(self, fact: facts.Fact, before: Table) -> None:
        pass

    def edge(self, edge: Edge) -> None:
        pass

    def picture(self, picture: Array | None, at: float) -> None:
        """A frame that differs from the one before; None when the camera has stopped."""
