"""Whether a record is the match that was played, as far as an onlooker could have known it.

- A turn that was wholly hidden, or not thrown for, must be there with its player. Its roll and
  its play may be anything: the turns on each side of it fix the positions.
- A forced last move that was not played out may be there or not. The result must be right.
- A roll with a face that the eye never made out may be another, if it is marked as a guess.
- A double and pass of which nothing was seen may be left out, and its result may be wrong if it
  is marked as a guess. The score is then unknown, so later games are held only to their turns.
- Points beyond the length of the match do not count.
"""

from __future__ import annotations

from collections.abc import Iterator
from itertools import zip_longest
from typing import NamedTuple

from companion.rules.match import CubeAction, Game, Match, Standing, Turn
from companion.simulation.truth import TrueTurn, Truth


class Difference(NamedTuple):
    """`turn` is None where it is about a game's cube actions or its result."""

    text: str
    turn: TrueTurn | None = None


def is_recorded_as(true: TrueTurn, kept: Turn) -> bool:
    if true.hidden or not true.thrown:
        return kept.player is true.player
    return (
        (kept.player, kept.before, kept.after) == (true.player, true.before, true.after)
        and (kept.roll == true.roll or (kept.is_guess and not (true.legible and true.played)))
        and not (true.stood and kept.standing is Standing.LEGAL)
    )


def differences(truth: Truth, record: Match) -> Iterator[Difference]:
    """At most two for each game: its first wrong turn, and its outline."""
    length, score_known = truth.match.rules.length, True
    # The box may have opened another game, which nobody played.
    games = [game for game in record.games if game.entries or game.result]
    for number, (true, kept) in enumerate(zip_longest(truth.match.games, games), 1):
        if true is None or kept is None:
            if score_known:
                yield Difference(f"{len(games)} games, not {len(truth.match.games)}")
            return
        yield from _first_wrong_turn([t for t in truth.turns if t.game == number], kept)
        (calls, score), (kept_calls, kept_score) = _outline(true, length), _outline(kept, length)
        if number in truth.unseen_passes and kept_calls in (calls, calls[:-2]):
            kept_calls = calls
            score_known &= kept_score == score or not (kept.result and kept.result.inferred)
        if score_known and (kept_calls, kept_score) != (calls, score):
            yield Difference(f"game {number} is {kept_calls} {kept_score}, not {calls} {score}")


def _first_wrong_turn(true: list[TrueTurn], game: Game) -> Iterator[Difference]:
    kept = [turn for turn in game.turns if turn.standing is not Standing.UNPLAYED]
    if not true[-1].played and len(kept) < len(true):
        true = true[:-1]
    for turn, recorded in zip_longest(true, kept):
        if turn is None:
            yield Difference(f"{len(kept) - len(true)} turns too many after {true[-1]}", true[-1])
            return
        if recorded is None or not is_recorded_as(turn, recorded):
            yield Difference(f"{turn} is recorded as {recorded and describe(recorded)}", turn)
            return


def describe(turn: Turn) -> str:
    before, after = (position.id if position else "?" for position in (turn.before, turn.after))
    return f"{turn.player.name} {turn.roll}, {before} to {after}, {turn.standing}"


def _outline(game: Game, length: int) -> tuple[list[str], list[int]]:
    calls = [f"{e.player.name} {e.call}" for e in game.entries if isinstance(e, CubeAction)]
    return calls, [min(points, length) for points in game.score_after]
