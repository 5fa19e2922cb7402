"""Rival lines: what is kept after a doubt with button dice, and how a later turn settles it."""

from dataclasses import replace

import pytest

from companion.referee.judging.lines import judge_lines
from companion.referee.judging.sighting import Sighting, lookalikes
from companion.referee.match.facts import Corrected, Line
from companion.referee.table import Table
from companion.rules import START, Position, Roll
from companion.rules.match import Game, Match, Player, Rules, Standing, Turn
from tests.referee.judging.test_verdict import OPEN, SEAT, altered, compared, without
from tests.rules.test_faults import after
from tests.support.desk import reading_of

RECORDED, RIVAL = (after(OPEN, (6, 5), step) for step in ((13, 10), (11, 8)))


def b_has_rolled(recorded, rivals=()):
    """A played 3-1, and B now has 6-5."""
    turn = Turn(Player.A, Roll(3, 1), OPEN, recorded, Standing.UNVERIFIED)
    match = Match(("A", "B"), Rules(), (Game(entries=(turn,)),))
    position = recorded.swapped() if recorded else None
    return Table(match=match, player=Player.B, roll=Roll(6, 5), position=position, rivals=rivals)


def b_runs(table, truth, end=13):
    shown = after(truth.swapped(), (24, end))
    return shown, judge_lines(table, reading_of(shown, SEAT.swapped()), SEAT.swapped())


@pytest.mark.parametrize(
    ("truth", "corrections"), [(RECORDED, ()), (RIVAL, (Corrected((RIVAL,), False),))]
)
def test_the_next_turn_settles_a_doubt_and_the_losing_line_is_dropped(truth, corrections):
    shown, best = b_runs(b_has_rolled(RECORDED, (Line((RIVAL,), 0.3),)), truth)
    assert (best.corrections, best.played.after) == (corrections, shown)
    assert (best.played.standing, best.played.rivals) == (Standing.LEGAL, ())


def test_a_turn_that_went_unseen_is_found_from_where_its_checkers_stand():
    shown, best = b_runs(b_has_rolled(None), RIVAL)
    assert (best.corrections, best.played.after) == ((Corrected((RIVAL,), False),), shown)


def test_an_illegal_move_is_not_judged_from_a_position_that_was_only_guessed():
    assert b_runs(b_has_rolled(None), RIVAL, end=15)[1] is None


def test_an_illegal_move_is_judged_against_the_record_and_stands_as_seen():
    shown, best = b_runs(b_has_rolled(RECORDED, (Line((RIVAL,), 0.3),)), RECORDED, end=16)
    stands = best.as_it_stands()
    assert (best.corrections, stands.after, stands.standing) == ((), shown, Standing.ILLEGAL)


def test_an_illegal_move_does_not_correct_the_record_to_a_line_that_needs_a_misread():
    # After the rival line B has a checker fewer, which would make one of those seen a phantom.
    race = Position.of({6: 4}, {12: 2, 2: 2})
    table = b_has_rolled(race, (Line((without(race.swapped(), 12).swapped(),), 0.3),))
    shown = after(race.swapped(), (12, 1), (12, 1))
    best = judge_lines(table, reading_of(shown, SEAT.swapped(), race.swapped()), SEAT.swapped())
    assert (best.corrections, best.judgement.seen) == ((), shown)


def test_a_tie_leaves_the_other_play_as_a_rival_and_its_points_in_doubt():
    blurred = {f"p{p}": {"own": (1,) * n + (0.5,)} for p, n in {13: 3, 10: 0, 11: 1, 8: 3}.items()}
    table = replace(Table(), roll=Roll(3, 1), position=OPEN)
    played = judge_lines(table, altered(after(OPEN, (6, 5)), **blurred), SEAT).played
    assert {played.after, played.rivals[0].results[-1]} == {RECORDED, RIVAL}
    assert (played.standing, played.stacked) == (Standing.UNVERIFIED, False)
    assert played.rivals[0].penalty < 0.5 and len(played.rivals) <= 4
    assert set(played.doubtful) == set(map(SEAT.place, (13, 11, 10, 8)))


