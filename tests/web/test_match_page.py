"""In Chromium: `companion review` on a transcription, with a phone and with a keyboard."""

import json
import subprocess
import sys
from contextlib import contextmanager
from dataclasses import replace

import httpx
import numpy as np
import pytest
from playwright.sync_api import expect

from companion.matchfiles.check import check_file
from companion.matchfiles.formats.export import FORMATS
from companion.matchfiles.formats.identifiers import read_pasted
from companion.rules import Roll, play_between
from companion.rules.match import Standing
from companion.rules.plays import legal_results
from companion.vision.pictures import save_picture
from tests.support.browsing import look, middle, visit
from tests.support.true_match import DOUBLED_AT, true_match, with_entries, with_missed_turn

TRUE = true_match(4)
FIRST, SECOND = (game.entries for game in TRUE.games)


def drag(page, board, side, start, end):
    page.locator(f'{board} [data-side="{side}"][data-own="{start}"]').last.hover()
    page.mouse.down()
    point = page.locator(f'{board} [data-point="{25 - end if side else end}"]')
    page.mouse.move(*middle(point), steps=3)
    page.mouse.up()


def words(turn):
    play = play_between(turn.before, turn.after, turn.roll)
    return f"{TRUE.names[turn.player]} {turn.roll.high}-{turn.roll.low}: {play}"


def transcription():
    """With five doubts: a wrong roll, a missed turn, a wrong result, a good play and a lost one."""
    misread = Roll(FIRST[3].roll.high % 6 + 1, FIRST[3].roll.low)
    match = with_entries(TRUE, 1, 3, replace(FIRST[3], roll=misread, standing=Standing.ILLEGAL))
    match = with_missed_turn(match, 1, 8)
    match = with_entries(match, 2, 2, replace(SECOND[2], standing=Standing.UNVERIFIED))
    match = with_entries(match, 2, 6)
    first, second = match.games
    result = replace(first.result, winner=first.result.winner.other, inferred=True)
    games = replace(first, result=result), replace(second, score=second.score[::-1])
    return replace(match, games=games)


@contextmanager
def reviewing(path):
    command = [sys.executable, "-m", "companion", "review", path, "--json"]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as server:
        try:
            yield json.loads(server.stdout.readline())
        finally:
            server.terminate()


@pytest.fixture
def filmed(tmp_path):
    """The transcription's file. Picture n of its footage is 200 + n pixels wide."""
    match, path, folder = transcription(), tmp_path / "match.mat", tmp_path / "pictures"
    path.write_text(FORMATS["mat"](match), encoding="utf-8")
    folder.mkdir()
    for number in range(1, 26):
        save_picture(folder / f"{number:02}.png", np.full((120, 200 + number, 3), 90, np.uint8))
    times = [[{"before": n + 1, "after": n + 2} for n in range(len(g.turns))] for g in match.games]
    parts = [{"path": str(folder), "start": 0, "folder": True}]
    index = {"version": 1, "parts": parts, "turns": times}
    path.with_suffix(".video.json").write_text(json.dumps(index))
    return path


