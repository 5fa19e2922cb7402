from dataclasses import replace

import pytest

from companion.referee.inputs import Tick
from companion.referee.match.facts import Flagged
from companion.referee.table import Table
from companion.rules.match import Ending, Player, Result, Standing, Turn
from companion.rules.position import Roll
from companion.simulation.habits import Habits
from companion.simulation.tally import Accusation, Tally
from companion.simulation.truth import TrueTurn
from tests.simulation.test_players import play, played

TURNS = [
    TrueTurn(10, Player.A, Roll(3, 1)),
    TrueTurn(20, Player.B, Roll(6, 5)),
    TrueTurn(30, Player.A, Roll(3, 1)),
]


@pytest.mark.parametrize(
    ("at", "player", "roll", "turn"),
    [
        (12, Player.A, Roll(3, 1), TURNS[0]),
        (25, Player.A, Roll(3, 1), TURNS[0]),  # first seen with the opponent's dice
        (32, Player.A, Roll(3, 1), TURNS[2]),
        (32, Player.A, Roll(6, 5), None),
        (12, Player.B, Roll(6, 5), None),
    ],
)
def test_an_accusation_is_about_that_players_latest_turn(at, player, roll, turn):
    assert Accusation(at, player, roll).turn_among(TURNS) == turn


def marked(truth, record=None, flags=()):
    """`flags` are the turns that are flagged, each with the time."""
    tally = Tally()
    for turn, at in flags:
        flagged = replace(Table(), player=turn.player, roll=turn.roll)
        tally.told(Tick(), at, replace(flagged, flag=Flagged(None, turn.after, None, None)))
        tally.told(Tick(), at, flagged)
    tally.mark(truth, record or timed(truth.match))
    return tally


def with_game(match, number, **changes):
    games = list(match.games)
    games[number - 1] = replace(games[number - 1], **changes)
    return replace(match, games=tuple(games))


def timed(match):
    """A record has a move's time, and the truth that of its roll."""
    for number, game in enumerate(match.games, 1):
        late = (replace(e, time=e.time + 0.1) if isinstance(e, Turn) else e for e in game.entries)
        match = with_game(match, number, entries=tuple(late))
    return match


def with_turn(truth, turn, **changes):
    """The record with that turn changed; with no changes, without it."""
    record = timed(truth.match)
    game = record.games[turn.game - 1]
    kept = game.turns[turn.number - 1]
    entries = [
        replace(e, **changes) if e is kept else e for e in game.entries if changes or e is not kept
    ]
    return with_game(record, turn.game, entries=tuple(entries))


def first(wanted):
    truths = (played(seed)[0] for seed in range(30))
    return next((truth, turn) for truth in truths for turn in truth.turns if wanted(turn))


def is_plain(turn):
    return not (turn.slip or turn.hidden or turn.stacked) and turn.roll != Roll(6, 6)


@pytest.mark.parametrize("seed", range(4))
def test_the_truth_itself_gets_full_marks(seed):
    truth = played(seed)[0]
    tally = marked(truth, flags=[(turn, turn.began + 0.1) for turn in truth.turns if turn.slip])
    assert tally.mishaps == [] and tally.counts["matches_exact"] == 1
    assert tally.counts["caught"] == tally.counts["illegal_turns"] > 0


def test_a_flag_on_a_legal_turn_is_a_false_alarm_that_can_be_found_again():
    truth, turn = first(is_plain)
    record = with_turn(truth, turn, standing=Standing.ILLEGAL)
    for tally in (
        marked(truth, record),
        marked(truth, flags=[(turn, turn.began + 1)]),
        marked(truth, record, [(turn, turn.began + 1)]),
    ):
        assert tally.counts["false_alarms"] == 1
        assert f"game {turn.game}, turn {turn.number}, at" in tally.mishaps[0]


def test_a_move_that_was_put_right_is_legal_from_then_on():
    truth, turn = first(lambda turn: turn.righted)
    assert marked(truth, flags=[(turn, turn.righted - 1)]).counts["false_alarms"] == 0
    assert marked(truth, flags=[(turn, turn.righted + 1)]).counts["false_alarms"] == 1
    assert marked(truth, with_turn(truth, turn, standing=Standing.ILLEGAL)).counts["false_alarms"]


