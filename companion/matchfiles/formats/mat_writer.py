"""A match as a .mat file, in the dialect of eXtreme Gammon that GNU Backgammon also reads."""

from __future__ import annotations

import re

from companion.matchfiles.formats.identifiers import xg_board
from companion.rules.cube import Cube
from companion.rules.match import (
    Call,
    CubeAction,
    Ending,
    Game,
    Match,
    Placement,
    Player,
    Standing,
    Turn,
)
from companion.rules.plays import legal_results
from companion.rules.position import BAR, Position, opposite
from companion.text import one_line

_LEFT_WIDTH = 28
# Turns that were not verified are listed by number in tags such as "G2 Unverified".
STANDING_TAGS = {
    Standing.UNVERIFIED: "Unverified",
    Standing.UNSEEN: "Unseen",
    Standing.INFERRED: "Inferred",
}
_FIRST_TAGS = "Site", "Match ID", "Event", "Round"


def column_name(name: str) -> str:
    """The name as it can stand above a column, where other programs split at `:` and `Game `."""
    plain = one_line(re.sub(r"[:;]", " ", name)).replace("Game ", "Game_")
    return plain.encode()[:28].decode(errors="ignore").strip() or "?"


def _tags(match: Match) -> dict[str, str]:
    rules, given = match.rules, dict(match.tags)
    switches = (
        {"Jacoby": rules.jacoby, "Beaver": rules.beaver}
        if rules.money
        else {"Crawford": rules.crawford}
    )
    unusual = {
        "Holland": rules.holland,
        "Raccoon": rules.raccoon,
        "OpeningReroll": rules.opening_reroll,
    }
    switches |= {key: on for key, on in unusual.items() if on}
    tags = {key: given[key] for key in _FIRST_TAGS if key in given}
    tags |= {"Player 1": match.names[0], "Player 2": match.names[1]} | given
    tags |= {"Variation": "Backgammon"} | {
        key: "On" if on else "Off" for key, on in switches.items()
    }
    tags["CubeLimit"] = "4096" if rules.cube else "1"
    if rules.automatic_doubles:
        tags["AutomaticDoubles"] = str(rules.automatic_doubles)
    return tags


def _board_marker(match: Match, game: Game, cube: Cube, turn: Turn, after: Position) -> str:
    """The position after a play that steps cannot describe, seen by the player next on roll."""
    next_up = turn.player.other
    names = (
        re.sub(r"[()]", "", column_name(match.names[p])) or "?" for p in (next_up, turn.player)
    )
    owner = 0 if cube.owner is None else 1 if cube.owner is next_up else -1
    points = (after.opponent[p] - after.mover[opposite(p)] for p in range(1, BAR))
    fields = (
        *(
            match.rules.length,
            int(match.rules.jacoby),
            1,
            0,
            int(turn.player),
            *names,
            int(game.crawford),
        ),
        *(game.score[next_up], game.score[turn.player], cube.value, owner),
        *(-after.mover[BAR], *points, after.opponent[BAR], 0, 0),
    )
    return f"Illegal play ({''.join(f'{field};' for field in fields)})"


def _play(match: Match, game: Game, cube: Cube, turn: Turn) -> str:
    if turn.after is None:
        return "????"
    steps = legal_results(turn.before, turn.roll).get(turn.after) if turn.before else None
    if steps is None:
        return _board_marker(match, game, cube, turn, turn.after)
    return " ".join(f"{step.start}/{step.end}{'*' * step.hit}" for step in steps)


def _call(action: CubeAction, cube: Cube, played_on: bool) -> str:
    """GNU Backgammon takes the roll after `Beavers` as its `Takes`, even in the next game."""
    if action.call is Call.PASS:
        return "Drops"
    if action.call is Call.TAKE:
        implied = played_on and cube.offer is not None and cube.offer.call is not Call.DOUBLE
        return "" if implied else "Takes"
    word = "Beavers" if played_on and action.call is not Call.DOUBLE else "Doubles"
    return f"{word} => {action.value}"


def _set_position(placement: Placement, cube: Cube) -> str:
    position = placement.position if placement.player is Player.A else placement.position.swapped()
    power = 0 if cube.owner is None else cube.value.bit_length() - 1
    return f"; Set Pos={xg_board(position)}/{-power if cube.owner is Player.A else power}"


def _game_lines(match: Match, game: Game) -> list[str]:
    rows: list[list[str] | str] = []
    cube = Cube(game.stake)

    def write(player: Player, text: str) -> None:
        last = rows[-1] if rows else ""
        if player is Player.B and isinstance(last, list) and len(last) == 1:
            last.append(text)
        else:
            rows.append([text] if player is Player.A else ["", text])

    last_turn = max((n for n, e in enumerate(game.entries) if isinstance(e, Turn)), default=-1)
    for index, entry in enumerate(game.entries):
        if isinstance(entry, Placement):
            rows.append(_set_position(entry, cube.after(entry)))
        elif isinstance(entry, CubeAction):
            if words := _call(entry, cube, played_on=index < last_turn):
                write(entry.player, " " + words)
        else:
            write(entry.player, f"{entry.roll}: {_play(match, game, cube, entry)}".rstrip())
        cube = cube.after(entry)
    lines, number = [], 0
    for row in rows:
        if isinstance(row, list):
            number += 1
            row = f"{number:3}) {row[0]:{_LEFT_WIDTH - 1}} {''.join(row[1:])}".rstrip()
        lines.append(row)
    if result := game.result:
        final = 0 < match.rules.length <= game.score_after[result.winner]
        words = f"Wins {result.points} point{'s' * (result.points != 1)}{' and the match' * final}"
        if result.winner is Player.B and lines and lines[-1].endswith(")  Drops"):
            lines[-1] = f"{lines[-1]:{6 + _LEFT_WIDTH}}{words}"  # or gnubg may count it twice
        else:
            lines.append(" " * (6 + _LEFT_WIDTH * result.winner) + words)
    return lines


def _notes(game: Game) -> dict[str, str]:
    """What the format has no place for, and the other programs pass over."""
    notes = {
        tag: " ".join(str(n) for n, turn in enumerate(game.turns, 1) if turn.standing is standing)
        for standing, tag in STANDING_TAGS.items()
    }
    doubles = (e for e in game.entries if isinstance(e, CubeAction) and e.call is Call.DOUBLE)
    notes["InferredDoubles"] = " ".join(str(n) for n, d in enumerate(doubles, 1) if d.inferred)
    notes["Stake"] = str(game.stake) * (game.stake > 1)
    notes["Ending"] = "time" * (game.result is not None and game.result.ending is Ending.TIME)
    notes["Result"] = "inferred" * (game.result is not None and game.result.inferred)
    notes["Opening"] = "rerolled" * game.rerolled
    return notes


def write_mat(match: Match) -> str:
    tags = _tags(match)
    for number, game in enumerate(match.games, 1):
        tags |= {f"G{number} {key}": value for key, value in _notes(game).items() if value}
    lines = [f'; [{key} "{one_line(value)}"]' for key, value in tags.items()]
    lines += ["", f"{match.rules.length} point match"]
    for number, game in enumerate(match.games, 1):
        left, right = (
            f"{column_name(name)} : {score}"
            for name, score in zip(match.names, game.score, strict=True)
        )
        lines += [
            "",
            f" Game {number}",
            f" {left:{_LEFT_WIDTH + 2}}  {right}",
            *_game_lines(match, game),
        ]
    return "\n".join(lines) + "\n"
