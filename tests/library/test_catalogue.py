import shutil
from dataclasses import replace
from datetime import date

import pytest

from companion.library.catalogue import Catalogue
from companion.matchfiles.formats.export import FORMATS
from companion.matchfiles.review.regrouping import Regroup
from companion.rules.match import CubeAction
from companion.storage.archive import JOURNAL
from tests.support.packed_files import as_xg
from tests.support.true_match import true_match


def labelled(seed, names, day, event=""):
    return replace(true_match(seed), names=names, tags=(("EventDate", day), ("Event", event)))


def in_the_other_columns(match):
    games = [
        replace(
            game,
            score=game.score[::-1],
            entries=tuple(replace(entry, player=entry.player.other) for entry in game.entries),
            result=replace(game.result, winner=game.result.winner.other),
        )
        for game in match.games
    ]
    return replace(match, names=match.names[::-1], games=tuple(games))


@pytest.fixture
def catalogue(tmp_path):
    with Catalogue.of(tmp_path / "data") as opened:
        yield opened


def found(catalogue, words=""):
    catalogue.catch_up()
    return [match.id for match in catalogue.search(words, 0, 50)[0]]


def test_matches_are_listed_by_the_day_played_and_found_by_player_and_event(catalogue):
    catalogue.add(labelled(1, ("Zoë Ådne", "Bob"), "2024.03.09", "Spring Open"))
    catalogue.add(labelled(2, ("Cy", "zoe adne"), "2025-1-5", "100% club_night"))
    catalogue.add(labelled(3, ("Cy", "Bob"), "2023.12.31"))
    catalogue.add(labelled(4, ("Di", "Ed"), "01.02.2020"))
    assert found(catalogue) == [4, 2, 1, 3]  # one whose date is unclear goes by when it was added
    assert [m.played for m in catalogue.search("", 0, 2)[0]] == [None, date(2025, 1, 5)]
    assert [found(catalogue, w) for w in ("ZOE", "bob  spring", "%", "_", "' OR 1")] == [
        [2, 1],
        [1],
        [2],
        [2],
        [],
    ]
    assert [(m.id, side) for m, side in catalogue.played_by("Zoë Ådne")] == [(1, 0), (2, 1)]


def test_a_match_is_known_in_any_format_and_gains_the_analysis_that_comes_with_it(
    tmp_path, companion
):
    match, folder = true_match(1), tmp_path / "files"
    (folder / "later/.hidden").mkdir(parents=True)
    (folder / "a.mat").write_text(FORMATS["mat"](match), encoding="utf-8")
    (folder / "a.remarks.txt").write_text("0:12, game 1, cocked")
    (folder / "b.SGF").write_text(FORMATS["sgf"](true_match(2)), encoding="utf-8")
    (folder / "broken.mat").write_text("hello")
    (folder / "later/.hidden/c.mat").write_text("hello")
    (folder / "later/a.xg").write_bytes(as_xg(in_the_other_columns(match), losses=(0.02, 0.01)))
    done = companion("import", folder, "--json")
    assert [(a["id"], a["known"]) for a in done.answers] == [(1, False), (2, False), (1, True)]
    assert (done.status, done.err.count("\n"), "broken.mat" in done.err) == (2, 1, True)
    [analysis] = companion("analyse", 1, "--json").answers
    assert [(p["name"], p["pr"]) for p in analysis["players"]] == list(
        zip(match.names, (5, 10), strict=True)
    )
    assert all(m["loss"] == (0.01, 0.02)[m["player"]] for m in analysis["mistakes"])
    assert [
        a["file"] for a in companion("check", folder / "a.mat", folder / "later", "--json").answers
    ] == [str(folder / name) for name in ("a.mat", "later/a.xg")]


def test_a_corrected_match_is_known_as_played_and_as_corrected(catalogue):
    match = true_match(1)
    catalogue.add(match)
    joined = catalogue.journal.record(1).revise(Regroup(game=1, step=0, action="join"))
    catalogue.journal.revise(1, 0, joined)
    assert [catalogue.add(m) for m in (match, catalogue.journal.match(1))] == [(1, True)] * 2


def test_short_matches_of_other_players_are_other_matches(catalogue):
    match = true_match(1, games=1, turns=3)
    assert not any(isinstance(entry, CubeAction) for entry in match.games[0].entries)
    assert [catalogue.add(replace(match, names=(name, "B"))).id for name in "xyx"] == [1, 2, 1]


def test_a_removed_match_can_be_added_again(catalogue):
    catalogue.remove(catalogue.add(true_match(1)).id)
    assert (found(catalogue), catalogue.add(true_match(1)), found(catalogue)) == (
        [],
        (2, False),
        [2],
    )


def test_the_list_follows_a_journal_that_was_restored(tmp_path):
    data = tmp_path / "data"
    with Catalogue.of(data) as catalogue:
        catalogue.add(labelled(1, ("Ann", "B"), ""))
        catalogue.journal.copy_to(tmp_path / "backup")
        catalogue.remove(catalogue.add(labelled(2, ("Lost", "B"), "")).id)
        catalogue.catch_up()
    shutil.copy(tmp_path / "backup", data / JOURNAL)
    (data / f"{JOURNAL}-mark").unlink()
    with Catalogue.of(data) as catalogue:
        catalogue.journal.store(labelled(3, ("New", "B"), ""))
        assert [found(catalogue, name) for name in ("ann", "lost", "new")] == [[1], [], [2]]