@pytest.mark.parametrize(("after_it", "false_alarms"), [(-1, 0), (1, 1)])
def test_the_record_may_call_a_move_illegal_only_until_it_is_put_right(after_it, false_alarms):
    truth, turn = first(lambda turn: turn.righted)
    tally, accusing = Tally(), with_turn(truth, turn, standing=Standing.ILLEGAL)
    accusing = replace(accusing, games=accusing.games[: turn.game])
    tally.told(Tick(), turn.righted + after_it, replace(Table(), match=accusing))
    tally.mark(truth, timed(truth.match))
    assert tally.counts["false_alarms"] == false_alarms


def test_an_illegal_move_that_is_recorded_as_legal_is_missed_and_dishonest():
    truth, turn = first(lambda turn: turn.stood and turn.slip_in_view and not turn.slip_stacked)
    counts = marked(truth, with_turn(truth, turn, standing=Standing.LEGAL)).counts
    assert counts["missed"] == marked(truth).counts["missed"] + 1
    assert (counts["wrongly_legal"], counts["matches_exact"]) == (1, 0)


@pytest.mark.parametrize(
    ("changes", "unsure", "wrongly_legal", "exact"),
    [
        ({"standing": Standing.UNVERIFIED}, 1, 0, 1),
        ({"roll": Roll(6, 6)}, 0, 1, 0),
        ({"roll": Roll(6, 6), "standing": Standing.INFERRED}, 1, 0, 0),
        ({}, 1, 0, 0),
    ],
)
def test_a_turn_in_view_must_be_recorded_as_played(changes, unsure, wrongly_legal, exact):
    truth, turn = first(is_plain)
    counts = marked(truth, with_turn(truth, turn, **changes)).counts
    found = counts["unsure"], counts["wrongly_legal"], counts["matches_exact"]
    assert found == (unsure, wrongly_legal, exact)


def test_a_hidden_turn_may_have_any_roll_but_must_be_there():
    truth, turn = first(lambda turn: turn.hidden and turn.roll != Roll(6, 6))
    guessed = with_turn(truth, turn, roll=Roll(6, 6), standing=Standing.INFERRED)
    assert marked(truth, guessed).counts["matches_exact"] == 1
    assert marked(truth, with_turn(truth, turn)).counts["matches_exact"] == 0


def test_a_last_move_that_was_not_played_out_may_be_left_out():
    truth, turn = first(lambda turn: not turn.played)
    assert marked(truth, with_turn(truth, turn)).counts["matches_exact"] == 1


@pytest.mark.parametrize(
    ("spoken", "right", "inferred", "exact"),
    [(1, True, False, 1), (1, False, True, 1), (1, False, False, 0), (0, True, True, 0)],
)
def test_only_a_spoken_pass_may_be_left_out_or_guessed(spoken, right, inferred, exact):
    truths = (play(seed, 3, Habits(spoken_pass=spoken))[0] for seed in range(30))
    truth = next(t for t in truths if t.match.games[0].result.ending is Ending.PASSED)
    number, game = 1, truth.match.games[0]
    winner = game.result.winner if right else game.result.winner.other
    result = Result(winner, game.result.points, Ending.RESIGNED, inferred)
    record = with_game(timed(truth.match), number, entries=game.entries[:-2], result=result)
    assert marked(truth, record).counts["matches_exact"] == exact


@pytest.mark.parametrize(
    ("cocked", "shown", "count"),
    [
        (None, {"roll": Roll(3, 2)}, "wrong_rolls"),
        (None, {"roll": Roll(3, 1), "faces_read": (3,)}, "questions"),
        (None, {}, "questions"),
        (None, {"cocked": "A die is tilted"}, "false_cocked"),
        ("tilted", {"cocked": "A die is tilted"}, "caught_tilted"),
        ("tilted", {"roll": Roll(3, 1)}, "missed_cocked"),
        (None, {"roll": Roll(3, 1)}, None),
    ],
)
def test_a_throw_is_marked_by_what_the_box_shows_before_the_next(cocked, shown, count):
    tally = Tally()
    tally.thrown(None if cocked else Roll(3, 1), cocked)
    tally.told(Tick(), 1, replace(Table(), **shown))
    tally.thrown(None, None)
    assert set(tally.counts) == {f"cocked_{cocked}" if cocked else "throws", count} - {None}
