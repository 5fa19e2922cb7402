import platform
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from companion.rules import (
    START,
    MalformedError,
    Position,
    Roll,
    legal_plays,
    notations,
    play_between,
)
from companion.rules.match import Player, opening_roll
from companion.rules.position import pips

rolls = st.builds(Roll, st.integers(1, 6), st.integers(1, 6))


@st.composite
def positions(draw):
    rng, position = Random(draw(st.integers(0, 10**6))), START
    for _ in range(draw(st.integers(0, 90))):
        plays = legal_plays(position, Roll(rng.randint(1, 6), rng.randint(1, 6)))
        result = rng.choice(plays).result if plays else position
        if result.win:
            break
        position = result.swapped()
    return position


@pytest.mark.parametrize(
    ("position_id", "roll", "plays"),
    [
        ("8N4ZAAbg/xMAIA", "62", {"24/22 8/2"}),
        ("/j8AAwD/PwAAIA", "65", {"24/18"}),
        ("YAAAEAEAAAAAAA", "42", {"5/1 2/off", "5/off"}),
        ("YAAA2AYAAAAAAA", "44", {"3/off(2) 2/off(2)"}),
        ("YAAAkAAAAAAAAA", "42", {"4/off", "4/off 2/off"}),
        ("4P8HAAKDAAAAAA", "61", {"6/off 1/off", "6/5*/off"}),
    ],
)
def test_cases_that_other_programs_got_wrong(position_id, roll, plays):
    assert set(notations(legal_plays(Position.from_id(position_id), Roll.parse(roll)))) == plays


@pytest.mark.parametrize(
    ("position_id", "roll", "count"),
    [("4P8DBgAAzAAAAA", "11", 3)]
    + [(START.id, *case) for case in {"31": 16, "11": 42, "22": 75, "65": 7, "66": 11}.items()],
)
def test_each_distinct_result_is_listed_once(position_id, roll, count):
    assert len(legal_plays(Position.from_id(position_id), Roll.parse(roll))) == count


def test_the_larger_die_is_played_when_only_one_can_be():
    position = Position.of(mover={24: 1, 1: 14}, opponent={12: 2, 2: 13})
    assert notations(legal_plays(position, Roll(6, 5))) == ["24/18"]


def test_a_closed_board_leaves_no_move():
    position = Position.of({25: 1, 6: 14}, dict.fromkeys(range(1, 7), 2))
    assert position.closed_out
    assert legal_plays(position, Roll(6, 1)) == []


@pytest.mark.skipif(platform.machine() != "x86_64", reason="gnubg-nn has x86-64 wheels only")
def test_gnubg_finds_the_same_results():
    from tests.soaks.compare_plays import disagreements

    assert disagreements(4000, seed=1) == []


@given(positions(), rolls)
def test_a_play_keeps_the_checkers_and_spends_at_most_the_roll(position, roll):
    plays = legal_plays(position, roll)
    assert len(set(notations(plays))) == len(plays)
    for play, text in zip(plays, notations(plays), strict=True):
        assert sum(play.result.mover) == sum(play.result.opponent) == 15
        assert 0 < pips(position.mover) - pips(play.result.mover) <= sum(roll.dice)
        assert not play.result.shared_points()
        assert play_between(position, play.result, roll) == text


@given(positions())
def test_a_position_id_reads_back(position):
    assert Position.from_id(position.id) == position


@given(st.text("AB/+049az", min_size=13, max_size=15))
def test_any_text_is_a_position_or_is_malformed(text):
    try:
        position = Position.from_id(text)
    except MalformedError:
        return
    assert position.id[:13] == text[:13]


def test_the_start_position_has_its_well_known_id():
    assert START.id == "4HPwATDgc/ABMA"


@pytest.mark.parametrize(
    ("loser", "size"), [({6: 14}, 1), ({18: 15}, 2), ({19: 1, 6: 14}, 3), ({25: 1, 6: 14}, 3)]
)
def test_single_game_gammon_and_backgammon(loser, size):
    assert Position.of({}, loser).win == size


def test_the_higher_opening_die_plays_both():
    assert opening_roll(2, 5) == (Player.B, Roll(5, 2))
    assert opening_roll(4, 4) is None
