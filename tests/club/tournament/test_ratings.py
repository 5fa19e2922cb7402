import pytest

from companion.club.tournament.event import Outcome
from companion.club.tournament.ratings import Rating, after_match, histories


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
    found = histories({1: Rating(), 2: Rating()}, outcomes)[1]
    assert list(found) == [0, 1, 3]
    assert (found[1], found[3].experience) == (Rating(1510, 1), 2)
