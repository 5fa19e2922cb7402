"""The TV and the stream, in Chromium. SCREENSHOTS names a folder."""

import io
import os
import signal

from PIL import Image
from playwright.sync_api import expect

from tests.support.browsing import look, phone, visit
from tests.support.served_table import served_table


def test_the_stream_and_the_tv_show_what_spectators_want(browser, tmp_path):
    problems = []
    with served_table(tmp_path, [3, 1, 6, 5], clock={"enabled": True}) as table:
        table.show()
        table.open_game()
        stream = visit(browser, f"{table.url}/stream?board", 1280, 720, problems)
        upright = phone(browser, f"{table.url}/tv", problems)
        players = phone(browser, table.url, problems)
        table.play((8, 5), (6, 5))
        table.until(lambda state: state["phase"] == "to-roll")
        for deed, player in ("double", 1), ("take", 0), ("roll", 1):
            table.post("action", deed=deed, player=player)
        expect(stream.locator("#banner .pip")).to_have_count(11)
        for words in "Ann", "Bob", "163 pips", "Match to 7", "cube 2", "14:00":
            expect(stream.locator("#banner")).to_contain_text(words)
        expect(stream.locator("#board .moved")).to_have_count(2)
        shot = Image.open(io.BytesIO(stream.screenshot(omit_background=True)))
        assert [shot.getpixel(spot)[3] for spot in ((100, 100), (640, 660))] == [0, 255]
        look(stream, "stream")

        expect(upright.locator("#players")).to_contain_text("163 pips")
        expect(players.locator("#message")).to_contain_text("Bob to play 6-5")
        expect(players.locator("#live")).not_to_contain_text("pips")
        size = "node => parseFloat(getComputedStyle(node).fontSize)"
        assert upright.locator("#moves li").first.evaluate(size) >= 16
        look(upright, "tv-upright")
        assert players.locator(".point-number").first.bounding_box()["height"] >= 13

        os.kill(table.page_process, signal.SIGSTOP)  # the line stays open, and says nothing
        expect(players.locator("#offline")).to_be_visible()
        expect(players.locator(".board")).to_have_css("opacity", "0.35")
        expect(stream.locator("#banner")).to_be_hidden()
        os.kill(table.page_process, signal.SIGKILL)
        expect(players.locator(".board")).to_have_css("opacity", "1")
    assert problems == []
