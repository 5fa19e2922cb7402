"""`companion run` in a process of its own, with a folder for a camera and a pipe for buttons."""

import json
import os
import queue
import subprocess
import sys
import threading
import time
from contextlib import contextmanager

from companion.rules import START, Roll, legal_plays
from companion.vision.pictures import save_picture
from tests.matchfiles.test_check import MATCH
from tests.support.frames import DrawnBoard


@contextmanager
def running(*options):
    command = [sys.executable, "-m", "companion", "run", "--buttons", "keyboard", "--json"]
    command += ["--display", "terminal", "--listen", "127.0.0.1:0", *options]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    with subprocess.Popen(command, **pipes) as service:
        lines = queue.Queue()
        threading.Thread(target=lambda: [*map(lines.put, service.stdout)], daemon=True).start()

        def hear(event):
            while (said := json.loads(lines.get(timeout=90)))["event"] != event:
                pass
            return said

        try:
            yield lambda key: os.write(service.stdin.fileno(), key.encode()), hear
        finally:
            service.terminate()
    assert service.returncode == 0


def test_a_turn_is_refereed_across_a_restart_and_its_recording_replays(tmp_path, companion):
    board, camera = DrawnBoard(), tmp_path / "camera"
    camera.mkdir()
    save_picture(camera / "board.png", board.picture(START))
    with running("--camera", camera) as (press, hear):
        hear("set-up")
        faces = [0, 0]
        while faces[0] == faces[1]:
            time.sleep(0.6)
            faces = []
            for key in "al":
                press(key)
                faces.append(hear("roll")["dice"][0])
    play = legal_plays(START, Roll(*faces))[0]
    save_picture(camera / "board.png", board.picture(play.result))
    with running("--camera", camera, "--record", tmp_path / "recording") as (press, hear):
        press("a" if faces[0] > faces[1] else "l")
        turn = hear("turn")
    assert (turn["dice"], turn["standing"]) == (str(Roll(*faces)), "legal")
    assert len(list((tmp_path / "data/pictures").glob("*.jpg"))) == 2
    assert turn in companion("replay", tmp_path / "recording", "--json").answers


def test_names_are_printed_in_a_locale_that_has_no_accents(tmp_path):
    (tmp_path / "match.mat").write_text(MATCH, encoding="utf-8")
    environment = os.environ | {"LC_ALL": "C", "PYTHONCOERCECLOCALE": "0", "PYTHONUTF8": "0"}
    command = [sys.executable, "-m", "companion", "check", tmp_path / "match.mat"]
    assert subprocess.check_output(command, env=environment).decode().startswith("Zoë 2 - 1 Bob")
