"""Matches written as eXtreme Gammon and BGBlitz lay their files out."""

import gzip
import struct
import zlib

from companion.matchfiles.review.recheck import steps_of
from companion.rules.match import Call, CubeAction, Player, Turn
from companion.rules.moments import moments
from companion.rules.plays import legal_results

NOT_ANALYSED = -1000.0
_ANSWERS = {Call.PASS: 0, Call.TAKE: 1, Call.BEAVER: 2, Call.RACCOON: 2}


def record(kind, *fields):
    """Each field is an offset, a layout and its values."""
    data = bytearray(2560)
    data[8] = kind
    for offset, layout, *values in fields:
        struct.pack_into(f"<{layout}", data, offset, *values)
    return bytes(data)


def counts(position):
    points = [position.mover[p] - position.opponent[25 - p] for p in range(1, 25)]
    return [-position.opponent[25], *points, position.mover[25]]


def header(names, length, *fields):
    units = [name.encode("utf-16-le") for name in names]
    return record(
        0,
        *((92, "i", length or 99999), (100, "?", True), (128, "d", 46000.75)),
        *((880, "258s", units[0]), (1138, "258s", units[1]), *fields),
    )


def cube_record(player, position, answers=(), power=0):
    return record(
        2,
        (12, "6i", 1 - 2 * player, bool(answers), *[*answers, -1, -1, -1][:3], power),
        (36, "26b", *counts(position)),
        (200, "d", NOT_ANALYSED),
    )


def move_record(turn, position, loss=None, power=0):
    """With a `loss`, the play was that much worse than some other."""
    steps = [at - 1 for step in steps_of(turn) or () for at in step[:2]]
    fields = [
        (9, "52b", *counts(position), *(counts(turn.after) if turn.after else [0] * 26)),
        (
            64,
            "12i",
            1 - 2 * turn.player,
            *[*steps, *[-1] * 8][:8],
            turn.roll.high,
            turn.roll.low,
            power,
        ),
        (2312, "2d", NOT_ANALYSED, NOT_ANALYSED),
    ]
    others = [after for after in legal_results(turn.before, turn.roll) if after != turn.after]
    if loss is not None and others:
        fields += [(120, "i", 2), (192, "52b", *counts(others[0]), *counts(turn.after))]
        fields += [(1432, "f", 0), (1460, "f", -loss), (2312, "2d", -loss, 0.1), (2472, "i", 2)]
    return record(3, *fields)


def packed(*records):
    return b"RGMH".ljust(8232, b"\0") + zlib.compress(b"".join(records))


def as_xg(match, losses=(None, None)):
    """Each of a player's plays loses that much equity."""
    records = [header(match.names, match.rules.length)]
    for game in match.games:
        records.append(record(1, (12, "2i?", *game.score, game.crawford)))
        for step, (entry, moment) in enumerate(zip(game.entries, moments(game), strict=False)):
            if isinstance(entry, Turn):
                records.append(move_record(entry, moment.position, losses[entry.player]))
            elif entry.call is Call.DOUBLE:
                replies = (
                    e for e in game.entries[step + 1 : step + 4] if isinstance(e, CubeAction)
                )
                answers = [_ANSWERS[reply.call] for reply in replies]
                records.append(cube_record(entry.player, moment.position, answers))
        if game.result:
            records.append(record(4, (24, "2i", 1 - 2 * game.result.winner, game.result.points)))
    return packed(*records)


def _smile(value):
    if isinstance(value, dict):
        items = (bytes([0x7F + len(k)]) + k.encode() + _smile(v) for k, v in value.items())
        return b"\xfa" + b"".join(items) + b"\xfb"
    if isinstance(value, list):
        return b"\xf8" + b"".join(map(_smile, value)) + b"\xf9"
    if isinstance(value, str):
        return b"\xe4" + value.encode() + b"\xfc"
    if isinstance(value, bool):
        return b"\x23" if value else b"\x22"
    return bytes([0x24, 0x80 | (value * 2 if value >= 0 else -1 - value * 2)])


def _bgf_entry(entry):
    player = {"player": -1 if entry.player is Player.A else 1}
    if isinstance(entry, CubeAction):
        decision = {"hasDoubled": True, "hasAccepted": True}
        return player | {"from": [-1] * 4, "equity": {"cubeDecision": decision}}
    starts, ends = (
        [*side, -1, -1, -1][:4] for side in zip(*(s[:2] for s in steps_of(entry)), strict=True)
    )
    return player | {"red": entry.roll.high, "green": entry.roll.low, "from": starts, "to": ends}


def as_bgf(match):
    """For a match in which every roll can be played, and every double is taken."""
    start = [2, 0, 0, 0, 0, -5, 0, -3, 0, 0, 0, 5, -5, 0, 0, 0, 3, 0, 5, 0, 0, 0, 0, -2, 0, 0]
    games = [
        {
            **dict(zip(("scoreGreen", "scoreRed"), game.score, strict=True)),
            "initial": {"points": start},
            "moves": [*map(_bgf_entry, game.entries)],
            "wonPoints": game.result.points,
        }
        for game in match.games
    ]
    data = dict(
        zip(
            ("nameGreen", "nameRed", "finalGreen", "finalRed"),
            (*match.names, *match.score),
            strict=True,
        )
    )
    data |= {
        "matchlen": match.rules.length,
        "useCrawford": True,
        "date": "2026.03.14",
        "games": games,
    }
    first_line = b'{"format":"BGF","version":"1.0","compress":true,"useSmile":true}\n'
    return first_line + gzip.compress(b":)\n\0" + _smile(data))
