"""Those who follow what happens at the table: the commentary, a recording, a simulation."""

from __future__ import annotations

from calibration.geometry import Array
from companion.referee import facts, inputs
from companion.referee.table import Table
from companion.settings import Settings
from hardware.buttons import Edge


class Listener:
    """Told of what happens, once it is in the journal. Times are the match's."""

    def fact(self, fact: facts.Fact, before: Table) -> None:
        pass

    def told(self, event: inputs.Input, at: float) -> None:
        """An input that has led to facts."""

    def settings_chosen(self, settings: Settings, at: float) -> None:
        """By the director, for the next match and those after it."""

    def corners_given(self, corners: Array, at: float) -> None:
        pass

    def edge(self, edge: Edge) -> None:
        pass

    def picture(self, picture: Array | None, at: float) -> None:
        """A frame that differs from the one before; None when the camera has stopped."""
