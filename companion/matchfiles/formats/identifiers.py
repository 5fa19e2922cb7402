"""Position ID with Match ID, and XGID: written for any moment of a match, and read when pasted."""

from __future__ import annotations

import base64
import re
from collections.abc import Iterator
from dataclasses import dataclass

from companion.errors import MalformedError
from companion.rules.cube import Cube
from companion.rules.match import Game, Player, Rules, Turn
from companion.rules.position import BAR, Position, Roll, opposite

_XGID = re.compile(
    r"(?:(?i:xgid)\s*[=:]\s*)?(?P<board>[-a-pA-P]{26}):\d+:-?[01]:(?P<turn>-?1):(?P<dice>\w{1,2})"
    r"(?::-?\d+){0,5}"
)
_GNU_LABELS = re.compile(
    r"(?:gnu\s?(?:bg|backgammon)?\s+)?(?:position|match|gnubg|\b)\s?id\s*:?\s", re.I
)
_GNU_IDS = re.compile(r"(?P<position>[^\s:]+)(?:[\s:]+(?P<match>[A-Za-z0-9+/]{12}))?")
_DICE_BIT = 15  # in a Match ID


@dataclass(frozen=True)
class Identifiers:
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


def _match_id(rules: Rules, game: Game, cube: Cube, player: Player, roll: Roll | None) -> str:
    fields = [
        (cube.value.bit_length() - 1, 4),
        (3 if cube.owner is None else cube.owner, 2),
        (player, 1),
        (game.crawford, 1),
        (1, 3),  # the game is being played
        (cube.offer.player.other if cube.offer else player, 1),
        (cube.offer is not None, 1),
        (0, 2),  # no resignation is on offer
        (roll.high if roll else 0, 3),
        (roll.low if roll else 0, 3),
        (rules.length, 15),
        (game.score[0], 15),
        (game.score[1], 15),
        (not rules.jacoby, 1),
    ]
    number = 0
    for value, bits in reversed(fields):
        number = number << bits | value % 2**bits
    return base64.b64encode(number.to_bytes(9, "little")).decode()


def identify(
    rules: Rules, game: Game, cube: Cube, player: Player, position: Position, roll: Roll | None
) -> Identifiers:
    """With `player` on roll, as the position's mover and at the bottom of XG's board."""
    fields = (
        xg_board(position),
        cube.value.bit_length() - 1,
        0 if cube.owner is None else 1 if cube.owner is player else -1,
        1,
        roll or ("D" if cube.offer else "00"),
        game.score[player],
        game.score[player.other],
        rules.jacoby + 2 * rules.beaver if rules.money else int(game.crawford),
        rules.length,
        10,
    )
    match_id = _match_id(rules, game, cube, player, roll)
    return Identifiers(position.id, match_id, "XGID=" + ":".join(map(str, fields)))


def identify_turns(rules: Rules, game: Game) -> Iterator[Identifiers | None]:
    """Each turn as it stood when the dice had been rolled; None where that is not known."""
    cube = Cube(game.stake)
    for entry in game.entries:
        cube = cube.after(entry)
        if isinstance(entry, Turn):
            before = entry.before
            yield identify(rules, game, cube, entry.player, before, entry.roll) if before else None


def read_pasted(text: str) -> tuple[Position, Roll]:
    """An XGID, or a Position ID and perhaps its Match ID; then a roll, unless the ID has one."""
    text = _GNU_LABELS.sub(" ", text[:200]).strip()
    if found := _XGID.match(text):
        position, dice = from_xg_board(found["board"]), found["dice"]
        position = position.swapped() if found["turn"] == "-1" else position
    elif not re.match(r"(?i:xgid)\s*[=:]", text) and (found := _GNU_IDS.match(text)):
        position, dice = Position.from_id(found["position"]), ""
        if found["match"]:
            number = int.from_bytes(base64.b64decode(found["match"]), "little") >> _DICE_BIT
            dice = f"{number & 7}{number >> 3 & 7}"
    else:
        raise MalformedError(f"{text[:70]!r} is not a Position ID or a whole XGID")
    if given := text[found.end() :].strip():
        return position, Roll.parse(given)
    if not dice.strip("0DBR"):
        raise MalformedError("this ID holds no dice: give a roll after it, as 31")
    return position, Roll.parse(dice)
