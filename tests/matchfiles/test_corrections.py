"""A record that has gone wrong is doubted there, and one correction makes it the true match."""

import re
from dataclasses import replace
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pydantic import TypeAdapter

from companion.errors import CompanionError, CorrectionError
from companion.matchfiles.check import check_file, check_text
from companion.matchfiles.formats.export import FORMATS
from companion.matchfiles.review.alternatives import alternatives
from companion.matchfiles.review.corrections import Correction
from companion.matchfiles.review.revisions import Record, RevisionUndone
from companion.rules import Roll, legal_plays, play_between
from companion.rules.match import Ending, Player, Result, Standing
from tests.matchfiles.test_check import MATCH
from tests.support.true_match import DOUBLED_AT, true_match, with_entries, with_missed_turn

CORRECTION = TypeAdapter(Correction)
seeds, steps = st.integers(0, 7), st.integers(1, DOUBLED_AT - 2)
quick = settings(max_examples=12)


def correct(match, *corrections):
    revisions = []
    for given_as in corrections:
        correction = CORRECTION.validate_python({"game": 1, **given_as})
        revisions.append(Record.of(match, revisions).revise(correction))
    return Record.of(match, revisions)


def typed(turn, step, action="turn"):
    play = play_between(turn.before, turn.after, turn.roll)
    dice = turn.roll.high, turn.roll.low
    return {"action": action, "step": step, "player": turn.player, "dice": dice, "play": play}


def one_tap_away(match, step):
    offered = alternatives(match, 1, step).corrections
    return [Record.of(match, [Record(match).revise(choice)]).match for choice in offered]


def doubts(record):
    return [(doubt.game, doubt.step, doubt.cause) for doubt in record.doubts]


@pytest.mark.parametrize("turns", [24, 500])
def test_a_true_match_has_no_doubts(turns):
    assert Record(true_match(1, turns=turns)).doubts == []


@quick
@given(seeds, steps)
def test_a_wrong_roll_is_one_tap_from_the_right_one(seed, step):
    true = true_match(seed)
    turn = true.games[0].entries[step]
    misread = Roll(turn.roll.high % 6 + 1, turn.roll.low)
    wrong = with_entries(true, 1, step, replace(turn, roll=misread, standing=Standing.INFERRED))
    assert doubts(Record(wrong)) == [(1, step, "inferred")]
    assert true in one_tap_away(wrong, step) or turn.before == turn.after


@quick
@given(seeds, steps)
def test_a_turn_that_the_camera_missed_is_one_tap_away(seed, step):
    true = true_match(seed)
    turn, wrong = true.games[0].entries[step], with_missed_turn(true, 1, step)
    assert doubts(Record(wrong)) == [(1, step, "position-set")]
    assert true in one_tap_away(wrong, step) or turn.before == turn.after
    assert correct(wrong, typed(turn, step, "insert-turn")).match == true


@quick
@given(seeds, steps)
def test_a_turn_left_out_of_a_file_is_put_back_and_the_later_plays_follow(seed, step):
    true = true_match(seed)
    wrong = check_text(FORMATS["mat"](with_entries(true, 1, step))).match
    assert (1, step, "missed-turn") in doubts(Record(wrong))
    record = correct(wrong, typed(true.games[0].entries[step], step, "insert-turn"))
    assert (record.match, record.doubts) == (true, [])
    assert record.origins(1)[step - 1 : step + 2] == [(1, step - 1), None, (1, step)]


@quick
@given(seeds, steps, st.integers(0, 99))
def test_a_wrong_play_in_a_file_is_put_right_with_all_that_it_spoiled(seed, step, choice):
    true = true_match(seed)
    turn = true.games[0].entries[step]
    if plays := legal_plays(turn.before, turn.roll):
        other = replace(turn, after=plays[choice % len(plays)].result)
        wrong = check_text(FORMATS["mat"](with_entries(true, 1, step, other))).match
        assert correct(wrong, typed(turn, step)).match == true


