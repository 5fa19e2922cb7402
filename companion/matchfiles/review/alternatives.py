"""The corrections that a step most likely needs, the likeliest first."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import combinations_with_replacement
from typing import NamedTuple

from companion.matchfiles.analysis.evaluations import Situation
from companion.matchfiles.review import missed_turns
from companion.matchfiles.review.corrections import (
    Correction,
    Remove,
    SetDouble,
    SetResult,
    SetTurn,
)
from companion.matchfiles.review.doubts import worth
from companion.matchfiles.review.recheck import follow, from_camera, misfits, played_out
from companion.rules.match import (
    Call,
    CubeAction,
    Game,
    Match,
    Placement,
    Player,
    Standing,
    Turn,
    for_player,
)
from companion.rules.moments import Moment, moments
from companion.rules.plays import legal_results
from companion.rules.position import Position, Roll, Side

_MOST = 6  # one for each number key, and as many as a phone shows under the pictures
_COMPARED, _LOOK_AHEAD = 14, 6  # following every play to the game's end takes seconds on a Pi
_LIKELY = 0.6  # that a missed turn is among those offered; under it, the person is told so
_ROLLS = [Roll(*dice) for dice in combinations_with_replacement(range(1, 7), 2)]


class Alternatives(NamedTuple):
    """A missed turn is `untold` where the turns that follow leave it open."""

    corrections: Sequence[Correction]
    untold: bool = False


def _apart(one: Side, other: Side) -> int:
    return sum(abs(a - b) for a, b in zip(one, other, strict=True))


@dataclass(frozen=True)
class _Place:
    number: int
    game: Game
    step: int
    moment: Moment

    def turns(self, plays: list[Turn], insert: bool) -> Iterator[SetTurn]:
        """Those plays first after which the next turns fit best."""
        later = self.game.entries[self.step + (not insert) :][:_LOOK_AHEAD]
        ranked = sorted(
            plays[:_COMPARED],
            key=lambda t: misfits(follow(self.moment.after(t), later, board_first=True)),
        )
        for turn in ranked:
            board = self.moment.after(turn).position
            yield SetTurn(
                game=self.number,
                step=self.step,
                action="insert-turn" if insert else "turn",
                player=turn.player,
                dice=(turn.roll.high, turn.roll.low),
                board=(board.mover, board.opponent) if board else None,
            )

    def next_seen(self, player: Player, start: int) -> Position | None:
        """From the player's side, the first board from that step on that shows their checkers."""
        for entry in self.game.entries[start:]:
            if isinstance(entry, Placement) or (isinstance(entry, Turn) and entry.after):
                return self.moment.after(entry).seen_by(player)
        return None


def _plays(player: Player, before: Position, rolls: list[Roll]) -> Iterator[Turn]:
    for roll in rolls:
        for after in legal_results(before, roll):
            yield Turn(player, roll, before, after, Standing.LEGAL)


def _leading_to(seen: Position, plays: list[Turn], before: Position) -> list[Turn]:
    """Those that leave the checkers where they were next seen."""
    # A checker that has been hit since then is missing from one point and extra on the bar.
    hit = 2 * max(seen.mover[-1] - before.mover[-1], 0)
    return [turn for turn in plays if _apart((turn.after or before).mover, seen.mover) <= hit]


def _missed_turn(match: Match, place: _Place, removal: Remove) -> Alternatives:
    """A camera tells where the checkers were next, and a file only how they moved from there."""
    game, moment, later = place.game, place.moment, place.game.entries[place.step :]
    player = moment.on_roll
    if player is None or (before := moment.seen_by(player)) is None:
        return Alternatives([removal])
    plays, spare = [*_plays(player, before, _ROLLS)], True
    if isinstance(later[0], Placement) or from_camera(game):
        seen = place.next_seen(player, place.step)
        plays = _leading_to(seen, plays, before) if seen else []
    else:
        boards = (turn.after or before for turn in plays)
        fitting, stuck = missed_turns.longest_lived(boards, player, later)
        plays = [turn for turn in plays if turn.after in fitting]
        spare = missed_turns.longest_lived([before], player, later[1:])[1] <= stuck
    room = _MOST - spare
    situation = Situation(match.rules, game.score, game.crawford, moment.cube, player, before)
    chances = missed_turns.chances(situation, plays, ask_engine=len(plays) > room)
    ranked = sorted(zip(chances, plays, strict=True), key=lambda each: -each[0])
    turns = [*place.turns([turn for _, turn in ranked], insert=True)][:room]
    untold = sum(chance for chance, _ in ranked[:room]) < _LIKELY
    return Alternatives(
        [*turns, *[removal] * spare], untold and not isinstance(later[0], Placement)
    )


def _other_turns(place: _Place, turn: Turn) -> Iterator[SetTurn]:
    """The same play with another roll, and the nearest plays of the same roll."""
    if (before := turn.before) is None:
        return
    seen = place.next_seen(turn.player, place.step) or before
    rolls = [
        replace(turn, roll=roll, standing=Standing.LEGAL)
        for roll in _ROLLS
        if roll != turn.roll and turn.after in legal_results(before, roll)
    ]
    plays = sorted(
        (play for play in _plays(turn.player, before, [turn.roll]) if play.after != turn.after),
        key=lambda play: _apart((play.after or before).mover, seen.mover),
    )
    likely = plays[:_MOST] + rolls if turn.standing is Standing.UNVERIFIED else rolls + plays
    yield from place.turns(likely, insert=False)


def _results(match: Match, place: _Place) -> list[SetResult]:
    """First the one that leads to the next game's score."""
    game, ended = place.game, played_out(place.game, place.moment)
    likelier = game.result.winner if game.result else Player.A
    next_scores = [later.score for later in match.games[place.number :][:1]]
    possible = [
        (winner, points)
        for winner in ([ended[0]] if ended else [likelier, likelier.other])
        for points in worth(match.rules, game, place.moment)
        if not game.result or (game.result.winner, game.result.points) != (winner, points)
    ]
    possible.sort(
        key=lambda r: for_player(game.score, r[0], game.score[r[0]] + r[1]) not in next_scores
    )
    return [
        SetResult(game=place.number, step=place.step, action="result", winner=winner, points=points)
        for winner, points in possible
    ]


def alternatives(match: Match, number: int, step: int) -> Alternatives:
    game = match.games[number - 1]
    if step > len(game.entries):
        return Alternatives([])
    place = _Place(number, game, step, moments(game)[step])
    if step == len(game.entries):
        return Alternatives([*_results(match, place)[:_MOST]])
    entry, removal = game.entries[step], Remove(game=number, step=step, action="remove")
    if isinstance(entry, CubeAction) and entry.call in (Call.TAKE, Call.PASS):
        other = SetDouble(
            game=number,
            step=step,
            action="double",
            player=entry.player.other,
            answer="pass" if entry.call is Call.TAKE else "take",
        )
        return Alternatives([other, removal])
    if isinstance(entry, Placement) or place.moment.on_roll is entry.player.other:
        return _missed_turn(match, place, removal)
    if isinstance(entry, Turn):
        return Alternatives([*_other_turns(place, entry)][:_MOST])
    return Alternatives([removal])