def test_two_colours_on_one_point_never_stand():
    shown = Position(after(START, (24, 19), (6, 5)).mover, START.opponent)
    table = replace(Table(), roll=Roll(5, 1), position=START)
    best = judge_lines(table, reading_of(shown, SEAT, START), SEAT)
    assert best.judgement.verdict == "illegal"
    assert best.as_it_stands().standing is Standing.UNVERIFIED
    assert not best.as_it_stands().after.shared_points()


def test_a_checker_that_has_vanished_may_be_on_any_full_row_or_the_bar():
    seen = without(START, 8)
    found = lookalikes(Sighting(reading_of(seen, SEAT, START), SEAT, START), START, seen)
    assert set(found) == {after(START, (8, end)) for end in (6, 13, 25)}


def test_a_rival_line_that_fits_better_outlasts_an_illegal_move_and_then_takes_over():
    table = b_has_rolled(RECORDED, (Line((RIVAL,), 0.3),))
    shown, best = b_runs(table, RIVAL, end=16)
    stands = best.as_it_stands()
    turns = *table.game.turns, Turn(Player.B, table.roll, table.position, shown, stands.standing)
    table = replace(
        table,
        match=replace(table.match, games=(Game(entries=turns),)),
        position=stands.after.swapped(),
        rivals=stands.rivals,
    )
    best = judge_lines(table, reading_of(after(shown.swapped(), (24, 13)), SEAT), SEAT)
    assert best.corrections == (Corrected((RIVAL, shown), False),)


def test_a_checker_taken_off_is_no_likelier_on_a_stack_than_the_picture_makes_it():
    before = Position.of({13: 2, 8: 3, 6: 5}, {6: 4})
    table, shown = replace(Table(), roll=Roll(3, 1), position=before), without(before, 13)
    best = judge_lines(table, compared(shown, before, {6: 0}), SEAT)
    penalties = {line.results[-1]: line.penalty for line in best.as_it_stands().rivals}
    assert 1 < penalties[after(before, (13, 25))] < penalties.get(after(before, (13, 6)), 99)


def test_a_line_that_is_too_old_is_dropped_and_a_newer_one_is_kept():
    turn = Turn(Player.A, Roll(3, 1), OPEN, RECORDED, Standing.UNVERIFIED)
    table = b_has_rolled(RECORDED)
    table = replace(table, match=replace(table.match, games=(Game(entries=(turn,) * 48),)))
    ends = [after(RECORDED, (5, end)) for end in (25, 0)]
    old, new = Line((RIVAL, *[RECORDED] * 46, ends[0]), 1), Line((*[RECORDED] * 47, ends[1]), 1)
    _, best = b_runs(replace(table, rivals=(old, new)), ends[1])
    assert all(len(line.results) == 2 for line in best.played.rivals)
    assert best.played.rivals


def test_a_checker_that_is_still_unseen_once_its_point_is_bare_was_not_there():
    before = Position.of({1: 3}, {6: 4})
    turns = (
        Turn(Player.A, Roll(2, 1), None, before, Standing.UNVERIFIED),
        Turn(Player.B, Roll(2, 1), None, before.swapped(), Standing.LEGAL),
    )
    true = without(before, 1)
    table = Table(
        match=Match(("A", "B"), Rules(), (Game(entries=turns),)),
        roll=Roll(2, 1),
        position=before,
        rivals=(Line((true, true.swapped()), 3),),
    )
    assert judge_lines(table, reading_of(without(true, 1, 2), SEAT, true), SEAT).played.after.win


def test_a_move_that_stood_is_not_rewritten_because_a_rival_line_needs_no_hit():
    before = Position.of({25: 2, 6: 4}, {13: 2, 6: 4})
    stood, legal = after(before, (25, 23), (25, 18)), after(before, (25, 23))
    turn = Turn(Player.A, Roll(6, 2), before, stood, Standing.ILLEGAL)
    table = Table(
        match=Match(("A", "B"), Rules(), (Game(entries=(turn,)),)),
        player=Player.B,
        roll=Roll(6, 5),
        position=stood.swapped(),
        rivals=(Line((legal,), 1.0),),
    )
    hit = after(stood.swapped(), (13, 7), (13, 8))
    shown = without(hit.swapped(), 25).swapped()  # the checker is kept beside the board
    best = judge_lines(table, reading_of(shown, SEAT.swapped(), stood.swapped()), SEAT.swapped())
    assert (best.corrections, best.played.after) == ((), hit)
