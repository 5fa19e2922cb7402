from dataclasses import replace

import pytest

from companion.errors import CorrectionError
from companion.matchfiles.check import check_text
from companion.matchfiles.formats.export import FORMATS
from companion.matchfiles.review.corrections import SetDouble, SetResult, SetTurn
from companion.matchfiles.review.regrouping import Regroup
from companion.matchfiles.review.revisions import Record, RevisionUndone
from companion.rules import START, play_between
from companion.rules.match import Call, Placement, Turn
from companion.storage.codec import decode, encode
from tests.support.true_match import DOUBLED_AT, true_match

TRUE = true_match(5, games=3)


def after(match, *corrections):
    """Each revision goes through its stored form, and all can be undone."""
    revisions = []
    for correction in corrections:
        revisions.append(decode(*encode(Record.of(match, revisions).revise(correction))))
    assert Record.of(match, revisions + [RevisionUndone()] * len(revisions)).match == match
    return Record.of(match, revisions)


def result_of(number):
    game = TRUE.games[number - 1]
    winner, points, step = game.result.winner, game.result.points, len(game.entries)
    return SetResult(game=number, step=step, action="result", winner=winner, points=points)


def test_two_games_that_were_read_as_one_are_split():
    first, second, third = TRUE.games
    entries = (*first.entries, Placement(second.entries[0].player, START), *second.entries)
    as_one = replace(first, entries=entries, result=second.result)
    match = replace(TRUE, games=(as_one, replace(third, score=as_one.score_after)))
    record = after(match, Regroup(game=1, step=len(first.entries), action="split"), result_of(1))
    assert (record.match, record.doubts) == (TRUE, [])
    assert [record.origins(2)[0], record.origins(3)[0]] == [(1, len(first.turns)), (2, 0)]


def test_a_game_that_was_read_as_two_is_joined():
    first, *later = TRUE.games
    turn = first.entries[3]
    early = replace(first, entries=first.entries[:3])
    rest = (Placement(turn.player, turn.before), *first.entries[3:])
    games = early, replace(first, score=early.score_after, entries=rest)
    match = replace(TRUE, games=games)
    for game in later:
        match = replace(match, games=(*match.games, replace(game, score=match.score)))
    record = after(match, Regroup(game=1, step=0, action="join"))
    assert record.match == TRUE
    assert record.origins(1)[2:4] == [(1, 2), (2, 0)]


@pytest.mark.parametrize("missed", [1, 2, 3])
def test_a_missed_game_is_typed_in(missed):
    match = replace(TRUE, games=())
    for game in (*TRUE.games[: missed - 1], *TRUE.games[missed:]):
        match = replace(match, games=(*match.games, replace(game, score=match.score)))
    action = "add-game-before" if missed == 1 else "add-game-after"
    typed = [Regroup(game=max(missed - 1, 1), step=0, action=action)]
    empty = after(match, *typed)
    assert (missed, "The game has no result") in [(d.game, d.text) for d in empty.doubts]
    assert all(len(check_text(FORMATS[f](empty.match)).match.games) == 3 for f in ("mat", "sgf"))
    for step, entry in enumerate(TRUE.games[missed - 1].entries):
        at = {"game": missed, "step": step, "player": entry.player}
        if isinstance(entry, Turn):
            play, dice = (
                play_between(entry.before, entry.after, entry.roll),
                (entry.roll.high, entry.roll.low),
            )
            typed.append(SetTurn(**at, action="insert-turn", dice=dice, play=play))
        elif entry.call is Call.DOUBLE:
            typed.append(SetDouble(**at, action="insert-double", answer="take"))
    record = after(match, *typed, result_of(missed))
    assert (record.match, set(record.origins(missed))) == (TRUE, {None})


@pytest.mark.parametrize(
    ("game", "step", "action", "cause"),
    [
        (3, 0, "join", "no game follows"),
        (1, 0, "split", "first step of the game"),
        (1, DOUBLED_AT + 1, "split", "answer to a double"),
        (4, 0, "add-game-after", "no game 4"),
    ],
)
def test_what_cannot_be_done(game, step, action, cause):
    with pytest.raises(CorrectionError, match=cause):
        Record(TRUE).revise(Regroup(game=game, step=step, action=action))
