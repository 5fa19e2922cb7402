import pytest

from companion.referee.following.facing import as_meant
from companion.rules import START, Roll, find_fault
from tests.rules.test_faults import after


@pytest.mark.parametrize(
    ("roll", "seen", "reason"),
    [
        ("53", [(24, 6), (13, 10)], "The 19 point is closed"),
        ("42", [(24, 6)], "The 19 point is closed"),
        ("62", [(13, 6)], "13/6 is 7 pips, the roll is 6-2"),
        ("53", [(8, 6), (8, 3)], "8/6 is 2 pips, the roll is 5-3"),
    ],
)
def test_a_checker_between_two_full_rows_is_on_the_point_that_the_roll_suggests(roll, seen, reason):
    roll = Roll.parse(roll)
    assert find_fault(START, as_meant(START, after(START, *seen), roll), roll).message == reason
