"""The virtual players with real dice, before an eye that has no referee behind it."""

from collections import Counter
from dataclasses import replace
from functools import cache
from itertools import pairwise
from random import Random

import pytest

from companion.referee.reading import BAR_PLACE, Colour
from companion.referee.table import Table
from companion.rules.cube import cube_of, refuse_double
from companion.rules.match import Call, CubeAction, Match, Player, Rules
from companion.rules.plays import legal_results
from companion.rules.position import BAR, CHECKERS, START
from companion.simulation.equipment import Equipment
from companion.simulation.habits import BorneOff, Habits
from companion.simulation.matches import seat_players
from companion.simulation.stage import EVERY_PLACE
from companion.simulation.tally import Tally
from companion.simulation.thrown_dice import COCKED_KINDS

SEEDS = range(12)


class Witness:
    """Keeps each view that differs, with the checkers that are then nowhere and the seats."""

    interval = 0.1

    def __init__(self, length):
        self.table, self.views = replace(Table(), match=Match(("A", "B"), Rules(length))), []

    def could_read(self, thing):
        return True

    def look(self, view, at):
        if not self.views or view is not self.views[-1][1]:
            self.views.append((at, view, tuple(self.handling.unplaced), self.handling.seats))


def play(seed, length=5, habits=None):
    rng, eye = Random(seed), Witness(length)
    kit, habits = Equipment.at_random(rng), habits or Habits.at_random(rng)
    players = seat_players(kit, eye, habits, True, Tally(), rng)
    players.cheats, eye.handling = lambda: rng.random() < 0.1, players.handling
    return players.play_match(), eye.views, players.stage


played = cache(play)


@pytest.mark.parametrize("seed", SEEDS)
def test_the_truth_is_a_legal_match_but_for_the_planned_slips(seed):
    truth, _, _ = played(seed)
    assert truth.match.winner is not None
    for turn in truth.turns:
        legal = legal_results(turn.before, turn.roll)
        assert (turn.after in legal) != turn.stood and turn.slip not in legal
    for game in truth.match.games:
        position, player = START, game.turns[0].player
        for index, entry in enumerate(game.entries):
            so_far = replace(game, entries=game.entries[:index])
            if not isinstance(entry, CubeAction):
                assert (entry.player, entry.before) == (player, position)
                position, player = entry.after.swapped(), player.other
            elif entry.call is Call.DOUBLE:
                assert entry.player is player
                assert not refuse_double(truth.match.rules, so_far, player)
        assert game.result.points / cube_of(game).value in (1, 2, 3)


@pytest.mark.parametrize("seed", SEEDS)
def test_no_checker_is_lost_or_gained(seed):
    for _, view, unplaced, _ in played(seed)[1]:
        lying = Counter(checker.colour for pile in view.piles for checker in pile)
        assert [lying[colour] + unplaced[colour] for colour in Colour] == [CHECKERS] * 2
        assert min(unplaced) >= 0


@pytest.mark.parametrize("seed", SEEDS)
def test_things_change_only_under_a_hand_or_by_a_throw(seed):
    views = [view for _, view, _, _ in played(seed)[1]]
    for before, view in pairwise(views):
        for was, pile in zip(before.piles, view.piles, strict=True):
            changed = set(was) ^ set(pile) if was is not pile else ()
            assert not changed or any(a.hides(c.x, c.y, 20) for c in changed for a in view.arms)
        for place in range(BAR_PLACE):
            assert before.piles[place] == view.piles[place] or view.covered >> place & 1
        for thing in set(before.things) ^ set(view.things):
            thrown = any(roller.die is thing for roller in before.rolling)
            assert thrown or any(arm.hides(thing.x, thing.y, 1) for arm in view.arms)


@pytest.mark.parametrize("seed", range(4))
def test_the_board_shows_the_true_position_at_each_throw(seed):
    habits = replace(Habits.at_random(Random(seed)), hit_in_hand=0, borne_off=BorneOff.BESIDE)
    truth, views, _ = play(seed, 2, habits)
    for turn in truth.turns:
        _, view, _, seats = [seen for seen in views if seen[0] <= turn.began][-1]
        sides = (turn.player, turn.before.mover), (turn.player.other, turn.before.opponent)
        for player, side in sides:
            piles = (view.piles[place] for place in seats[player].places)
            counts = [sum(c.colour is seats[player].colour for c in pile) for pile in piles]
            assert tuple(counts) == side[1 : BAR + 1]


@pytest.mark.parametrize("seed", SEEDS)
def test_players_keep_their_sides_and_a_begins_with_light(seed):
    truth, views, _ = played(seed)
    seats = [seats[Player.A] for at, _, _, seats in views if at > truth.turns[0].began]
    assert seats[0].colour is Colour.LIGHT
    assert len({seat.place(1) // 12 for seat in seats}) == 1


@pytest.mark.parametrize("seed", SEEDS)
def test_a_hidden_turn_is_wholly_hidden(seed):
    truth, views, _ = played(seed)
    for turn in filter(lambda turn: turn.hidden, truth.turns):
        begins = max(n for n, seen in enumerate(views) if seen[0] <= turn.began + 0.1)
        ends = next(view for _, view, _, _ in views[begins:] if not view.blackout)
        assert views[begins][1].covered == EVERY_PLACE and not turn.slip
        assert turn.after == turn.before or ends.piles != views[begins][1].piles


def test_each_habit_occurs():
    done = {act for seed in range(30) for _, act in played(seed)[2].diary}
    assert done >= {
        *("hover", "hand on the rim", "pause in a move", "long thought", "ready to throw"),
        *("dice lifted early", "dice pushed aside", "dice left lying", "early throw"),
        *("trial move", "illegal trial move", "illegal move stands", "illegal move put right"),
        *("hit checker in hand", "borne off onto the board", "borne off beside the board"),
        *("own checkers squared up", "opponent's checkers straightened", "position set back"),
        *("double taken", "double passed", "spoken double and pass", "cube fiddled with"),
        *("last move not played", "concession", "direction changed", "colours swapped"),
        *("cup on the board", "bump", "light change", "leaning over", "hidden turn"),
        *(f"cocked {kind}" for kind in COCKED_KINDS),
    }


def test_a_player_who_is_closed_out_may_not_bother_to_throw():
    rng, eye = Random(1), Witness(1)
    habits = Habits(no_throw_closed_out=1)
    players = seat_players(Equipment.at_random(rng), eye, habits, True, Tally(), rng)
    eye.handling = players.handling
    assert players.manners.roll(Player.A, 2, closed_out=True) is None
    assert players.manners.roll(Player.A, 2, closed_out=False) is not None


def test_a_baffle_box_sends_every_throw_into_one_half():
    _, views, _ = play(1, 1, Habits(baffle_box=True, one_pair=True))
    assert len({roller.die.x > 0 for _, view, _, _ in views for roller in view.rolling}) == 1


def test_brisk_players_seldom_leave_the_whole_board_in_view():
    brisk = Habits(speed=1500, thought=0.3, gap=0.1, rest_on_rim=0.5, eager=0.9)
    truth, views, _ = play(1, 1, brisk)
    clear = [at for at, view, _, _ in views if not view.arms]
    gaps = pairwise(truth.turns)
    never = [not any(one.began + 0.5 < at < other.began for at in clear) for one, other in gaps]
    assert sum(never) > len(never) / 2
