"""Reading BGBlitz's .bgf matches, through gammonview."""

from __future__ import annotations

from datetime import UTC, datetime
from typing import Any

from gvformat import convert_bgf, parse_ogid

from companion.matchfiles.formats.packed import unpacked
from companion.matchfiles.formats.parsed import (
    ParsedCall,
    ParsedGame,
    ParsedMatch,
    ParsedPosition,
    ParsedTurn,
)
from companion.rules.match import Call, Player
from companion.rules.position import BAR, START, Position, Roll, opposite
from companion.text import one_line

PROGRAM = "BGBlitz"
_CALLS = {21: Call.DOUBLE, 22: Call.TAKE, 23: Call.PASS}  # by gammonview's numbers for actions
_UNPACKED = b":)\n"


def _position(ogid: str) -> Position:
    """From player A's side, whom gammonview calls white."""
    state = parse_ogid(ogid)
    others_bar, *points, own_bar = state.board
    position = Position.of(
        {point: n for point, n in enumerate(points, 1) if n > 0} | {BAR: own_bar},
        {opposite(point): -n for point, n in enumerate(points, 1) if n < 0}
        | {BAR: abs(others_bar)},
    )
    return position if state.mover_is_white else position.swapped()


def _game(game: dict[str, Any]) -> ParsedGame:
    first = parse_ogid(game["plies"][0]["ogid_before"])
    parsed = ParsedGame((first.score_white, first.score_black), crawford=game["is_crawford"])
    position, number = START, 0
    for ply in game["plies"]:
        player, call = Player(not ply["color"]), _CALLS.get(ply["action_id"])
        if not (call or ply.get("d1")):
            continue
        number += player is Player.A or not number
        if (before := _position(ply["ogid_before"])) != position:
            parsed.items.append(ParsedPosition(before, None, player))
        position = _position(ply["ogid_after"])
        if call:
            parsed.items.append(ParsedCall(player, number, call))
        else:
            roll, after = Roll(ply["d1"], ply["d2"]), position.swapped() if player else position
            parsed.items.append(ParsedTurn(player, number, roll, None, after))
    if game["points_won"] > 0:
        parsed.winner, parsed.points = Player(game["winner"]), game["points_won"]
    return parsed


def read_bgf(data: bytes, most_bytes: int) -> ParsedMatch:
    """The players come in alphabetical order."""
    header, _, body = data.partition(b"\n")
    body = body if body.startswith(_UNPACKED) else unpacked(body, most_bytes)
    if not body.startswith(_UNPACKED):
        raise ValueError("the library would unpack it again, with no limit")
    match = convert_bgf(header + b"\n" + body)
    tags = {key.title(): one_line(match[key]) for key in ("site", "event") if match[key]}
    if match["timestamp"]:
        tags["EventDate"] = f"{datetime.fromtimestamp(match['timestamp'], UTC):%Y.%m.%d}"
    names = one_line(match["player_white"]) or "A", one_line(match["player_black"]) or "B"
    options = {rule: int(match[rule]) for rule in ("crawford", "jacoby", "beaver")}
    return ParsedMatch(names, match["match_length"], [*map(_game, match["games"])], options, tags)
