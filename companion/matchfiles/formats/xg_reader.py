"""Reading eXtreme Gammon's .xg matches and .xgp positions.

gammonview decodes the records. Its own conversion is not used, since that loses every play that
has no analysis, and takes a beaver for a pass. The fields that it leaves out are read here.
"""

from __future__ import annotations

import struct
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from typing import Any, TypeAlias

from gvformat.xg import read_xg as decode_records

from companion.errors import MalformedError
from companion.matchfiles.formats.game_check import result_of
from companion.matchfiles.formats.packed import unpacked
from companion.matchfiles.formats.parsed import (
    ParsedCall,
    ParsedGame,
    ParsedMatch,
    ParsedPosition,
    ParsedTurn,
)
from companion.rules.match import Call, Player
from companion.rules.plays import Step
from companion.rules.position import OFF, START, Position, Roll, opposite
from companion.text import one_line

PROGRAM = "eXtreme Gammon"
Fields: TypeAlias = dict[str, Any]

_HEADER, _THUMBNAIL_SIZE_AT, _RECORD, _KIND_AT, _LAST_KIND = 8232, 20, 2560, 8, 5
# For each kind of record: a field's name, its offset and its layout.
_FURTHER = {
    "header_match": (("variation", 96, "<i"), ("round", 1654, "258s")),
    "cube": (("beaver_answers", 24, "<2i"), ("pos_before", 36, "26b")),
    "move": (("steps", 68, "<8i"),),
}
_VARIATIONS = {1: "Nackgammon", 2: "Hypergammon", 3: "Longgammon"}
_UNLIMITED, _ILLEGAL = 99999, 2
_FIRST_DAY = datetime(1899, 12, 30)


@dataclass
class XgGame:
    """`actions` are its cube and move records in order. A move record has `dice`."""

    header: Fields
    actions: list[Fields] = field(default_factory=list)
    footer: Fields | None = None


def decode(data: bytes, most_bytes: int) -> tuple[Fields, list[XgGame]]:
    [thumbnail] = struct.unpack_from("<I", data, _THUMBNAIL_SIZE_AT)
    body = unpacked(data[_HEADER + thumbnail :], most_bytes)
    chunks = (body[at : at + _RECORD] for at in range(0, len(body) - _RECORD + 1, _RECORD))
    known = [chunk for chunk in chunks if chunk[_KIND_AT] <= _LAST_KIND]
    records, games = decode_records(data), []
    for (kind, fields), chunk in zip(records, known, strict=True):
        for name, offset, layout in _FURTHER.get(kind, ()):
            values = struct.unpack_from(layout, chunk, offset)
            fields[name] = values if values[1:] else values[0]
        if kind == "header_game":
            games.append(XgGame(fields))
        elif kind == "footer_game":
            games[-1].footer = fields
        elif kind == "cube" or (kind == "move" and all(fields["dice"])):
            games[-1].actions.append(fields)
    return dict(records)["header_match"], games


def position_of(counts: Sequence[int]) -> Position:
    """From the side whose counts are positive. Its bar comes last, and the other's first."""
    return Position.of(
        {point: n for point, n in enumerate(counts) if n > 0 and point},
        {opposite(point): -n for point, n in enumerate(counts) if n < 0 and opposite(point)},
    )


def _player(action: Fields) -> Player:
    return Player(action["actifp" if "dice" in action else "actif"] < 0)


def _turn(move: Fields, number: int, before: Position) -> ParsedTurn:
    player, roll = _player(move), Roll(*move["dice"])
    if not any(move["pos_after"]):  # the dice were thrown, and no play was given
        return ParsedTurn(player, number, roll, None)
    after, steps = position_of(move["pos_after"]), []
    for start, end in zip(move["steps"][::2], move["steps"][1::2], strict=True):
        if start < 0 or start == end:
            break
        steps.append(Step(start + 1, max(end + 1, OFF)))
    # The steps of an illegal play can fall short of what was done.
    told = result_of(before.swapped() if player else before, roll, steps) == after
    illegal = move["invalid_m"] == _ILLEGAL
    return ParsedTurn(
        player, number, roll, steps if told else None, None if told else after, illegal
    )


def _calls(cube: Fields, number: int, last: bool) -> Iterator[ParsedCall]:
    """Each answer is 0 for a pass, 1 for a take, and 2 for a redouble."""
    player, answers = _player(cube), (cube["take"], *cube["beaver_answers"])
    for call, answer in zip((Call.DOUBLE, Call.BEAVER, Call.RACCOON), answers, strict=True):
        yield ParsedCall(player, number, call)
        player = player.other
        if answer == 1 or (answer == 0 and last):
            yield ParsedCall(player, number, Call.TAKE if answer else Call.PASS)
        if answer != 2:
            return


def _game(game: XgGame) -> ParsedGame:
    header, footer = game.header, game.footer
    parsed = ParsedGame((header["score1"], header["score2"]), crawford=header["is_crawford"])
    position: Position | None = START
    number = 0  # of the line that a .mat would have it on
    for action in game.actions:
        player, last, is_move = _player(action), action is game.actions[-1], "dice" in action
        if not (is_move or action["doubled"] == 1 or len(game.actions) == 1):
            continue
        before, power = position_of(action["pos_before"]), action["cube_a" if is_move else "cube_b"]
        if before != position or (power and not parsed.items):
            cube = (2 ** min(abs(power), 12), Player(power < 0)) if power else None
            parsed.items.append(ParsedPosition(before, cube, player))
            position = before
        if is_move:
            number += player is Player.A or not number
            parsed.items.append(_turn(action, number, before))
            after = position_of(action["pos_after"]) if any(action["pos_after"]) else None
            position = after.swapped() if after and player else after
        elif action["doubled"] == 1:
            parsed.items += _calls(action, max(number + (player is Player.A), 1), last)
            number += 1
    if footer and footer["winner"] and footer["points"] > 0:
        parsed.winner, parsed.points = Player(footer["winner"] < 0), footer["points"]
    return parsed


def _text(units: str | bytes) -> str:
    data = units.encode("utf-16-le", "surrogatepass") if isinstance(units, str) else units
    return one_line(data.decode("utf-16-le", "replace").partition("\0")[0])


def as_written(header: Fields, games: Sequence[XgGame]) -> ParsedMatch:
    if header["variation"]:
        name = _VARIATIONS.get(header["variation"], "a variant")
        raise MalformedError(f"this is {name}, and only standard backgammon is read")
    if not 0 <= (length := header["match_length"]) <= _UNLIMITED:
        raise MalformedError(f"no match is played to {length}")
    tags = {"Site": header["location"], "Event": header["event"], "Round": header["round"]}
    tags = {key: text for key, units in tags.items() if (text := _text(units))}
    if header["date"] >= 1:
        played = _FIRST_DAY + timedelta(seconds=round(header["date"] * 86_400))
        tags["EventDate"] = f"{played:%Y.%m.%d}"
        tags |= {"EventTime": f"{played:%H.%M}"} if header["date"] % 1 else {}
    options = {rule: int(header[rule]) for rule in ("crawford", "jacoby")}
    options |= {"beaver": 1} if header["beaver"] else {}
    names = _text(header["player1"]) or "A", _text(header["player2"]) or "B"
    return ParsedMatch(names, length % _UNLIMITED, [*map(_game, games)], options, tags)
