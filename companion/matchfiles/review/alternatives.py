"""The corrections that a step most likely needs, the likeliest first."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import combinations_with_replacement, islice

from companion.matchfiles.review.corrections import (
    Correction,
    Remove,
    SetDouble,
    SetResult,
    SetTurn,
)
from companion.matchfiles.review.doubts import worth
from companion.matchfiles.review.recheck import Moment, follow, misfits, moments, played_out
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
from companion.rules.plays import legal_results
from companion.rules.position import Position, Roll, Side

_MOST = 6  # one for each number key, and as many as a phone shows under the pictures
_COMPARED, _LOOK_AHEAD = 14, 6  # following every play to the game's end takes seconds on a Pi
_ROLLS = [Roll(*dice) for dice in combinations_with_replacement(range(1, 7), 2)]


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


def _missed_turns(place: _Place) -> Iterator[SetTurn]:
    """The turns that would have left the checkers where they were next seen."""
    player = place.moment.on_roll
    if player is None or (before := place.moment.seen_by(player)) is None:
        return
    if seen := place.next_seen(player, place.step):

        def distance(turn: Turn) -> int:
            return _apart((turn.after or before).mover, seen.mover)

        # A checker that has been hit since then is missing from one point and extra on the bar.
        hit = 2 * max(seen.mover[-1] - before.mover[-1], 0)
        plays = [turn for turn in _plays(player, before, _ROLLS) if distance(turn) <= hit]
        yield from place.turns(sorted(plays, key=distance), insert=True)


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


def _all(match: Match, place: _Place) -> Iterator[Correction]:
    number, step, entries = place.number, place.step, place.game.entries
    if step == len(entries):
        yield from _results(match, place)
        return
    entry, removal = entries[step], Remove(game=number, step=step, action="remove")
    if isinstance(entry, CubeAction) and entry.call in (Call.TAKE, Call.PASS):
        yield SetDouble(
            game=number,
            step=step,
            action="double",
            player=entry.player.other,
            answer="pass" if entry.call is Call.TAKE else "take",
        )
    elif isinstance(entry, Placement) or place.moment.on_roll is entry.player.other:
        yield from islice(_missed_turns(place), _MOST - 1)
    elif isinstance(entry, Turn):
        yield from _other_turns(place, entry)
        return
    yield removal


def alternatives(match: Match, number: int, step: int) -> list[Correction]:
    game = match.games[number - 1]
    if step > len(game.entries):
        return []
    return list(islice(_all(match, _Place(number, game, step, moments(game)[step])), _MOST))
