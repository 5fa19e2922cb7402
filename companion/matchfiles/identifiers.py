"""Position ID with Match ID, and XGID, for each turn of a match."""

from __future__ import annotations

import base64
from collections.abc import Iterator
from dataclasses import dataclass

from companion.errors import MalformedError
from companion.rules.cube import Cube
from companion.rules.match import CubeAction, Game, Rules, Turn
from companion.rules.position import BAR, Position, opposite


@dataclass(frozen=True)
class Identifiers:
    """The turn as it stood when the dice had been rolled."""

    position_id: str
    match_id: str
    xgid: str


def xg_board(position: Position) -> str:
    """XG's 26 letters: capitals for the mover, from the opponent's bar to the mover's."""

    def letter(own: int, other: int) -> str:
        return chr(64 + own) if own else chr(96 + other) if other else "-"

    points = (letter(position.mover[p], position.opponent[opposite(p)]) for p in range(1, BAR))
    return letter(0, position.opponent[BAR]) + "".join(points) + letter(position.mover[BAR], 0)


def from_xg_board(letters: str) -> Position:
    if len(letters) != 26:
        raise MalformedError("a position has 26 letters")
    return Position.of(
        {point: ord(c) - 64 for point, c in enumerate(letters) if c.isupper()},
        {opposite(point): ord(c) - 96 for point, c in enumerate(letters) if c.islower()},
    )


def _match_id(rules: Rules, game: Game, cube: Cube, turn: Turn) -> str:
    fields = [
        (cube.value.bit_length() - 1, 4),
        (3 if cube.owner is None else cube.owner, 2),
        (turn.player, 1),
        (game.crawford, 1),
        (1, 3),  # the game is being played
        (turn.player, 1),
        (0, 3),  # no double or resignation is on offer
        (turn.roll.high, 3),
        (turn.roll.low, 3),
        (rules.length, 15),
        (game.score[0], 15),
        (game.score[1], 15),
        (not rules.jacoby, 1),
    ]
    number = 0
    for value, bits in reversed(fields):
        number = number << bits | value % 2**bits
    return base64.b64encode(number.to_bytes(9, "little")).decode()


def _xgid(rules: Rules, game: Game, cube: Cube, turn: Turn, position: Position) -> str:
    """With the player on roll at the bottom."""
    owner = 0 if cube.owner is None else 1 if cube.owner is turn.player else -1
    options = rules.jacoby + 2 * rules.beaver if rules.money else int(game.crawford)
    scores = game.score[turn.player], game.score[turn.player.other]
    fields = (
        xg_board(position),
        cube.value.bit_length() - 1,
        owner,
        1,
        turn.roll,
        *scores,
        options,
        rules.length,
        10,
    )
    return "XGID=" + ":".join(map(str, fields))


def identify_turns(rules: Rules, game: Game) -> Iterator[Identifiers | None]:
    """For each turn; None where its position is not known."""
    cube = Cube(game.stake)
    for entry in game.entries:
        if isinstance(entry, CubeAction):
            cube = cube.after(entry)
        elif isinstance(entry, Turn):
            if (before := entry.before) is None:
                yield None
                continue
            match_id = _match_id(rules, game, cube, entry)
            yield Identifiers(before.id, match_id, _xgid(rules, game, cube, entry, before))
