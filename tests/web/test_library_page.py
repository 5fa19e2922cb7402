"""In Chromium: from a video, a match file or a photograph to something that can be studied."""

import re
from dataclasses import replace

import pytest
from playwright.sync_api import expect

from companion.matchfiles.check import check_file
from companion.matchfiles.formats.export import FORMATS
from companion.matchfiles.formats.identifiers import read_pasted
from companion.rules import START, Roll, play_between
from companion.vision.pictures import save_picture
from tests.offline.films import SCENES, THEIR_PLAYS, TWO_MATCHES, drawn, film
from tests.support.browsing import finger, look, middle, phone, tap, visit
from tests.support.library_process import LibraryProcess
from tests.support.packed_files import as_xg
from tests.support.true_match import true_match


@pytest.fixture
def library(tmp_path):
    with LibraryProcess(tmp_path / "data") as process:
        yield process


def test_a_video_becomes_a_match_through_a_broken_connection_and_a_kill(
    browser, library, tmp_path, gnubg
):
    video, problems = film(tmp_path / "a.mp4", drawn(TWO_MATCHES), codec="libx264"), []
    page = phone(browser, f"{library.url}/#pin={library.pin}", problems)
    page.route("**/pieces*", lambda route: route.abort(), times=1)
    expect(page.locator("#count")).to_have_text("There are no matches yet.")
    page.locator("#files").set_input_files(video)
    expect(page.locator("#camera")).to_have_js_property("naturalWidth", 1280)
    look(page, "library-questions")
    x, y = middle(page.get_by_label("First corner"))
    with finger(page, (x, y), (x + 3, y + 3)):
        pass
    page.get_by_label("Light checkers").fill("Bob")
    page.get_by_label("Dark checkers").fill("Zoë <b>")
    tap(page, "Swap the colours")
    page.locator("#length").fill("1")
    page.locator("#start").fill("15")
    tap(page, "Transcribe")
    expect(page.locator("#videos")).to_contain_text(re.compile("Finding the game|Read to"))
    library.kill()
    expect(page.locator("#videos")).to_contain_text("No connection")
    library.start()

    expect(page.locator("#doubt")).to_contain_text("result is inferred")
    expect(page.locator("#video")).to_have_js_property("videoWidth", 1280)
    assert page.locator("#screen").bounding_box()["width"] > 350
    wide = page.locator("#video").bounding_box()["width"]
    page.locator("#screen").tap()
    assert page.locator("#video").bounding_box()["width"] == pytest.approx(3 * wide, abs=1)
    page.locator("#back").tap()
    tap(page, "Before")
    expect(page.locator("#clock")).to_have_text("0:20")
    page.locator("#play-film").tap()
    expect(page.locator("#clock")).to_have_text("0:21")
    look(page, "library-review")
    page.locator("#forward").tap()
    tap(page, "It is right")
    with page.expect_download() as download:
        page.get_by_role("link", name="Download .mat").tap()
    match = check_file(download.value.path()).match
    plays = [play_between(turn.before, turn.after, turn.roll) for turn in match.games[0].turns]
    assert (match.names, plays) == (("Zoë <b>", "Bob"), THEIR_PLAYS[1])
    tap(page, "See the analysis")
    expect(page.locator("#performance")).to_contain_text("Zoë <b>")
    page.get_by_role("link", name="Back").tap()
    expect(page.locator("#count")).to_have_text("1 match.")
    page.locator("#files").set_input_files(video)
    expect(page.locator("#added")).to_have_text("a.mp4 is in the library already.")
    assert problems == []