def test_a_misread_play_that_the_next_one_made_up_for_is_put_right_with_it():
    def game(first, second, doubt=""):
        moves = f"  1) 65: {first:24} 31: 8/5 6/5\n  2) 65: {second}\n"
        return check_text(f"{doubt}3 point match\nGame 1\nAnn : 0   Bob : 0\n{moves}").match

    filmed = game("13/2", "24/13", doubt='; [G1 Unverified "1"]\n')
    true, by_hand = game("24/13", "13/2"), game("13/2", "24/13")
    first = typed(true.games[0].entries[0], 0)
    assert correct(filmed, first).match == true
    assert correct(by_hand, first).match == game("24/13", "24/13")


def test_a_play_that_was_not_seen_is_found_from_the_next_board():
    true = true_match(2)
    first, second = true.games[0].entries[4:6]
    wrong = with_entries(true, 1, 4, replace(first, after=None, standing=Standing.UNSEEN))
    wrong = with_entries(wrong, 1, 5, replace(second, before=None, standing=Standing.UNSEEN))
    assert one_tap_away(wrong, 4)[0] == true


def test_a_false_turn_is_taken_out():
    true = true_match(3)
    turn = true.games[0].entries[4]
    stray = replace(turn, before=turn.after, standing=Standing.ILLEGAL)
    record = correct(with_entries(true, 1, 4, turn, stray), {"action": "remove", "step": 5})
    assert (record.match, record.origins(1)[4:6]) == (true, [(1, 4), (1, 6)])


def test_a_double_goes_with_its_answer_and_the_result_is_doubted_without_it():
    true = true_match(3)
    doubler, end = true.games[0].entries[DOUBLED_AT].player, len(true.games[0].entries)
    played_out = true_match(3, turns=500)
    removal = {"action": "remove", "step": DOUBLED_AT + 1}
    assert len(correct(true, removal).game(1).entries) == end - 2
    assert [cause for *_, cause in doubts(correct(played_out, removal))] == ["result"]
    double = {"action": "insert-double", "step": DOUBLED_AT, "player": doubler, "answer": "take"}
    assert correct(true, removal, double).match == true
    passed = correct(true, double | {"action": "double", "answer": "pass"})
    assert (1, DOUBLED_AT + 2, "cube") in doubts(passed)


def test_a_result_changes_later_scores_and_the_crawford_game():
    match = check_text(MATCH).match
    result = {"action": "result", "step": 8, "winner": Player.B, "points": 4}
    record = correct(match, result | {"points": 2}, result, {"action": "remove", "step": 8})
    assert (record.game(2).score, record.game(2).crawford) == ((0, 0), False)
    assert correct(match, result | {"points": 2}).game(2).score == (0, 2)
    assert doubts(correct(match, result)) == [(1, 8, "result")]


def test_confirming_settles_a_doubt_for_good_and_undo_brings_it_back():
    match = check_text(
        '; [G1 Inferred "2"]\n; [G1 Result "inferred"]\n' + MATCH.replace("13/10", "13/11")
    ).match
    assert doubts(Record(match)) == [(1, 1, "inferred"), (1, 7, "illegal"), (1, 8, "result")]
    record = correct(match, *({"action": "confirm", "step": step} for step in (1, 7, 8)))
    game = record.game(1)
    assert (record.doubts, game.result) == ([], Result(Player.A, 2, Ending.RESIGNED))
    assert (game.turns[1].standing, game.turns[5].standing) == (Standing.LEGAL, Standing.ILLEGAL)
    undone = Record.of(match, [*record.standing, RevisionUndone()])
    assert (doubts(undone), undone.version) == ([(1, 8, "result")], 4)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"play": "20/17"}, "no checker to move from 20"),
        ({"play": "eight to five"}, "cannot understand"),
        ({"step": 99}, "no such step"),
        ({"game": 9}, "no game 9"),
        ({"board": [[0] + [1] * 25] * 2}, "15 checkers"),
    ],
)
def test_what_cannot_be_done_says_why(change, cause):
    with pytest.raises(CompanionError, match=cause):
        correct(true_match(0), typed(true_match(0).games[0].entries[0], 0) | change)


