"""The first start and a report, in Chromium at a phone's size. SCREENSHOTS names a folder."""

from zipfile import ZipFile

import cv2
import numpy as np
from playwright.sync_api import expect

from companion.rules import START
from companion.simulation.scene import Thing
from tests.support.browsing import look, phone, tap
from tests.support.served_table import served_table

WHITE = 235.0, 238.0, 240.0


def throw(table, page, column, faces):
    kit, board = table.drawn.scene.kit, table.drawn
    spots = [kit.bar / 2 + (column + 2 * n) * kit.pitch for n in range(2)]
    dice = [
        Thing(x, 0, kit.diameter * 0.44, WHITE, f, 0.3) for x, f in zip(spots, faces, strict=True)
    ]
    table.box.picture = board.scene.picture(board.checkers.all(), dice)
    expect(page.locator("#guide-extras .tag").last).to_have_text("{}-{}".format(*faces))


def test_from_a_dark_badly_framed_picture_to_ready(browser, tmp_path):
    problems = []
    with served_table(tmp_path) as table:
        table.show(START)
        good = table.box.picture
        askew = np.ascontiguousarray(np.pad(good, ((0, 0), (0, 420), (0, 0)), "edge")[:, 420:])
        table.box.picture = askew // 8
        page = phone(browser, f"{table.url}/#pin={table.pin}", problems)
        title, finding = page.locator("#guide-title"), page.locator("#guide-finding")
        page.get_by_role("link", name="Take the first start").tap()
        expect(finding).to_have_text("Too dark: put more light on the board.")
        expect(page.locator("#guide-picture")).to_be_visible()
        look(page, "first-dark")
        table.box.picture = askew
        expect(finding).to_contain_text("centre the board")
        look(page, "first-cut-off")
        table.box.picture = cv2.GaussianBlur(good, (0, 0), 2.6)
        expect(finding).to_contain_text("The whole board is in view")
        tap(page, "Next")
        expect(finding).to_contain_text("The picture is blurred")
        look(page, "first-blurred")
        tap(page, "Focus again")
        table.box.picture = good
        expect(finding).to_contain_text("the picture is sharp")
        tap(page, "Next")
        expect(finding).to_contain_text("no glare")
        tap(page, "Next")

        for button in "play_a", "cube_a", "pause", "play_b":
            table.post("press", buttons=[button])
        expect(finding).to_have_text(
            "CUBE B has not been heard. It goes between GPIO 26 and ground."
        )
        look(page, "first-buttons")
        table.post("press", buttons=["cube_b"])
        tap(page, "Next")
        for name, answer in ("Light A", "Yes"), ("Light B", "No"), ("The buzzer", "I have none"):
            expect(title).to_have_text(name)
            tap(page, answer)
        for column, faces in (1, (6, 2)), (2, (5, 5)), (1, (4, 3)):
            throw(table, page, column, faces)
        expect(page.locator("#guide-extras .tag")).to_have_text(["6-2", "5-5", "4-3"])
        expect(page.locator("#guide-ways")).to_be_in_viewport(ratio=1)
        look(page, "first-throws")
        tap(page, "Next")
        expect(title).to_have_text("One thing to change")
        expect(finding).to_contain_text(
            "Light B: its long leg goes through the resistor to GPIO 27"
        )
        tap(page, "Check it again")
        tap(page, "Yes")
        expect(title).to_have_text("Ready")
        look(page, "first-ready")
        table.until(lambda state: state["message"]["title"] != "First start")
        table.box.picture = good
        tap(page, "Play")
        state = table.until(lambda state: state["phase"] == "opening")
        assert (state["opening"], state["message"]["title"]) == ([None, None], "Opening")
    assert problems == []


def test_a_saved_report_replays_to_the_same_verdict(browser, tmp_path, companion):
    problems = []
    with served_table(tmp_path / "box", [3, 1, 6, 5]) as table:
        table.show()
        table.open_game()
        page = phone(browser, f"{table.url}/#pin={table.pin}", problems)
        table.play((8, 5), (6, 5))
        tap(page, "Roll")
        table.lay_move((24, 18), (13, 9))
        page.wait_for_timeout(500)
        tap(page, "Done")
        reason = table.until(lambda state: state["flag"])["flag"]["reason"]
        page.locator("#live").get_by_role("button", name="That was wrong").tap()
        expect(page.locator("dialog")).to_contain_text("Saved as report-1.zip")
        look(page, "report")
        with page.expect_download() as download:
            tap(page, "Download it")
        download.value.save_as(report := tmp_path / download.value.suggested_filename)
        assert table.visitor().get("reports/report-1.zip").status_code == 401
    with ZipFile(report) as parts:
        assert table.pin.encode() not in parts.read("recording.jsonl") + parts.read("about.txt")
    done = companion("replay", report, "--json")
    verdicts = [said for said in done.answers if said["event"] in ("turn", "illegal")]
    assert [said["play"] for said in verdicts] == ["8/5 6/5", "24/18 13/9"]
    assert (done.status, verdicts[-1]["reason"], problems) == (1, reason, [])
