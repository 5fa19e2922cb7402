import pytest
from hypothesis import given

from companion.rules import START, Position
from companion.rules.race import chances
from tests.rules.test_plays import positions


@pytest.mark.parametrize(
    ("loser", "size"), [({6: 5, 5: 5}, 1), ({13: 5, 8: 5, 6: 5}, 2), ({25: 3, 24: 6, 6: 6}, 3)]
)
def test_a_foregone_race_has_its_size(loser, size):
    position = Position.of({3: 2, 2: 1}, loser)
    assert chances(position, on_roll=False)[size - 1] > 0.9


def test_a_race_that_no_dice_can_turn_is_certain_and_any_other_is_not():
    assert chances(Position.of({1: 2}, {1: 5}), on_roll=False) == (1, 0, 0)
    assert 0.6 < chances(Position.of({1: 2}, {1: 4}), on_roll=False)[0] < 0.95  # it is 5/6


def test_the_start_is_even():
    assert 0.45 < sum(chances(START, on_roll=True)) < 0.6


@given(positions())
def test_one_side_or_the_other_wins(position):
    if not (position.win or position.swapped().win):
        total = sum(chances(position, True)) + sum(chances(position.swapped(), False))
        assert total == pytest.approx(1, abs=0.2)