@quick
@given(st.integers(0, 10**6))
def test_any_corrections_leave_a_match_that_exports_and_can_be_undone(seed):
    rng, match, revisions = Random(seed), true_match(seed % 4, games=1, turns=16), []
    for _ in range(5):
        record = Record.of(match, revisions)
        step = rng.randrange(len(record.game(1).entries) + 1)
        who, dice = rng.choice(list(Player)), rng.choices(range(1, 7), k=2)
        choices = [
            {"action": rng.choice(["remove", "confirm"])},
            {
                "action": rng.choice(["turn", "insert-turn"]),
                "player": who,
                "dice": dice,
                "play": "6/3",
            },
            {"action": rng.choice(["double", "insert-double"]), "player": who, "answer": "take"},
            {"action": "result", "winner": who, "points": dice[0]},
        ]
        try:
            given_as = {"game": 1, "step": step, **rng.choice(choices)}
            revisions.append(record.revise(CORRECTION.validate_python(given_as)))
        except CorrectionError as refusal:
            assert re.search("result|no checker|not known", str(refusal))
    final = Record.of(match, revisions).match
    exported = check_text(FORMATS["mat"](final)).match
    assert [t.roll for t in exported.games[0].turns] == [t.roll for t in final.games[0].turns]
    assert Record.of(match, revisions + [RevisionUndone()] * len(revisions)).match == match


def test_a_result_that_contradicts_the_next_score_is_doubted_and_either_may_be_right():
    true = true_match(0, games=3)
    first, end = true.games[0], len(true.games[0].entries)
    other = replace(first, result=replace(first.result, winner=first.result.winner.other))
    wrong = replace(true, games=(other, *true.games[1:]))
    assert [finding.game for finding in check_text(FORMATS["mat"](wrong)).findings] == [2]
    assert doubts(Record(wrong)) == [(1, end, "result")]
    assert one_tap_away(wrong, end)[0] == true
    confirmed = correct(wrong, {"action": "confirm", "step": end})
    assert (confirmed.doubts, confirmed.game(2).score) == ([], other.score_after)
    assert not check_text(FORMATS["mat"](confirmed.match)).findings


def test_review_doubts_whatever_check_finds(shared):
    found = 0
    for path in (shared / "matches").glob("*.[mts]??"):
        checked = check_file(path)
        games = {doubt.game for doubt in Record(checked.match).doubts}
        for finding in checked.findings:
            assert games & {finding.game, finding.game - (finding.kind == "wrong-score")}
            found += 1
    assert found > 5


def test_a_cube_at_the_wrong_value_is_doubted():
    wrong = check_text(FORMATS["mat"](true_match(0)).replace("=> 2", "=> 4", 1))
    assert wrong.findings and (1, DOUBLED_AT, "cube") in doubts(Record(wrong.match))


@pytest.mark.parametrize("suffix", ["mat", "sgf"])
def test_a_guessed_double_and_result_stay_marked_in_a_file_until_they_are_confirmed(suffix):
    true = true_match(0, games=1)
    game, end = true.games[0], len(true.games[0].entries)
    match = replace(true, games=(replace(game, result=replace(game.result, inferred=True)),))
    match = with_entries(match, 1, DOUBLED_AT, replace(game.entries[DOUBLED_AT], inferred=True))
    read = check_text(FORMATS[suffix](match)).match
    assert doubts(Record(read)) == [(1, DOUBLED_AT, "cube"), (1, end, "result")]
    record = correct(read, *({"action": "confirm", "step": step} for step in (DOUBLED_AT, end)))
    assert read.rests_on_a_guess and not (record.doubts or record.match.rests_on_a_guess)
