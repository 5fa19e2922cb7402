"""One turn by itself, from a reading before it and a reading after it."""

from __future__ import annotations

from dataclasses import replace

from companion.referee.following.decoder import Decoder
from companion.referee.following.history import GameTerms, History
from companion.referee.following.scene import Scene
from companion.referee.reading import Reading, Seating
from companion.rules.match import Game, Player, Rules
from companion.rules.position import Position, Roll

_LONG_AFTER = 60.0  # seconds


def decode_turn(
    before: Position, roll: Roll, first: Reading, second: Reading, seat: Seating
) -> Decoder:
    """As at a table with button dice. The first reading is taken to show the position `before`."""
    scene, terms = Scene().after(first, 1), GameTerms(Rules(), Game(rerolled=True), None)
    history = History.at(terms, scene, seat, Player.A, before, on_board=True)
    scene = scene.told(roll, 2).after(second, 3).pressed(0, 4)
    decoder = Decoder.of(terms, scene, [history])
    return decoder.after(replace(scene, time=_LONG_AFTER))