def test_match_files_are_listed_searched_relabelled_and_rated(browser, library, tmp_path, gnubg):
    def labelled(seed, day):
        return replace(
            true_match(seed, games=1), tags=(("EventDate", day), ("Event", f"Open {seed}"))
        )

    files, problems = [tmp_path / name for name in ("a.mat", "b.xg", "c.sgf", "d.mat")], []
    files[0].write_text(FORMATS["mat"](labelled(1, "2024.05.06")), encoding="utf-8")
    files[1].write_bytes(as_xg(true_match(2), losses=(0.01, 0.02)))
    files[2].write_text(FORMATS["sgf"](labelled(1, "2024.05.06")), encoding="utf-8")
    files[3].write_text("hello")
    page = visit(browser, f"{library.url}/", 1100, 800, problems)
    page.get_by_label("PIN").fill(library.pin)
    page.keyboard.press("Enter")
    expect(page.locator("#drop")).to_be_visible()
    page.locator("#files").set_input_files(files)
    expect(page.locator("#added")).to_contain_text("c.sgf is in the library already")
    expect(page.locator("#added")).to_contain_text("d.mat, line 1: not a match file")
    rows = page.locator("#matches li")
    expect(rows).to_contain_text(["Bob: PR 10.0", "May 6, 2024"])
    page.locator("#search").fill("open 1")
    expect(rows).to_have_count(1)
    rows.get_by_role("button", name="Edit").click()
    page.get_by_label("Played on").fill("2026-02-03")
    page.get_by_role("button", name="Save", exact=True).click()
    expect(rows).to_contain_text(["Feb 3, 2026"])
    rows.get_by_role("button", name="Bob", exact=True).click()
    expect(page.locator("#player")).to_contain_text("Bob: PR 10.0")
    page.get_by_role("button", name="Analyse 1 match").click()
    expect(page.locator("#player")).to_contain_text("2 matches, Dec 9, 2025 to Feb 3, 2026")
    expect(page.locator("#player circle")).to_have_count(2)
    look(page, "library-list")
    rows.last.get_by_role("link").click()
    page.get_by_role("button", name="Analysis", exact=True).click()
    expect(page.locator("#method")).to_contain_text("By eXtreme Gammon at 3 plies")
    page.get_by_role("button", name="Show GNU Backgammon's").click()
    expect(page.locator("#method")).to_contain_text("By GNU Backgammon")
    page.get_by_role("button", name="Show eXtreme Gammon's").click()
    expect(page.locator("#method")).to_contain_text("By eXtreme Gammon")
    assert problems == []


def test_a_missed_game_is_typed_in_turn_after_turn(browser, library, tmp_path):
    (path := tmp_path / "a.mat").write_text(FORMATS["mat"](true_match(1)), encoding="utf-8")
    page = visit(browser, f"{library.url}/#pin={library.pin}", 1100, 800, problems := [])
    expect(page.locator("#drop")).to_be_visible()
    page.locator("#files").set_input_files(path)
    page.locator("#matches a").click()
    page.get_by_role("button", name="Review").click()
    page.get_by_role("button", name="Correct…").click()
    page.get_by_label("Correction").select_option(label="Add a game after this one")
    page.get_by_role("button", name="Save", exact=True).click()
    for done, (dice, play) in enumerate([("31", "8/5 6/5"), ("65", "24/13")], 1):
        expect(page.locator("#corrections li")).to_have_count(done)
        expect(page.locator("#dice")).to_be_focused()
        for text, key in (dice, "Tab"), (play, "Enter"):
            page.keyboard.type(text)
            page.keyboard.press(key)
    expect(page.locator("#corrections li").first).to_have_text("Game 2, end: Put in Bob 6-5: 24/13")
    assert problems == []


def test_a_photograph_gives_its_position_and_the_best_play(browser, library, tmp_path, gnubg):
    save_picture(path := tmp_path / "a.jpg", drawn(SCENES[1:2])[0])
    page = phone(browser, f"{library.url}/#pin={library.pin}", problems := [])
    expect(page.locator("#drop")).to_be_visible()
    page.locator("#files").set_input_files(path)
    page.get_by_label("On roll").select_option(label="Dark")
    expect(page.locator("#best")).to_have_text("3-1: 8/5 6/5")
    assert read_pasted(page.get_by_label("XGID").input_value()) == (START, Roll(3, 1))
    look(page, "library-photograph")
    assert problems == []
