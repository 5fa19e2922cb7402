"""Those who follow what happens at the table: the commentary, a recording, a simulation."""

from __future__ import annotations

from calibration.geometry import Array
from companion.referee import inputs
from companion.referee.table import Decision, Table
from companion.settings import Settings
from hardware.buttons import Edge


class Listener:
    """Told of what happens, once its facts are in the journal. Times are the match's."""

    def fact(self, fact: Decision, before: Table) -> None:
        """A fact of the match, or an event of the dialogue."""

    def told(self, event: inputs.Input, at: float) -> None:
        """An input that has led to a decision."""

    def settings_chosen(self, settings: Settings, at: float) -> None:
        """By the director, for the next match and those after it."""

    def corners_given(self, corners: Array, at: float) -> None:
        pass

    def edge(self, edge: Edge) -> None:
        pass

    def picture(self, picture: Array | None, at: float, lag: float = 0) -> None:
        """A frame that differs from the one before; None when the camera has stopped."""
