"""Those who watch a simulated match: the tally, and whoever is looking for a fault."""

from __future__ import annotations

from calibration.geometry import Array
from companion.referee.inputs import Input
from companion.referee.table import Table


class Onlooker:
    def told(self, event: Input, at: float, table: Table) -> None:
        """Every input, whether or not anything came of it, with the table after it."""

    def drawn(self, picture: Array, at: float) -> None:
        """Every frame that differs from the one before, where there are pictures."""
