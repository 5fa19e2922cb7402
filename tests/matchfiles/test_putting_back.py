"""Take any one turn out of a match and put it back, and the match is as it was."""

from collections import Counter
from dataclasses import replace
from random import Random

import pytest

from companion.matchfiles.check import check_file, check_text
from companion.matchfiles.formats.export import FORMATS
from companion.matchfiles.review.alternatives import alternatives
from companion.matchfiles.review.corrections import Remove, SetTurn
from companion.matchfiles.review.revisions import Record
from companion.rules.match import Standing, Turn
from tests.soaks.missed_turns import outcome
from tests.support.true_match import DOUBLED_AT, true_match, with_entries


def put_back(match, true, number, step, revisions=()):
    turn = true.games[number - 1].entries[step]
    board = turn.after.swapped() if turn.player else turn.after
    correction = SetTurn(
        game=number,
        step=step,
        action="insert-turn",
        player=turn.player,
        dice=(turn.roll.high, turn.roll.low),
        board=(board.mover, board.opponent),
    )
    return Record.of(match, [*revisions, Record.of(match, revisions).revise(correction)])


def check_turn(true, number, step, in_the_file=True):
    """Taken out on the page, and left out of the file."""
    removal = Record(true).revise(Remove(game=number, step=step, action="remove"))
    assert put_back(true, true, number, step, [removal]).match == true
    if in_the_file:
        wrong = check_text(FORMATS["mat"](with_entries(true, number, step))).match
        record = put_back(wrong, true, number, step)
        assert (record.match, record.doubts) == (true, Record(true).doubts)


def some_turns(game, rng, count):
    """The last four, where a bear-off can be spoiled, and a few others."""
    steps = [n for n, entry in enumerate(game.entries) if isinstance(entry, Turn) and entry.after]
    return {*steps[-4:], *rng.sample(steps, min(count, len(steps)))}


@pytest.mark.parametrize("seed", range(6))
def test_a_game_that_is_played_out(seed):
    true = true_match(seed, games=1, turns=500)
    for step in some_turns(true.games[0], Random(seed), 6):
        check_turn(true, 1, step)


def test_a_cameras_record_keeps_its_boards_and_its_doubts():
    true = true_match(1, games=1, turns=500)
    for step in 20, 30:
        doubted = replace(true.games[0].entries[step], standing=Standing.UNVERIFIED)
        true = with_entries(true, 1, step, doubted)
    for step in some_turns(true.games[0], Random(1), 12) - {20, 30}:
        check_turn(true, 1, step, in_the_file=False)


@pytest.mark.parametrize("name", ["server-b.mat", "galaxy-a.txt", "hedgehog-illegal-a.mat"])
def test_real_matches(name, shared):
    true = check_file(shared / "matches" / name).match
    for number, game in enumerate(true.games, 1):
        for step in some_turns(game, Random(number), 1):
            check_turn(true, number, step, in_the_file="illegal" not in name)


def test_a_last_play_that_is_only_half_written_is_still_a_resignation():
    moves = f"  1) {'31: 8/5 6/5':28}65: 24/13\n  2) {'42: 8/4 6/4':28}21: 13/11\n  3) 61: 5/4\n"
    text = f"3 point match\nGame 1\nAnn : 0{' ' * 26}Bob : 0\n{moves}".replace("13/11", "13/10")
    true = check_text(text).match
    wrong = check_text(text.replace("31: 8/5 6/5", " " * 11)).match
    assert true.games[0].turns[-1].standing is Standing.UNPLAYED
    assert put_back(wrong, true, 1, 0).match == true


def test_a_turn_that_a_file_lacks_is_offered_from_the_turns_that_follow(gnubg):
    counts = Counter()
    for seed in range(3):
        true = true_match(seed, games=1, turns=500)
        for step in Random(seed).sample(range(1, DOUBLED_AT - 1), 4):
            counts += outcome(true, 1, step)
    assert counts["cases"] == 12 and counts["offered"] >= 10
    assert not counts["only a removal offered"]


def test_a_line_that_was_typed_twice_can_be_taken_out():
    true = true_match(2, games=1, turns=500)
    doubled = with_entries(true, 1, 5, *[true.games[0].entries[5]] * 2)
    wrong = check_text(FORMATS["mat"](doubled)).match
    assert alternatives(wrong, 1, 6).corrections[-1].action == "remove"
