from dataclasses import replace

import pytest

from companion.errors import AnalysisError
from companion.matchfiles.analysis.attempts import attempted
from companion.matchfiles.analysis.judging import analyse
from companion.matchfiles.analysis.summary import Mark, grade
from companion.matchfiles.check import check_text
from companion.matchfiles.formats.export import FORMATS
from companion.rules import START, Position, Roll
from companion.rules.match import (
    SCORE_CONFIRMED,
    Game,
    Match,
    Placement,
    Player,
    Rules,
    Standing,
    Turn,
)
from companion.storage.analyses import key_of
from tests.soaks.compare_analysis import differences
from tests.support.true_match import DOUBLED_AT, true_match, with_entries

pytestmark = pytest.mark.usefixtures("gnubg")
HEAD = "5 point match\nGame 1\nAnn : 0                          Bob : 0\n"


@pytest.mark.parametrize("rules", [Rules(7), Rules(0, crawford=False, jacoby=True)])
def test_our_figures_are_gnubgs_own(rules, tmp_path):
    path = tmp_path / "match.mat"
    path.write_text(FORMATS["mat"](replace(true_match(5), rules=rules)), encoding="utf-8")
    assert differences(path) == []


def test_a_bad_opening_move_is_a_blunder_with_the_best_play():
    analysis = analyse(check_text(HEAD + "  1) 31: 6/2\n").match, plies=0)
    (ann, bob), (mistake,) = analysis.players, analysis.mistakes
    assert (mistake.played, mistake.best, mistake.mark) == ("6/2", "8/5 6/5", Mark.BLUNDER)
    assert (ann.worst, bob.worst, mistake.best_steps) == ([mistake], [], ((8, 5), (6, 5)))
    assert ann.pr == pytest.approx(500 * mistake.loss, abs=0.3)
    assert ann.error_rate == pytest.approx(2 * ann.pr, abs=0.1)
    assert 0.45 < analysis.chances[0].value < 0.5


def test_an_early_double_and_its_pass_are_both_wrong_and_the_match_ends_at_certainty():
    moves = f"  1) {'31: 8/5 6/5':28} Doubles => 2\n  2)  {'Drops':27} Wins 1 point\n"
    match = check_text(HEAD + moves).match
    assert [(m.player, m.kind, m.step) for m in analyse(match, plies=0).mistakes] == [
        (1, "wrong-double", 1),
        (0, "wrong-pass", 2),
    ]
    won = replace(
        match, games=(replace(match.games[0], result=replace(match.games[0].result, points=5)),)
    )
    assert analyse(won, plies=0).chances[-1].value == 0


def test_turns_that_were_not_seen_are_left_out_and_the_rest_judged_alike():
    true = true_match(5, games=1)
    first, second = true.games[0].entries[4:6]
    gaps = with_entries(true, 1, 4, replace(first, after=None, standing=Standing.UNSEEN))
    gaps = with_entries(gaps, 1, 5, replace(second, before=None, standing=Standing.UNSEEN))
    done = []
    whole, partial = analyse(true, 0).mistakes, analyse(gaps, 0, done.append).mistakes
    later = [mistake for mistake in whole if mistake.step > 5]
    assert later and [mistake for mistake in partial if mistake.step > 3] == later
    assert done == [1]


def figures(match, player):
    found = analyse(match, plies=0).players[player]
    return found.checker_decisions, found.cube_decisions, found.luck


@pytest.mark.parametrize("standing", [Standing.INFERRED, Standing.UNVERIFIED])
def test_a_guessed_play_is_not_judged_and_a_guessed_roll_brings_no_luck(standing):
    true = true_match(5, games=1)
    turn = true.games[0].entries[4]
    plays, cubes, luck = figures(true, turn.player)
    guessed = with_entries(true, 1, 4, replace(turn, standing=standing))
    found = figures(guessed, turn.player)
    assert (*found[:2], found[2] == luck) == (plays - 1, cubes, standing is Standing.UNVERIFIED)
    assert figures(guessed, turn.player.other) == figures(true, turn.player.other)


