"""Seeded matches with no fault in them, and the ways in which a record of one goes wrong."""

from __future__ import annotations

from dataclasses import replace
from functools import cache
from random import Random

from companion.rules import START, Roll
from companion.rules.match import (
    Call,
    CubeAction,
    Ending,
    Entry,
    Game,
    Match,
    Placement,
    Player,
    Result,
    Rules,
    Standing,
    Turn,
)
from companion.simulation.tactics import sensible_play

DOUBLED_AT = 14  # the step of each game's double


def _game(blank: Game, rng: Random, turns: int) -> Game:
    entries: list[Entry] = []
    position, player = START, rng.choice(list(Player))
    for number in range(turns):
        if number == DOUBLED_AT:
            entries += [CubeAction(player, Call.DOUBLE, 2), CubeAction(player.other, Call.TAKE, 2)]
        dice = rng.choices(range(1, 7), k=2) if number else rng.sample(range(1, 7), 2)
        after = sensible_play(position, Roll(*dice), rng)
        entries.append(Turn(player, Roll(*dice), position, after, Standing.LEGAL))
        if after.win:
            result = Result(player, 2 * after.win, Ending.BORNE_OFF)
            return replace(blank, entries=tuple(entries), result=result)
        position, player = after.swapped(), player.other
    return replace(blank, entries=tuple(entries), result=Result(player, 2, Ending.RESIGNED))


@cache
def true_match(seed: int, games: int = 2, turns: int = 24) -> Match:
    """Each game is doubled and taken, and is resigned if it lasts that many turns."""
    rng, match = Random(seed), Match(("Zoë <b>", "Bob"), Rules(25))
    for _ in range(games):
        match = replace(match, games=(*match.games, _game(match.next_game(), rng, turns)))
    return match


def with_entries(match: Match, game: int, step: int, *entries: Entry) -> Match:
    """With these in place of one step. `game` counts from 1."""
    games, old = list(match.games), match.games[game - 1].entries
    games[game - 1] = replace(games[game - 1], entries=(*old[:step], *entries, *old[step + 1 :]))
    return replace(match, games=tuple(games))


def with_missed_turn(match: Match, game: int, step: int) -> Match:
    """As a camera records it: the checkers are simply found somewhere else."""
    turn = match.games[game - 1].entries[step]
    assert isinstance(turn, Turn) and turn.after
    return with_entries(match, game, step, Placement(turn.player.other, turn.after.swapped()))