def test_a_transcription_is_corrected_to_the_true_match_and_analysed(browser, filmed, gnubg):
    problems = []
    with reviewing(filmed) as said:
        api = f"{said['url']}/api/matches/1"
        confirm = {"version": 0, "correction": {"action": "confirm", "game": 1, "step": 3}}
        assert httpx.post(f"{api}/corrections", json=confirm, trust_env=False).status_code == 401
        page = visit(browser, f"{said['url']}/#pin={said['pin']}", 390, 844, problems)
        alternatives = page.locator("#alternatives")

        expect(page.locator("#caption")).to_contain_text("illegal")
        expect(page.locator("#still")).to_have_js_property("naturalWidth", 205)
        page.get_by_role("button", name="Before", exact=True).click()
        expect(page.locator("#still")).to_have_js_property("naturalWidth", 204)
        page.locator("#play-film").click()
        expect(page.locator("#still")).not_to_have_js_property("naturalWidth", 204)
        look(page, "review-roll")
        alternatives.get_by_text(words(FIRST[3])).click()

        expect(page.locator("#doubt")).to_contain_text("a turn may be missing")
        page.get_by_role("button", name="Before", exact=True).click()
        expect(page.locator("#still")).to_have_js_property("naturalWidth", 209)
        alternatives.get_by_text(f"Put in {words(FIRST[8])}").click()

        expect(page.locator("#doubt")).to_contain_text("result is inferred")
        alternatives.get_by_text("wins 4").last.click()
        expect(page.locator("#doubt")).to_contain_text("not seen clearly")
        page.keyboard.press("u")
        expect(page.locator("#doubt")).to_contain_text("result is inferred")
        result = alternatives.locator(
            "button", has_text=f"{TRUE.names[TRUE.games[0].result.winner]} wins 2"
        )
        page.keyboard.press(result.locator("kbd").inner_text())

        expect(page.locator("#doubt")).to_contain_text("not seen clearly")
        late = []
        page.route("**/review/2/6", lambda route: late.append(route))
        with page.expect_request("**/review/2/6"):
            page.keyboard.press("y")

        expect(page.locator("#doubt")).to_contain_text("is missing before this")
        page.keyboard.press("c")
        lost = SECOND[6]
        page.get_by_label("Dice").fill(str(lost.roll))
        page.get_by_label("Play", exact=True).fill("1/off")
        page.keyboard.press("Enter")
        expect(page.get_by_role("alert")).to_contain_text("no checker to move from 1")
        before_the_offers = middle(page.locator("#edit-board"))
        late.pop().continue_()
        page.unroute("**/review/2/6")
        expect(alternatives).to_contain_text(f"Put in {words(lost)}")
        assert middle(page.locator("#edit-board")) == pytest.approx(before_the_offers, abs=1)
        for start, end, _ in legal_results(lost.before, lost.roll)[lost.after]:
            drag(page, "#edit-board", int(lost.player), start, end)
        look(page, "review-editor")
        page.get_by_role("button", name="Save", exact=True).click()
        expect(page.get_by_text("Nothing left to check")).to_be_visible()

        page.get_by_role("button", name="Analysis", exact=True).click()
        expect(page.locator("#method")).to_contain_text("at 2 plies")
        expect(page.locator("#performance")).to_contain_text(TRUE.names[0])
        page.locator("#mistakes button", has_text=":").first.click()
        page.locator("#candidates .best button").click()
        expect(page.locator("#board .arrow.best").first).to_be_attached()
        look(page, "analysis")

        page.get_by_role("button", name="Moves", exact=True).click()
        page.get_by_role("combobox", name="Game").select_option(index=0)
        page.get_by_role("button", name="Copy XGID").click()
        assert read_pasted(page.locator("#copied").input_value()) == (
            FIRST[0].before,
            FIRST[0].roll,
        )
        page.get_by_label("Step").fill(str(DOUBLED_AT))
        expect(page.locator("#caption")).to_contain_text("doubles to 2")
        page.get_by_label("Step").fill(str(len(FIRST)))
        expect(page.locator("#caption")).to_contain_text("resigns")
        look(page, "moves")
        with page.expect_download() as download:
            page.get_by_role("link", name=".mat").click()
        download.value.save_as(filmed.with_name("downloaded.mat"))
    for name in "downloaded.mat", "match.corrected.mat":
        assert check_file(filmed.with_name(name)).match == TRUE
    assert (check_file(filmed).match != TRUE, problems) == (True, [])