def test_no_figure_depends_on_which_roll_was_inferred():
    def inferring(roll):
        text = f'; [G1 Inferred "1"]\n{HEAD}  1) {roll + ": 13/8":28} 65: 24/13\n'
        return analyse(check_text(text).match, plies=0)

    assert inferring("32") == inferring("41")


def test_nothing_is_judged_at_a_guessed_cube_or_a_guessed_score():
    true = true_match(5)
    first, second = true.games
    whole = analyse(true, 0)
    doubled = with_entries(true, 1, DOUBLED_AT, replace(first.entries[DOUBLED_AT], inferred=True))
    conceded = replace(
        true, games=(replace(first, result=replace(first.result, inferred=True)), second)
    )
    for match, until in (doubled, (1, DOUBLED_AT)), (conceded, (2, 0)):
        found = analyse(match, 0)
        assert found.mistakes == [m for m in whole.mistakes if (m.game, m.step) < until]
        assert found.left_out >= len(second.turns) and found.mistakes != whole.mistakes
    confirmed = replace(conceded, tags=((SCORE_CONFIRMED, "by both players"),))
    assert (analyse(confirmed, 0), whole.left_out) == (whole, 0)
    assert key_of(confirmed) != key_of(conceded)


def test_the_roll_of_a_closed_out_player_counts_for_nothing():
    shut = Position.of({25: 1, 6: 14}, dict.fromkeys(range(1, 7), 2) | {13: 3})
    for roll in Roll(2, 1), Roll(6, 6):
        entries = Placement(Player.A, shut), Turn(Player.A, roll, shut, shut, Standing.LEGAL)
        assert figures(Match(("A", "B"), Rules(5), (Game(entries=entries),)), 0) == (0, 0, 0)


def test_an_empty_match_is_refused():
    with pytest.raises(AnalysisError, match="nothing was played"):
        analyse(check_text(HEAD).match, plies=0)


def test_every_decision_has_ranked_candidates_and_each_roll_its_luck():
    match = true_match(5, games=1)
    found = analyse(match, plies=2)
    decisions = found.mistakes + found.correct
    assert len(decisions) == sum(player.decisions for player in found.players)
    assert {each.area for each in decisions} == {"opening", "contact", "doubling", "taking"}
    for each in decisions:
        [made] = [candidate for candidate in each.candidates if candidate.played]
        assert made.loss == pytest.approx(each.loss, abs=0.001)
        assert all(1 >= c.chances[0] >= c.chances[1] >= c.chances[2] for c in each.candidates)
        if each.kind == "play":
            assert (each.candidates[0].play, each.candidates[0].loss) == (each.best, 0)
            assert made.plies == each.candidates[0].plies == 2 or each in found.correct
        else:
            assert [c.play for c in each.candidates] == [
                "no double",
                "double, take",
                "double, pass",
            ]
    assert {each.candidates[0].plies for each in found.correct} == {0, 1, 2}
    lucks = [player.luck for player in found.players]
    assert sum(roll.value for roll in found.luck) == pytest.approx(sum(lucks), abs=0.01)
    assert (len(found.luck), found.provisional) == (len(match.games[0].turns), False)


@pytest.mark.parametrize(
    ("pr", "word"),
    [(0, "world champion"), (5.04, "world class"), (5.1, "expert"), (40, "beginner")],
)
def test_a_pr_has_its_word(pr, word):
    assert grade(pr) == word


def test_a_play_that_is_tried_is_judged_as_the_analysis_would_judge_it():
    match = check_text(HEAD + "  1) 31: 6/2\n").match
    [mistake] = analyse(match, plies=2).mistakes
    tried = attempted(match, 1, 0, match.games[0].entries[0].after)
    assert (tried.play, tried.loss) == ("6/2", pytest.approx(mistake.loss, abs=0.001))
    for game, step, why in (1, 0, "Nothing was moved"), (1, 5, "no play"), (2, 0, "no play"):
        with pytest.raises(AnalysisError, match=why):
            attempted(match, game, step, START)
