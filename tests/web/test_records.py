"""The process that answers for the recorded matches, and a start that needs the page."""

import asyncio
import json
import os
import re
import signal
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

import httpx
from fastapi import FastAPI
from playwright.sync_api import expect

from companion.storage.archive import JOURNAL, Archive
from companion.vision.pictures import save_picture
from companion.web.table.kept_answers import KeptAnswers
from tests.storage.test_archive import play
from tests.support.browsing import look, visit
from tests.support.frames import drawn_start
from tests.support.virtual_table import VirtualTable


def test_an_answer_is_made_once_for_all_and_again_after_a_change():
    app, made, version = FastAPI(), [], [1]
    app.add_middleware(KeptAnswers, version=lambda match: version[0])

    @app.get("/api/matches/{number}")
    async def replay(number: int):
        made.append(number)
        await asyncio.sleep(0.01)
        return version[0]

    async def ask(**headers):
        async with httpx.AsyncClient(transport=httpx.ASGITransport(app), headers=headers) as client:
            asked = (client.get(f"http://table/api/matches/{n % 2 + 1}") for n in range(20))
            return {answer.json() for answer in await asyncio.gather(*asked)}

    assert (asyncio.run(ask()), sorted(made)) == ({1}, [1, 2])
    version[0] = 2
    assert (asyncio.run(ask(**{"accept-encoding": "identity"})), len(made)) == ({2}, 4)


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


def children(process):
    lists = Path(f"/proc/{process.pid}/task").glob("*/children")
    return [int(child) for path in lists for child in path.read_text().split()]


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
            assert visitor.get("matches/1/review", headers={"x-director": ""}).status_code == 401

        os.kill(*children(service), signal.SIGKILL)
        deadline = time.monotonic() + 60
        while (answer := table.director.get("matches/1/download.json")).status_code == 503:
            assert time.monotonic() < deadline
        assert json.loads(answer.text)["score"] == score
    with running(data, tmp_path) as (service, url):
        assert table.director.get(f"{url}/api/session").json()["director"]
