"""How a game ended, when all that was seen is the board being cleared."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from companion.referee.following import costs
from companion.referee.following.cube_actions import with_call
from companion.referee.following.evidence import visible
from companion.referee.following.history import GameTerms, History
from companion.referee.following.scene import Scene
from companion.referee.following.set_up import NEAR_START, check_set_up, misplaced
from companion.referee.following.timing import TO_FINISH
from companion.referee.following.views import Views
from companion.referee.reading import FULL_ROW
from companion.rules.cube import points_for, refuse_double
from companion.rules.match import Call, Ending, Entry, Player, Result, Standing, Turn
from companion.rules.plays import legal_results
from companion.rules.position import BAR, HOME, OFF, START
from companion.rules.race import chances, in_contact

_DECIDED = 0.95  # a win this likely is one that players concede
_MAY_DOUBLE = 0.4  # and one this likely may be doubled, by a rough count
_JUMBLED = 16  # checkers more or fewer, over both sides' points: two of the largest moves


class Moment(NamedTuple):
    """The best history at some time, with all that it cost then, and its entries as recorded.

    Its last turn is `past_doubt` if a legal play came out of a time with no view: clearing the
    board does not look so.
    """

    cost: float
    history: History
    entries: tuple[Entry, ...]
    time: float
    past_doubt: bool

    @classmethod
    def of(cls, cost: float, history: History, entries: tuple[Entry, ...], scene: Scene) -> Moment:
        last, made = history.entries[-1] if entries else None, scene.throws.made
        inferred = isinstance(last, Turn) and last.standing is Standing.INFERRED
        hidden = bool(made) and scene.board.blind_until > made[-1].time
        return cls(
            cost, history, entries, scene.time, inferred and hidden and cost - history.cost < 1
        )


def with_moment(moments: tuple[Moment, ...], new: Moment) -> tuple[Moment, ...]:
    """The cheapest of each state, back to the last throw but one.

    A turn that is soon seen to end otherwise had not been finished.
    """
    state, oldest = new.history.state, new.history.throws_used - 2
    if any(
        old.cost <= new.cost
        and old.history.state == state
        and (old.cost < new.cost or old.entries == new.entries)
        for old in moments
    ):
        return moments

    def stands(old: Moment) -> bool:
        unfinished = (
            len(old.entries) == len(new.entries) and old.history.position != new.history.position
        )
        return old.history.state != state and not (unfinished and new.time - old.time < TO_FINISH)

    return *(m for m in moments if m.history.throws_used >= oldest and stands(m)), new


def last_moment(moments: Sequence[Moment], scene: Scene, terms: GameTerms) -> Moment:
    """The one at which the game most likely ended."""

    def cost(moment: Moment) -> float:
        later = scene.throws.made[moment.history.throws_used :]
        thrown = sum(
            costs.ODD_THROW_UNPLAYED if t.lone else costs.THROWN_AFTER_THE_END for t in later
        )
        offered = any(m.history.cube.offer and m.time > moment.time for m in moments)
        thrown += costs.OFFER_IGNORED * (offered and not moment.history.cube.offer)
        return (
            moment.cost + thrown + ended(moment.history, scene, terms)[0].cost - moment.history.cost
        )

    played = max((len(m.entries) for m in moments if m.past_doubt), default=0)
    return min((m for m in reversed(moments) if len(m.entries) >= played), key=cost)


def is_jumbled(history: History, board: Views) -> bool:
    """No move, legal or not, does this to a board: it was swept, or is being set up anew."""
    if history.position is None:
        return False
    astray = in_view = 0
    for player in Player:
        side, seen = history.side(player), visible(board.places, history.seat(player))
        in_view += sum(seen)
        for point in range(1, BAR):
            piled = side[OFF] and point > HOME
            astray += 0 if piled else abs(min(seen[point], FULL_ROW) - min(side[point], FULL_ROW))
    if astray > _JUMBLED or not in_view:
        return True
    from_start = check_set_up(board.places).wrong_by
    from_game = misplaced(board.places, history.seat(history.player), history.position)
    return from_start <= NEAR_START < from_game - from_start


def concessions(history: History, terms: GameTerms) -> list[tuple[float, Result]]:
    """Each result that may have been agreed, with its probability; the likeliest first."""
    position, rules, cube = history.position or START, terms.rules, history.cube
    found = []
    for winner, on_roll in (history.player, True), (history.player.other, False):
        odds = dict(enumerate(chances(position if on_roll else position.swapped(), on_roll), 1))
        # Of sizes that all win the match, GNU Backgammon resigns the largest that is possible.
        for size in 1, 2:
            enough = 0 < rules.length <= terms.game.score[winner] + cube.value * size
            if enough and odds[size + 1] and not in_contact(position):
                odds[size + 1] += odds.pop(size)
        for size, chance in odds.items():
            result = Result(winner, points_for(rules, cube, size), Ending.RESIGNED, inferred=True)
            found.append((chance, result))
    return sorted(found, key=lambda item: -item[0])


def _chance_of_winning(results: list[tuple[float, Result]], player: Player) -> float:
    return sum(chance for chance, result in results if result.winner is player)


def is_decided(history: History, terms: GameTerms) -> bool:
    if history.won or history.cube.offer:
        return True
    results = concessions(history, terms)
    return _chance_of_winning(results, results[0][1].winner) >= _DECIDED


def ended(history: History, scene: Scene, terms: GameTerms) -> tuple[History, Result]:
    """With the likeliest end to its game, and what that costs."""
    position, player, rules = history.position, history.player, terms.rules
    if history.won and position:
        points = points_for(rules, history.cube, position.swapped().win)
        return history, Result(player.other, points, Ending.BORNE_OFF)
    if offer := history.cube.offer:
        passed = with_call(history, offer.player.other, Call.PASS, scene.time)
        return passed, Result(offer.player, history.cube.value, Ending.PASSED, offer.inferred)
    result = (results := concessions(history, terms))[0][1]
    hope = _chance_of_winning(results, result.winner.other)
    cost = costs.CONCEDED + min(hope * costs.EACH_HOPE, costs.MOST_HOPE)
    if (throw := scene.throw(history.throw)) and position:
        roll = next(iter(throw.rolls))
        if win := next((result for result in legal_results(position, roll) if result.win), None):
            # Few players bother to take the last checkers off.
            standing = Standing.UNVERIFIED if throw.sure else Standing.INFERRED
            turn = Turn(player, roll, position, win, standing, scene.time)
            return ended(history.with_entry(turn, costs.NOT_SIGNALLED), scene, terms)
        turn = Turn(player, roll, position, None, Standing.UNPLAYED, scene.time)
        return history.with_entry(turn, cost + costs.LAST_ROLL_UNPLAYED), result
    ahead = _chance_of_winning(results, player) > _MAY_DOUBLE or in_contact(position or START)
    if cost > costs.SPOKEN_PASS and ahead and not refuse_double(rules, history.game(terms), player):
        cost = costs.SPOKEN_PASS
        result = Result(player, history.cube.value, Ending.RESIGNED, inferred=True)
    return history.paying(cost), result
