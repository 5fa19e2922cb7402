import os
import subprocess
import sys
from pathlib import Path
from zipfile import ZipFile

from hatchling.builders.wheel import WheelBuilder

from companion.vision.pictures import save_picture
from tests.support.frames import drawn_start

_USE_IT = """
import sys, hardware, companion.cli, companion.screens.drawing as d, companion.screens.screen as s
assert all(sys.modules[name].__file__.startswith(sys.argv[1]) for name in ("companion", "hardware"))
assert d.draw(s.Screen("Title", "text", "footer")).getbbox()
sys.exit(companion.cli.main(["read", "start.jpg"]))
"""


def test_the_wheel_holds_the_model_and_the_fonts(tmp_path):
    builder = WheelBuilder(str(Path(__file__).parents[1]))
    with ZipFile(next(builder.build(directory=str(tmp_path), versions=["standard"]))) as wheel:
        wheel.extractall(site := tmp_path / "site")
    save_picture(tmp_path / "start.jpg", drawn_start())
    environment = os.environ | {"PYTHONPATH": str(site)}
    command = [sys.executable, "-c", _USE_IT, site]
    done = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")
    assert "bar: 0 light, 0 dark; clear" in done.stdout
