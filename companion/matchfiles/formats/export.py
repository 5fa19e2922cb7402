"""The formats that a match can be written in."""

from __future__ import annotations

import json
import re
from collections.abc import Callable
from dataclasses import asdict
from pathlib import Path

from companion.matchfiles.formats.identifiers import identify_turns
from companion.matchfiles.formats.mat_writer import write_mat
from companion.matchfiles.formats.sgf_writer import write_sgf
from companion.rules.faults import find_fault
from companion.rules.match import CubeAction, Game, Match, Placement, Standing
from companion.rules.notation import play_between

_VERDICTS = {Standing.LEGAL: "legal", Standing.ILLEGAL: "illegal"}


def _game_json(match: Match, game: Game) -> dict[str, object]:
    identifiers = identify_turns(match.rules, game)
    entries: list[dict[str, object]] = []
    for entry in game.entries:
        if isinstance(entry, Placement):
            entries.append(
                {"kind": "position", "player": entry.player, "position_id": entry.position.id}
            )
        elif isinstance(entry, CubeAction):
            entries.append(
                {
                    "kind": entry.call,
                    "player": entry.player,
                    "value": entry.value,
                    "inferred": entry.inferred,
                    "time": entry.time,
                }
            )
        else:
            before, after, known = entry.before, entry.after, next(identifiers)
            fault = (
                find_fault(before, after, entry.roll)
                if before and after and entry.standing is Standing.ILLEGAL
                else None
            )
            entries.append(
                {
                    "kind": "turn",
                    "player": entry.player,
                    "dice": str(entry.roll),
                    "play": play_between(before, after, entry.roll) if before and after else None,
                    "verdict": None
                    if entry.standing is Standing.UNPLAYED
                    else _VERDICTS.get(entry.standing, "unsure"),
                    "standing": entry.standing,
                    "reason": fault.message if fault else None,
                    "time": entry.time,
                    **(asdict(known) if known else {}),
                }
            )
    result = asdict(game.result) if game.result else None
    return {
        "score": game.score,
        "crawford": game.crawford,
        "stake": game.stake,
        "entries": entries,
        "result": result,
    }


def write_json(match: Match) -> str:
    record = {
        "version": 1,
        "players": match.names,
        "rules": asdict(match.rules),
        "tags": dict(match.tags),
        "score": match.score,
        "winner": match.winner,
        "games": [_game_json(match, game) for game in match.games],
    }
    return json.dumps(record, ensure_ascii=False) + "\n"


FORMATS: dict[str, Callable[[Match], str]] = {
    "mat": write_mat,
    "sgf": write_sgf,
    "json": write_json,
}
ENDINGS = {".mat": "mat", ".txt": "mat", ".sgf": "sgf", ".json": "json"}


def writer_for(path: Path) -> Callable[[Match], str]:
    """That of the format which the file's ending names, or else of .mat."""
    return FORMATS[ENDINGS.get(path.suffix.lower(), "mat")]


def file_name(number: int, match: Match) -> str:
    tags = dict(match.tags)
    names = " ".join(name[:20] for name in match.names)
    words = f"{number:05} {tags.get('EventDate', '')} {tags.get('EventTime', '')} {names}"
    return re.sub(r"\W+", "-", words).strip("-")
