"""In Chromium: studying a match on a phone, and a player's mistakes as puzzles."""

import re

import pytest
from PIL import Image
from playwright.sync_api import expect

from companion.matchfiles.formats.export import FORMATS
from tests.support.browsing import look, phone, slide_checker, tap, visit
from tests.support.library_process import LibraryProcess
from tests.support.true_match import true_match, with_entries
from tests.web.test_match_page import reviewing

pytestmark = pytest.mark.usefixtures("gnubg")
ANN, BOB = "Annelise van der Westhuizen", "Bob"
# Ann throws away her opening 3-1, Bob doubles far too early, and Ann passes.
MOVES = f"""\
  1) {"31: 6/2":28} 42: 8/4 6/4
  2) {"61: 13/7 8/7":28} Doubles => 2
  3)  {"Drops":27} Wins 1 point
"""
MATCH = f"5 point match\nGame 1\n{ANN} : 0     {BOB} : 0\n{MOVES}"


@pytest.fixture
def studied(browser, tmp_path):
    """A phone that has the match open, once the analysis is refined."""
    problems, path = [], tmp_path / "match.mat"
    path.write_text(MATCH)
    with reviewing(path) as said:
        page = phone(browser, f"{said['url']}/#pin={said['pin']}", problems)
        expect(page.locator("#method")).to_contain_text("at 2 plies")
        yield page
    assert problems == []


def candidates(page):
    return page.locator("#candidates li")


def test_two_taps_lead_to_the_candidates_of_ones_worst_blunder(studied):
    tap(studied, "Analysis")
    ann = studied.locator(".rating", has_text=ANN)
    expect(ann).to_contain_text("Beginner")
    expect(ann.get_by_role("button")).to_be_in_viewport()
    ann.get_by_role("button").tap()
    expect(candidates(studied).filter(has_text="played")).to_contain_text("Double, pass")
    expect(candidates(studied).filter(has_text="best")).to_contain_text("Double, take")
    expect(candidates(studied).filter(has_text="No double")).to_be_in_viewport()
    look(studied, "study-cube")
    expect(studied.locator("#graph .blunder")).to_have_count(3)  # of which two are the cube's
    name = studied.locator("#players .name", has_text=ANN)
    assert name.evaluate("name => name.scrollWidth <= name.clientWidth")

    tap(studied, "Next mistake")
    expect(studied.locator("#caption")).to_contain_text("3-1: 6/2")
    expect(studied.locator("#players")).to_contain_text("167 pips")
    expect(studied.locator("#luck")).to_contain_text("+0.")
    best = candidates(studied).filter(has_text="best").get_by_role("button")
    expect(best).to_contain_text(re.compile(r"8/5 6/5\+0\.\d+best5\d\.\d1\d\.\d0\.\d"))
    best.tap()
    expect(studied.locator("#board .arrow.best")).to_have_count(2)
    look(studied, "study-play")
    best.tap()
    expect(studied.locator('#board [data-side="0"][data-own="5"]')).to_have_count(2)

    studied.get_by_label("Whose").select_option(label=BOB)
    expect(studied.locator("#mistakes li")).to_have_text([re.compile("Wrong double")])
    studied.get_by_label("Kind").select_option(label="Race")
    expect(studied.locator("#mistakes")).to_have_text("None.")


def test_trying_again_hides_the_answer_and_says_what_a_choice_loses(studied):
    def attempt(*steps):
        tap(studied, "Start again")
        for step in steps:
            slide_checker(studied, "#board", 0, *step)
        tap(studied, "Check")
        return studied.locator("#outcome")

    tap(studied, "Try again")
    for answer in "#candidates", "#caption", "#game-moves", "#board .arrow":
        expect(studied.locator(answer)).to_be_hidden()
    expect(attempt((8, 5))).to_have_text("A 1 is still to play.")
    expect(attempt((8, 7), (6, 3))).to_contain_text("8/7 6/3 loses 0.4")
    look(studied, "study-trying")
    expect(attempt((8, 5), (6, 5))).to_have_text("8/5 6/5 is right.")
    studied.get_by_label("Step").fill("3")
    tap(studied, "Try again")
    expect(studied.locator("#board .cube.offered")).to_have_count(0)
    tap(studied, "Double")
    expect(studied.locator("#outcome")).to_contain_text("Double loses 0.")
    tap(studied, "Show the answer")
    expect(candidates(studied).filter(has_text="best")).to_contain_text("No double")


