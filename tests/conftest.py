import json
import os
import shutil
from pathlib import Path
from types import SimpleNamespace

import cv2
import pytest
from hypothesis import HealthCheck, settings
from playwright.sync_api import sync_playwright

from companion.cli import main
from companion.storage import wall_clock
from companion.storage.archive import Archive
from companion.vision.calibrate import calibrate
from tests.support.frames import drawn_start

_SLOW = [HealthCheck.too_slow]  # a busy machine is no fault
settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=_SLOW
)
settings.load_profile("seeded")
cv2.setNumThreads(1)

SHARED = Path(__file__).parents[2] / "shared"


def need(program):
    if not shutil.which(program, path=f"{os.environ['PATH']}:/usr/games"):
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{program} is not installed")


@pytest.fixture(autouse=True)
def own_data_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("COMPANION_DATA", str(tmp_path / "data"))


@pytest.fixture(autouse=True)
def no_network_time(tmp_path, monkeypatch):
    monkeypatch.setattr(wall_clock, "_SYNCHRONISED", tmp_path / "never")


@pytest.fixture(scope="session")
def shared():
    if not (SHARED / "photos").is_dir():
        pytest.skip("other people's photographs and match files are not beside this checkout")
    return SHARED


@pytest.fixture(scope="session")
def gnubg():
    need("gnubg")


@pytest.fixture
def companion(capfd):
    """Runs the command in this process."""

    def run(*arguments):
        status = main([str(argument) for argument in arguments])
        out, err = capfd.readouterr()
        answers = [json.loads(line) for line in out.splitlines()] if "--json" in arguments else []
        return SimpleNamespace(status=status, out=out, err=err, answers=answers)

    return run


@pytest.fixture
def archive(tmp_path):
    with Archive(tmp_path / "data") as opened:
        opened.open()
        yield opened


@pytest.fixture(scope="session")
def profile():
    """Of the board that `tests.support.frames.DrawnBoard` draws."""
    return calibrate(drawn_start())


@pytest.fixture
def browser():
    need("chromium")
    quiet = ["--host-resolver-rules=MAP * ~NOTFOUND , EXCLUDE 127.0.0.1", "--no-proxy-server"]
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"), args=quiet)
