import subprocess
import sys

import pytest

from companion.cli import board

_PROGRAM = """
import sys, time
from companion.cli import main
def stop(seconds): raise KeyboardInterrupt
time.sleep = stop  # the club's server, once it is up
assert main(sys.argv[1:]) == 0
assert not [name for name in sys.modules if name == "cv2" or "simulation" in name]
"""


@pytest.mark.parametrize(
    "command", ["check a.mat", "plays 4HPwATDgc/ABMA 31", "club --listen 127.0.0.1:0"]
)
def test_commands_that_read_no_picture_load_neither_opencv_nor_the_simulator(command, tmp_path):
    (tmp_path / "a.mat").write_text("1 point match\n Game 1\n A : 0   B : 0\n  1) 31: 8/5 6/5\n")
    words = command.replace("a.mat", str(tmp_path / "a.mat")).split()
    subprocess.run([sys.executable, "-c", _PROGRAM, *words], check=True, capture_output=True)


def test_a_bug_is_logged_as_one_and_has_its_own_exit_status(companion, monkeypatch, caplog):
    monkeypatch.setattr(board, "legal_plays", lambda *_: int("six"))
    assert companion("plays", "4HPwATDgc/ABMA", "31").status == 70
    assert "this is a bug" in caplog.text and "ValueError" in caplog.text
