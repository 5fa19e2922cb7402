"""One line of a .mat game, split into what each player did."""

from __future__ import annotations

import re
from dataclasses import dataclass
from itertools import pairwise

from companion.errors import MalformedError
from companion.matchfiles.formats.parsed import Parsed, ParsedCall, ParsedResignation, ParsedTurn
from companion.rules.match import Call, Player
from companion.rules.plays import Step
from companion.rules.position import BAR, OFF, Position, Roll, opposite

_POINT = r"(?:bar|off|\d{1,2})"
_STEP = re.compile(rf"({_POINT}(?:\s?[/-]\s?{_POINT}\*?)+)\s?(?:\((\d)\))?\*?,?", re.I)
_RESIGNS = r"""(?:(?:wants|offers)\ to\ )?
    (?:resign(?:s|ed)?|concede[sd]?|forfeit(?:s|ed)?)(?:\ (?:a|the)\b)?
    (?:\ (?:normal|single|gammon|backgammon|game|match))*(?:\ \d{1,4}\ (?:points?|pts?))?"""
_CELL = re.compile(
    rf"""(?P<unrolled>(?:0-?0|\?\?)\s*:(?:\ {{0,8}}(?:\?+|{_RESIGNS}))?)
      | (?P<dice>\d-?\d)\s*:(?:\ {{0,8}}(?P<rolled_and_resigns>{_RESIGNS})|\s*(?:
            (?P<illegal>illegal\s+(?:play|move))(?:\s*\((?P<board>.*?;\s*)\))?
          | (?P<unknown>\?+)
          | can\s?(?:no|')t\s+move | no\s+(?:move|play)
          | (?P<steps>(?:{_STEP.pattern}\s*(?=\s|$|\d|b))+)
        ))?
      | (?P<call>double|redouble|beaver|raccoon)s?(?:\s*(?:[=-]+\s*>?|>|to)\s*(?P<value>\d{{1,5}}))?
      | (?P<take>(?:take|accept)s?)
      | (?P<drop>(?:drop|reject|decline)s?|pass(?:es)?)
      | (?P<outcome>wins?|loss?es)\s+(?P<points>\d{{1,6}})\s*(?:points?|pts?)?
        (?:\s+and\s+the\s+match)?
      | (?P<resigns>{_RESIGNS})
      | can\s?(?:no|')t\s+move | \?+
    """,
    re.I | re.X,
)
_CALLS = {
    "double": Call.DOUBLE,
    "redouble": Call.DOUBLE,
    "beaver": Call.BEAVER,
    "raccoon": Call.RACCOON,
}


@dataclass(frozen=True)
class Cell:
    """`gap` is how much space stands before it."""

    found: re.Match[str]
    gap: int

    @property
    def column(self) -> int:
        return self.found.start()

    @property
    def outcome(self) -> tuple[bool, int] | None:
        """Whether this column won, and the points."""
        word = self.found["outcome"]
        return (word[0] in "wW", int(self.found["points"])) if word else None

    def actions(self, player: Player, move: int) -> list[Parsed]:
        found = self.found
        if found["rolled_and_resigns"]:
            turn = ParsedTurn(player, move, Roll.parse(found["dice"]), None)
            return [turn, ParsedResignation(player)]
        if found["dice"]:
            steps = None if found["unknown"] or found["illegal"] else _steps(found["steps"] or "")
            board = _board(found["board"]) if found["board"] else None
            roll = Roll.parse(found["dice"])
            return [ParsedTurn(player, move, roll, steps, board, bool(found["illegal"]))]
        if found["call"]:
            call = _CALLS[found["call"].lower()]
            return [ParsedCall(player, move, call, int(found["value"] or 0) or None)]
        if found["take"] or found["drop"]:
            return [ParsedCall(player, move, Call.TAKE if found["take"] else Call.PASS)]
        return [ParsedResignation(player)] if found["resigns"] else []


def split_cells(line: str, start: int) -> list[Cell]:
    cells = []
    while rest := line[start:].strip():
        at = line.index(rest[0], start)
        if rest[0] in ";#":
            break
        found = _CELL.match(line, at)
        if not found:
            raise MalformedError(f"cannot understand {rest[:30]!r}")
        cells.append(Cell(found, at - start))
        start = at + len(found[0].rstrip())
    return cells


def read_play(text: str) -> list[Step]:
    """A play as someone types it, as `24/18 13/9*`; no text is no move."""
    if rest := _STEP.sub("", text).strip():
        raise MalformedError(f"cannot understand {rest[:30]!r}: write a play as 24/18 bar/22 6/off")
    return _steps(text)


def _point(word: str) -> int:
    point = int(word) if word.isdecimal() else BAR if word.lower() == "bar" else OFF
    if point > BAR:
        raise MalformedError(f"there is no point {point}")
    return point


def _steps(text: str) -> list[Step]:
    steps = []
    for journey, times in _STEP.findall(text):
        points = [_point(word) for word in re.findall(_POINT, journey, re.I)]
        steps += [Step(start, end) for start, end in pairwise(points)] * int(times or 1)
    return steps


def _board(text: str) -> Position:
    """From the offender's side; the marker has it from the other player's."""
    try:
        offenders_bar, *points, others_bar = map(int, text.split(";")[-29:-3])
    except ValueError:
        points = []
    if len(points) != 24:
        raise MalformedError("the position after 'Illegal play' is incomplete")
    return Position.of(
        {opposite(p): -n for p, n in enumerate(points, 1) if n < 0} | {BAR: abs(offenders_bar)},
        {p: n for p, n in enumerate(points, 1) if n > 0} | {BAR: abs(others_bar)},
    )