def test_a_position_keeps_its_view_in_its_link_and_is_saved_as_a_picture(studied, tmp_path):
    def corner_of_bobs_home():
        six, ace, anns = (
            studied.locator(f'#board [data-point="{n}"]').bounding_box() for n in (19, 24, 1)
        )
        return "bottom" if ace["y"] > anns["y"] else "top", "right" if ace["x"] > six[
            "x"
        ] else "left"

    studied.evaluate("void (glided = 0, Element.prototype.animate = () => glided++)")
    tap(studied, "Forward")
    assert studied.evaluate("glided") == 1
    expect(studied.locator("#board .die.dark")).to_have_count(2)
    assert corner_of_bobs_home() == ("top", "right")
    tap(studied, "Other side")
    tap(studied, "Other direction")
    tap(studied, "Copy link")
    link = studied.locator("#copied").input_value()
    studied.evaluate("localStorage.clear()")
    studied.reload()
    expect(studied.locator("#caption")).to_contain_text("4-2: 8/4 6/4")
    assert corner_of_bobs_home() == ("bottom", "left") and "at=1.1" in link and "pin" not in link
    with studied.expect_download() as download:
        tap(studied, "Save picture")
    download.value.save_as(tmp_path / "position.png")
    colours = Image.open(tmp_path / "position.png").convert("RGB").getcolors(1 << 20)
    assert max(colours)[1] == (0x1B, 0x5A, 0x40)  # the felt


def test_on_its_side_a_phone_reaches_the_stepper_and_the_moves_follow(browser, tmp_path):
    problems, path = [], tmp_path / "match.mat"
    path.write_text(FORMATS["mat"](true_match(4, games=1)), encoding="utf-8")
    with reviewing(path) as said, reviewing(path) as second:
        page = phone(browser, f"{said['url']}/#pin={said['pin']}", problems, 844, 340)
        expect(page.locator("#caption")).not_to_be_empty()
        for part in "#forward", "#board svg":
            expect(page.locator(part)).to_be_in_viewport(ratio=1)
        look(page, "study-sideways")
        page.get_by_label("Step").fill("22")
        page.locator("#game-moves").scroll_into_view_if_needed()
        expect(page.locator('#game-moves [aria-current="true"]')).to_be_in_viewport()
        page.goto(f"{second['url']}/#pin={second['pin']}")
        expect(page.locator("#caption")).not_to_be_empty()
        assert page.request.get(f"{said['url']}/api/session").json()["director"]
    assert problems == []


def test_a_players_mistakes_come_back_as_puzzles(browser, tmp_path):
    (path := tmp_path / "match.mat").write_text(MATCH)
    with LibraryProcess(tmp_path / "data") as library:
        page = phone(browser, f"{library.url}/#pin={library.pin}", problems := [])
        expect(page.locator("#drop")).to_be_visible()
        page.locator("#files").set_input_files(path)
        tap(page, ANN)
        tap(page, "Analyse 1 match")
        expect(page.locator(".areas")).to_contain_text(re.compile(r"^Taking[\d.]+Opening"))
        expect(page.get_by_role("button", name="Practise 3 mistakes")).to_be_visible()
        look(page, "library-player")
        tap(page, "Practise 3 mistakes")
        expect(page.locator("#question")).to_have_text(f"{ANN} is doubled. Take or pass?")
        expect(page.locator("#candidates")).to_be_hidden()
        tap(page, "Take")
        expect(page.locator("#outcome")).to_have_text("Take is right.")
        look(page, "puzzle")
        tap(page, "Next puzzle")
        expect(page.locator("#question")).to_contain_text("to play 3-1")
        tap(page, "Show the answer")
        tap(page, "Next puzzle")
        expect(page.locator("#question")).to_contain_text("to play 6-1")
        tap(page, "Next puzzle")
        expect(page.get_by_role("alert")).to_contain_text("No puzzle is due now")
    assert problems == []


def test_a_missed_turn_that_nothing_tells_of_opens_the_editor(browser, tmp_path):
    problems, path, true = [], tmp_path / "match.mat", true_match(4, games=1, turns=6)
    path.write_text(FORMATS["mat"](with_entries(true, 1, 4)), encoding="utf-8")
    with reviewing(path) as said:
        page = visit(browser, f"{said['url']}/#pin={said['pin']}", 390, 844, problems)
        expect(page.get_by_text("do not tell what was played")).to_be_visible()
        expect(page.get_by_label("Correction")).to_have_value("insert-turn")
        look(page, "review-untold")
    assert problems == []
