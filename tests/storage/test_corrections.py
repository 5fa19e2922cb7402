"""Corrections and analyses on disk."""

import threading
import time
from random import Random

import pytest

from companion.errors import AnalysisError, CorrectionError, FileError
from companion.matchfiles.analysis.summary import Analysis
from companion.matchfiles.check import check_file
from companion.matchfiles.formats.export import FORMATS
from companion.matchfiles.review.corrections import SetResult
from companion.matchfiles.review.revisions import RevisionUndone
from companion.referee.inputs import Rewind
from companion.rules import START, legal_plays
from companion.rules.match import Player
from companion.simulation.perfect_camera import reading_of
from companion.storage import analyses
from companion.storage.analyses import Analyses
from companion.storage.corrected_file import CorrectedFile
from companion.web.study.stored_matches import StoredMatches
from tests.storage.test_archive import ONE_POINT, play
from tests.support.desk import SEATING_OF_A
from tests.support.random_match import RandomPlayers
from tests.support.served_desk import ServedDesk
from tests.support.true_match import true_match


def other_winner(record):
    game = record.game(1)
    winner, points = game.result.winner.other, game.result.points
    step = len(game.entries)
    return record.revise(
        SetResult(game=1, step=step, action="result", winner=winner, points=points)
    )


def test_a_correction_reaches_the_list_and_exports_but_not_the_table_or_the_club(
    archive, companion
):
    table, journal, matches = (
        play(archive).desk.table,
        archive.journal,
        StoredMatches(archive.folder),
    )
    played, history = journal.match(1), journal.history(1)
    matches.revise(1, 0, other_winner(matches.record(1)))
    (exported,) = (archive.folder / "matches").glob("*.mat")
    (listed,) = companion("matches", "--json").answers
    assert check_file(exported).match.score == tuple(listed["score"]) == played.score[::-1]
    assert (journal.as_played(1), journal.state(1).match) == (played, table.match)
    assert (journal.history(1), len(journal.event_numbers(1))) == (history, len(history))
    with pytest.raises(CorrectionError, match="someone else"):
        matches.revise(1, 0, RevisionUndone())
    matches.revise(1, 1, RevisionUndone())
    assert (journal.match(1), check_file(exported).match.score) == (played, played.score)
    assert (listed["corrected"], journal.summaries()[0].corrected) == (True, False)


def test_a_match_in_play_is_not_corrected_and_one_not_begun_is_empty(archive):
    ServedDesk(archive, ONE_POINT)
    assert archive.journal.summaries()[0].empty
    with pytest.raises(CorrectionError, match="once it has ended"):
        archive.journal.revise(1, 0, RevisionUndone())


def test_the_replay_marks_a_rewound_turn(archive):
    players = RandomPlayers(ServedDesk(archive, ONE_POINT), Random(1))

    def play_until(turns):
        while len(players.desk.table.game.turns) < turns:
            players.act()

    play_until(4)
    rolls = [[turn.roll.high, turn.roll.low] for turn in players.desk.table.game.turns]
    players.desk.tell(Rewind(3))
    play_until(4)
    steps = StoredMatches(archive.folder).replay(1)["games"][0]["steps"]
    assert [[move["dice"] for move in step["taken_back"]] for step in steps] == [
        [],
        [],
        rolls[2:],
        [],
    ]
    assert not archive.journal.summaries()[0].empty


def test_the_replay_knows_who_had_the_light_checkers(archive):
    desk, matches = ServedDesk(archive, ONE_POINT), StoredMatches(archive.folder)
    desk.open_game()
    seating = SEATING_OF_A if desk.table.player else SEATING_OF_A.swapped()  # B plays light
    desk.see(reading_of(legal_plays(START, desk.table.roll)[0].result, seating))
    desk.play(desk.table.player)
    desk.verdict()
    assert [game["light"] for game in matches.replay(1)["games"]] == [Player.B]


@pytest.fixture
def corrected(tmp_path):
    path = tmp_path / "match.mat"
    path.write_text(FORMATS["mat"](true_match(1, games=1)), encoding="utf-8")
    file = CorrectedFile(path)
    file.revise(0, other_winner(file.record))
    return path


def test_a_files_corrections_lie_beside_it_and_reach_every_command(corrected, companion):
    true = true_match(1, games=1)
    assert check_file(corrected).match == true
    assert check_file(corrected.with_suffix(".corrected.mat")).match.score == true.score[::-1]
    companion("import", corrected)
    for which in corrected, 1:
        assert tuple(companion("export", which, "--json").answers[0]["score"]) == true.score[::-1]


def test_corrections_are_never_applied_to_another_file(corrected):
    corrected.write_text(FORMATS["mat"](true_match(2, games=1)), encoding="utf-8")
    with pytest.raises(FileError, match="an earlier state"):
        _ = CorrectedFile(corrected).record


def test_an_analysis_is_made_in_the_background_kept_and_a_failure_told(
    tmp_path, gnubg, monkeypatch
):
    store, match, other = Analyses(tmp_path), true_match(1, 1, 6), true_match(2, 1, 6)

    def wait_for(match):
        store.request(match, plies=0)
        while (job := store.job(match)) and not job.problem:
            time.sleep(0.02)
        return job

    def fail(*_):
        raise AnalysisError("it crashed")

    assert wait_for(match) is None
    monkeypatch.setattr(analyses, "analyse", fail)
    assert Analyses(tmp_path).made(match, plies=0) == store.kept(match)
    assert (wait_for(other).problem, store.kept(other)) == ("it crashed", None)


def test_quick_figures_come_first_and_wait_for_no_other_matchs_deep_look(tmp_path, monkeypatch):
    def analyse(match, plies, progress):
        assert not plies or deep_may_end.wait(30)
        return Analysis(plies, [], [], [], 0)

    def wait_until(wanted):
        until = time.monotonic() + 30
        while [store.depth(match) for match in matches] != wanted:
            assert time.monotonic() < until
            time.sleep(0.01)

    deep_may_end, store = threading.Event(), Analyses(tmp_path)
    matches = [true_match(seed, 1, 6) for seed in range(3)]
    monkeypatch.setattr(analyses, "analyse", analyse)
    for match in matches:
        store.request(match, plies=2)
    wait_until([0, 0, 0])
    assert len(store.waiting()) == 3 and store.kept(matches[0]).provisional
    deep_may_end.set()
    wait_until([2, 2, 2])
