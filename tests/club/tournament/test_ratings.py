from dataclasses import replace
from random import Random

import pytest

from companion.club.tournament.event import Outcome
from companion.club.tournament.ratings import Rating, Ratings


def after_match(winner, loser, length):
    ratings = Ratings().updated({1: winner, 2: loser}, {1: [Outcome("", 1, 2, length)]})
    return ratings.of(1), ratings.of(2)


def test_equal_experienced_players_exchange_5_29_over_7_points():
    winner, loser = after_match(Rating(1600, 500), Rating(1600, 400), 7)
    assert (round(winner.points, 2), round(loser.points, 2)) == (1605.29, 1594.71)
    assert (winner.experience, loser.experience) == (507, 407)


def test_an_upset_counts_for_more_and_a_newcomer_moves_five_times_as_far():
    # A gap of 500 over 16 points gives the underdog one chance in eleven.
    winner, loser = after_match(Rating(1500, 0), Rating(2000, 900), 16)
    assert winner.points - 1500 == pytest.approx(5 * 16 * 10 / 11)
    assert 2000 - loser.points == pytest.approx(16 * 10 / 11)


def test_results_are_rated_in_their_order_and_forfeits_not_at_all():
    outcomes = [
        Outcome("b", 2, 1, 1, 3),
        Outcome("c", 1, 2, 9, 2, forfeit=True),
        Outcome("a", 1, 2, 1, 1),
    ]
    steps = Ratings().updated({1: Rating(), 2: Rating()}, {1: outcomes}).steps[1]
    assert [step.outcome.order for step in steps] == [1, 2, 3]
    assert [steps[0].rating, steps[1].rating] == [Rating(1510, 1)] * 2
    assert steps[2].rating.experience == 2


def test_ratings_kept_up_through_any_changes_equal_those_worked_out_afresh():
    rng, first, outcomes, kept = Random(1), {1: Rating(), 2: Rating()}, {}, Ratings()
    for order in range(1, 300):
        event, chance = rng.randrange(5), rng.random()
        held = [*outcomes.get(event, ())]
        if chance < 0.1:
            first = {**first, rng.randint(1, len(first) + 1): Rating(rng.randint(1300, 1700), 9)}
        elif chance < 0.3 and held:
            old = held.pop(rng.randrange(len(held)))
            held += [replace(old, winner=old.loser, loser=old.winner)] * rng.randrange(2)
        else:
            held.append(Outcome("", *rng.sample([*first], 2), 5, order, forfeit=chance > 0.9))
        outcomes = {**outcomes, event: tuple(held)}
        kept = kept.updated(first, outcomes)
        assert kept.steps == Ratings().updated(first, outcomes).steps