def test_with_no_video_and_no_gnubg_the_page_still_works(browser, tmp_path):
    problems, path = [], tmp_path / "match.mat"
    path.write_text(FORMATS["mat"](transcription()), encoding="utf-8")
    with reviewing(path) as said:
        page = visit(browser, "about:blank", 1280, 800, problems)
        absent = {"version": 0, "available": False, "done": None, "problem": None}
        absent |= {"plies": None, "analysis": None, "stored": None}
        page.route("**/analysis/progress*", lambda route: route.fulfill(json=absent))
        page.goto(said["url"])
        page.get_by_label("PIN").fill(said["pin"])
        page.keyboard.press("Enter")
        expect(page.locator("#alternatives")).to_contain_text(words(FIRST[3]))
        expect(page.locator("#pictures")).to_be_hidden()
        look(page, "review-laptop")
        page.get_by_role("button", name="Analysis", exact=True).click()
        expect(page.get_by_text("sudo apt install gnubg")).to_be_visible()
    assert problems == []


def test_a_clean_file_offers_no_change_until_one_is_asked_for(browser, tmp_path):
    problems, path = [], tmp_path / "match.mat"
    moves = f"  1) {'31: 8/5 6/5':28} Doubles => 2\n  2)  {'Drops':27} Wins 1 point\n"
    path.write_text(f"5 point match\nGame 1\nAnn : 0{' ' * 26}Bob : 0\n{moves}")
    with reviewing(path) as said:
        page = visit(browser, f"{said['url']}/#pin={said['pin']}", 390, 844, problems)
        expect(page.locator("#game-moves")).to_be_visible()
        page.get_by_role("button", name="Review").click()
        expect(page.locator("#alternatives button").first).to_be_attached()
        expect(page.locator("#alternatives")).to_be_hidden()
        page.keyboard.press("1")
        look(page, "review-clean")
        for step in "1", "2":
            page.get_by_label("Step").fill(step)
            page.get_by_role("button", name="Correct…").click()
            expect(page.get_by_text("Or change the record")).to_be_visible()
            expect(page.locator("#answer")).to_have_value("pass")
            expect(page.locator("#player")).to_have_value("Bob")
            look(page, "review-double")
            page.get_by_role("button", name="Save", exact=True).click()
            expect(page.locator("#editor")).to_be_hidden()
    assert ([*tmp_path.glob("match.*.*")], problems) == ([], [])


def test_a_page_that_was_left_open_follows_someone_elses_correction(browser, tmp_path, gnubg):
    problems, path = [], tmp_path / "match.mat"
    path.write_text(FORMATS["mat"](with_entries(TRUE, 1, 1)), encoding="utf-8")
    with reviewing(path) as said, httpx.Client(base_url=said["url"], trust_env=False) as other:
        page = visit(browser, f"{said['url']}/#pin={said['pin']}", 1280, 800, problems)
        expect(page.locator("#doubt-count")).to_contain_text("to check")
        lost = FIRST[1]
        play, dice = play_between(lost.before, lost.after, lost.roll), lost.roll.dice[:2]
        turn = {"action": "insert-turn", "player": lost.player, "dice": dice, "play": play}
        other.post("/api/login", json={"pin": said["pin"]})
        body = {"version": 0, "correction": {"game": 1, "step": 1, **turn}}
        other.post("/api/matches/1/corrections", json=body).raise_for_status()
        page.get_by_role("button", name="Analysis", exact=True).click()
        expect(page.locator("#method")).to_contain_text("at 2 plies")
        expect(page.locator("#performance")).to_contain_text(TRUE.names[0])
        mistakes = other.get("/api/matches/1/analysis/progress").json()["analysis"]["mistakes"]
        worst = next(m for m in mistakes if m["game"] == 1 and m["mark"] and m["kind"] == "play")
        page.locator("#mistakes button", has_text=worst["played"]).first.click()
        expect(page.locator("#caption")).to_contain_text(worst["played"])
        page.get_by_role("button", name="Review").click()
        expect(page.get_by_text("Nothing left to check")).to_be_visible()
    assert problems == []
