"""Adding, splitting and joining games. The turns stay in their order."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import Literal

from companion.errors import CorrectionError
from companion.matchfiles.review.corrections import AtStep
from companion.matchfiles.review.recheck import follow, from_camera
from companion.rules.match import Call, CubeAction, Game, Match, Placement
from companion.rules.moments import moments
from companion.rules.position import START


class Regroup(AtStep, frozen=True):
    """`split` begins a new game at the step, and `join` runs the game on into the next."""

    action: Literal["add-game-before", "add-game-after", "split", "join"]


@dataclass(frozen=True)
class Regrouped:
    """These `games` take the place of so many that are `replaced`, from game `number` on."""

    number: int
    replaced: int
    games: tuple[Game, ...]
    words: str


def _split(game: Game, step: int) -> tuple[Game, Game]:
    if not 0 < step < len(game.entries):
        raise CorrectionError("go to the first step of the game that is to be split off")
    first, *later = game.entries[step:]
    if isinstance(first, CubeAction) and first.call is not Call.DOUBLE:
        raise CorrectionError("a game cannot begin with the answer to a double")
    set_up = isinstance(first, Placement) and first.position == START
    blank = Game(game.score, game.crawford, result=game.result)
    entries = follow(moments(blank)[0], (*[first] * (not set_up), *later), from_camera(game))
    return replace(game, entries=game.entries[:step], result=None), replace(blank, entries=entries)


def _joined(game: Game, following: Game) -> Game:
    later = follow(moments(game)[-1], following.entries, from_camera(following))
    return replace(game, entries=(*game.entries, *later), result=following.result)


def regrouped(match: Match, change: Regroup) -> Regrouped:
    number, game = change.game, match.games[change.game - 1]
    if change.action == "split":
        return Regrouped(number, 1, _split(game, change.step), f"Game {number} is split in two")
    if change.action == "join":
        if number == len(match.games):
            raise CorrectionError("no game follows this one")
        words = f"Games {number} and {number + 1} are joined"
        return Regrouped(number, 2, (_joined(game, match.games[number]),), words)
    number += change.action == "add-game-after"
    blank = replace(match, games=match.games[: number - 1]).next_game()
    return Regrouped(number, 0, (blank,), f"Game {number} is put in")
