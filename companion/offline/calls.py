"""The side file of a transcription: what was said at the table, and when."""

from __future__ import annotations

import re
from dataclasses import dataclass
from pathlib import Path

from companion.errors import FileError
from companion.referee import inputs
from companion.referee.reading import Colour
from companion.referee.table import Table
from companion.rules.match import Call
from companion.text import read_text

_CALL = re.compile(
    r"(?P<time>\d{1,6}(?::\d\d){0,2})\s+(?:swap\s+colou?rs|(?P<who>light|dark)\s+"
    r"(?P<what>double|take|pass|drop|beaver|raccoon|resign)e?s?"
    r"(?:\s+(?:a\s+)?(?P<size>single|gammon|backgammon)(?:\s+game)?)?)"
)


@dataclass(frozen=True)
class ListedCall:
    """With no `colour`, the players have swapped colours."""

    time: float
    colour: Colour | None
    what: str
    size: int

    def directive(self, table: Table) -> inputs.Directive:
        if self.colour is None:
            return inputs.SwapColours()
        player = table.light_player.other if self.colour else table.light_player
        if self.what == "resign":
            return inputs.Resign(player, self.size)
        return inputs.MakeCall(player, Call(self.what.replace("drop", "pass")))

    def words(self, table: Table) -> str:
        directive = self.directive(table)
        if isinstance(directive, inputs.Resign | inputs.MakeCall):
            return f"{table.name(directive.player)}: {self.what}"
        return "The players swap colours"


def read_calls(path: Path) -> list[ListedCall]:
    calls = []
    for number, line in enumerate(read_text(path, 100_000).lower().split("\n"), 1):
        if line := line.partition("#")[0].strip():
            if not (found := _CALL.fullmatch(line)):
                raise FileError(f"{path}, line {number}: write it as `12:30 light doubles`")
            parts = reversed(found["time"].split(":"))
            time = sum(int(part) * 60**power for power, part in enumerate(parts))
            size = {"gammon": 2, "backgammon": 3}.get(found["size"], 1)
            colour = Colour[found["who"].upper()] if found["who"] else None
            calls.append(ListedCall(time, colour, found["what"] or "swap", size))
    return sorted(calls, key=lambda call: call.time)
