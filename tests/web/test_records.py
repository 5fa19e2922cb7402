"""The page's own process, and a start that needs the page."""

import re
import subprocess
import sys
from contextlib import contextmanager

import psutil
from playwright.sync_api import expect

from companion.storage.archive import JOURNAL, Archive
from companion.vision.pictures import save_picture
from tests.storage.test_archive import play
from tests.support.browsing import look, visit
from tests.support.frames import drawn_start
from tests.support.virtual_table import VirtualTable


@contextmanager
def running(data, camera):
    options = f"run --data {data} --camera {camera} --buttons web --display terminal --json"
    command = [sys.executable, "-m", "companion", *options.split(), "--listen", "127.0.0.1:0"]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE) as service:
        try:
            yield service, re.search(r"http://[\d.:]+\d", service.stderr.readline().decode())[0]
        finally:
            service.kill()
            service.communicate(timeout=60)  # which its children, too, must let go of


def page_process(service):
    (found,) = (
        c for c in psutil.Process(service.pid).children() if "spawn_main" in c.cmdline()[-2]
    )
    return found


def test_a_damaged_journal_is_restored_from_the_page_and_the_login_lasts(tmp_path, browser):
    with Archive(data := tmp_path / "box") as archive:
        archive.open()
        score = list(play(archive).desk.table.match.score)
    (data / JOURNAL).write_bytes(b"")
    (data / "pin").write_text("123456")
    save_picture(tmp_path / "start.jpg", drawn_start())
    with running(data, tmp_path) as (service, url):
        page = visit(browser, f"{url}/#pin=123456", 390, 844, problems := [])
        expect(page.locator("#message")).to_contain_text("Restore the backup")
        expect(page.locator('[data-press="play_a"]')).to_be_visible()
        look(page, "damaged")
        table = VirtualTable(url, "123456")
        assert "Journal damaged" in table.director.get("matches").json()["detail"]
        page.click('[data-press="play_a"]')
        table.until(lambda state: state["match"] == 1)
        assert table.director.get("matches").json()[0]["score"] == score and not problems
        with table.visitor() as visitor:
            assert visitor.get("matches/1/review").status_code == 401

        page_process(service).kill()
        with table.visitor() as visitor:  # who waits, and is not turned away
            assert visitor.get("matches/1/download.json").json()["score"] == score
    with running(data, tmp_path) as (service, url):
        assert table.director.get(f"{url}/api/session").json()["director"]


def test_the_referees_process_loads_no_web_server():
    check = "import sys, companion.web.table.serve; sys.exit('fastapi' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", check]).returncode == 0
