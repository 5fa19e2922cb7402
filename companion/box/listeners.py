"""Those who follow what happens at the table: the commentary, a recording, a simulation."""

from __future__ import annotations

from calibration.geometry import Array
from companion.referee import inputs
from companion.referee.table import Decision, Table
from companion.settings import Settings
from hardware.buttons import Edge
from hardware.feed import Frame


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

    def frame(self, frame: Frame, at: float, changed: bool, read: bool) -> None:
        """Every one, with whether it differs from the last, and whether the networks read it."""

    def camera_stopped(self, at: float) -> None:
        pass
