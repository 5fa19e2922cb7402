import pytest

from companion.referee.following.throws import Throws
from companion.referee.following.views import Views
from companion.referee.reading import Die, Lie
from companion.rules import Roll


def die(face, x):
    return Die(face, True, Lie.FLAT, x, 6)


@pytest.mark.parametrize(
    ("again", "rolls"),
    [
        ([die(4, 4.05), die(1, 2)], [Roll(5, 4), Roll(4, 1)]),
        ([die(4, 4.05), die(5, 11)], [Roll(5, 4)]),
    ],
)
def test_a_die_that_lands_as_the_last_one_lay_is_new_if_its_partner_is(again, rolls):
    throws, board = Throws(), Views()
    for time, dice in (1, [die(4, 4), die(5, 11)]), (5, []), (9, again), (9.1, again):
        throws = throws.after(dice, board, time)
    assert [[*throw.rolls] for throw in throws.made] == [[roll] for roll in rolls]
