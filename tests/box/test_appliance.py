"""Devices fail and the match goes on; the unit and the doctor."""

import multiprocessing
import os
import socket
import subprocess
import sys
import threading
import time
from functools import partial
from pathlib import Path
from types import SimpleNamespace

import cv2
import numpy as np
import pytest
from gpiozero import Device
from gpiozero.pins.mock import MockFactory
from PIL import Image

from companion.box.display import DisplayUpdater, saying_if_stopped
from companion.box.rollers import ListedRoller
from companion.box.service import Devices, Service
from companion.referee.match.state import Phase
from companion.screens.colour import draw_in_colour
from companion.screens.drawing import draw
from companion.screens.screen import Screen, describe
from companion.settings import Settings
from companion.simulation.rig import OledBus, Rig
from companion.vision.pictures import save_picture
from hardware.buttons import RemoteButtons
from hardware.child_camera import ChildCamera
from hardware.displays import Lcd, Oled
from hardware.feed import LiveFeed
from hardware.pins import header_chip
from tests.conftest import need
from tests.hardware.fake_cameras import Moody
from tests.referee.test_turns import opened
from tests.support.frames import drawn_start

SYSTEMD = Path(__file__).parents[2] / "systemd"
UNIT, CLUB_UNIT = "backgammon-companion.service", "backgammon-club.service"


@pytest.fixture
def camera(tmp_path):
    (folder := tmp_path / "camera").mkdir()
    save_picture(folder / "board.png", drawn_start())
    return folder


@pytest.mark.parametrize("mood", ["absent", "busy", "hangs", "crashes"])
def test_the_dice_go_on_through_a_camera_fault_and_the_camera_comes_back(
    mood, camera, archive, profile
):
    def run_until(condition):
        deadline = time.monotonic() + 90
        while not condition():
            assert time.monotonic() < deadline
            service.poll(time.monotonic())
            time.sleep(0.02)

    (camera / "mood").write_text(mood)
    wake, source = threading.Event(), partial(ChildCamera, partial(Moody, camera), patience=1)
    buttons = RemoteButtons(None, 1, wake)
    with LiveFeed(source, wake, retry=0.2, patient=True) as feed:
        devices = Devices(feed, buttons, Oled("ssd1306", OledBus))
        service = Service(
            devices, archive, Settings(), ListedRoller([3, 1]), time.monotonic(), profile
        )
        run_until(lambda: not service.table.camera_working)
        buttons.press(["play_a"], held=False)
        buttons.press(["play_b"], held=False)
        run_until(lambda: service.table.phase is Phase.ROLLED)
        (camera / "mood").write_text("fine")
        run_until(lambda: service.table.camera_working)
        assert len(multiprocessing.active_children()) == 1


def test_the_gpio_chip_is_found_by_its_label(tmp_path, monkeypatch):
    labels = {0: "gpio-brcmstb", 15: "pinctrl-rp1", 4: "raspberrypi-exp-gpio"}
    lgpio = SimpleNamespace(
        error=OSError,
        gpiochip_open=lambda number: number,
        gpio_get_chip_info=lambda handle: [0, 54, f"gpiochip{handle}", labels[handle]],
        gpiochip_close=lambda handle: None,
    )
    monkeypatch.setitem(sys.modules, "lgpio", lgpio)
    for number in labels:
        (tmp_path / f"gpiochip{number}").touch()
    assert header_chip(tmp_path) == 15


class LcdBus:
    """Keeps a frame as the controller would: a window is set, and then filled."""

    def __init__(self, size):
        self.frame, self._window = np.zeros((size[1], size[0], 3), np.uint8), {}

    def command(self, code):
        self._code = code

    def data(self, data):
        if self._code in (0x2A, 0x2B):
            self._window[self._code] = slice(data[0] * 256 + data[1], data[2] * 256 + data[3] + 1)
        elif self._code == 0x2C:
            window = self.frame[self._window[0x2B], self._window[0x2A]]
            window[:] = np.frombuffer(bytes(data), np.uint8).reshape(window.shape)

    def cleanup(self):
        pass


@pytest.mark.parametrize(("driver", "width"), [("st7789", 240), ("st7789", 320), ("ili9341", 320)])
def test_a_colour_display_gets_its_own_layout_down_to_the_bytes(driver, width):
    bus, screen = LcdBus((width, 240)), describe(opened().table)
    DisplayUpdater(Lcd(driver, lambda: bus, width), 0, now=0).show(screen, 0)
    assert np.array_equal(bus.frame, draw_in_colour(screen, (width, 240)))


def test_a_display_that_is_plugged_in_late_or_again_shows_the_table():
    bus, plugged, screen = OledBus(), [False], Screen("Title")

    def data(frame):
        if not plugged[0]:
            raise OSError("remote I/O error")
        bus.frame = bytes(frame)

    bus.data = data
    panel = DisplayUpdater(Oled("ssd1306", lambda: bus, patient=True), 0, now=0)
    for second, present in enumerate([False, True] + [False] * 6 + [True] * 2):
        plugged[0] = present
        bus.frame = bus.frame if present else bytes(1024)
        panel.show(screen, second)
    assert bus.picture().tobytes() == draw(screen).tobytes()


def test_the_display_rests_and_the_press_that_wakes_it_does_nothing_else(archive, profile):
    with Rig(archive, Settings(), ListedRoller([3, 1]), profile) as rig:
        rig.picture = drawn_start()
        rig.wait(1)
        rig.advance(601)
        assert rig.bus.picture().getbbox() is None
        rig.press("play_a")
        assert rig.bus.picture().getbbox() and rig.table.dice_drawn == 0


@pytest.mark.parametrize("drawn", [draw, partial(draw_in_colour, size=(240, 240))])
def test_the_qr_code_scans(drawn):
    desk, link = opened(), "http://192.168.100.200:8080"
    desk.pause()
    picture = drawn(describe(desk.table, link)).convert("L")
    large = picture.resize((picture.width * 4, picture.height * 4), Image.Resampling.NEAREST)
    assert cv2.QRCodeDetectorAruco().detectAndDecode(np.pad(np.array(large), 20))[0] == link


def test_with_no_camera_it_is_ready_pings_the_watchdog_and_shuts_down_by_button(tmp_path):
    command = [sys.executable, "-m", "companion", "run", "--appliance", "--buttons", "keyboard"]
    command += ["--display", "terminal", "--listen", "127.0.0.1:0"]
    with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as systemd:
        systemd.bind(f"\0companion-test-{os.getpid()}")
        systemd.settimeout(60)
        environment = os.environ | {"NOTIFY_SOCKET": f"@companion-test-{os.getpid()}"}
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.DEVNULL, "stderr": subprocess.PIPE}
        with subprocess.Popen(command, env=environment, **pipes) as service:
            try:
                assert [systemd.recv(99), systemd.recv(99)] == [b"READY=1", b"WATCHDOG=1"]
                for key in b" ssa":  # PAUSE, on past Resume and New match, and choose
                    os.write(service.stdin.fileno(), bytes([key]))
                    time.sleep(0.4)
                said = service.communicate(timeout=60)[1].decode()
            finally:
                service.kill()
    assert service.returncode == 75
    assert (tmp_path / "data/pin").read_text().strip() not in said


@pytest.mark.parametrize("unit", [UNIT, CLUB_UNIT, "backgammon-hotspot.service"])
def test_the_unit_is_valid_and_hardened(tmp_path, unit):
    need("systemd-analyze")
    text = (
        (SYSTEMD / unit)
        .read_text()
        .replace("/opt/backgammon-companion/bin/companion", sys.executable)
        .replace("/usr/local/lib/backgammon-hotspot", sys.executable)
    )
    (tmp_path / unit).write_text(text)

    def analyze(*arguments):
        done = subprocess.run(["systemd-analyze", *arguments, tmp_path / unit], capture_output=True)
        return done.returncode, (done.stdout + done.stderr).decode()

    assert analyze("verify", "--recursive-errors=no") == (0, "")
    assert analyze("security", "--offline=true", "--threshold=45")[0] == 0


def test_after_a_signal_the_display_no_longer_asks_for_a_move():
    bus = OledBus()
    with pytest.raises(KeyboardInterrupt), saying_if_stopped(Oled("ssd1306", lambda: bus)):
        raise KeyboardInterrupt
    stopped = Screen("Not running", "The match is saved.\nSafe to unplug")
    assert bus.picture().tobytes() == draw(stopped).tobytes()


def checks(done):
    return {answer["part"]: (answer["ok"], answer["message"]) for answer in done.answers}


def test_the_doctor_names_what_is_missing(companion):
    done = companion("doctor", "--json")
    failed = {part for part, (ok, _) in checks(done).items() if ok is False}
    assert (done.status, failed - {"speed"}) == (1, {"camera", "display", "buttons"})
    assert "ms from a frame to the verdict" in checks(done)["speed"][1]


def test_the_doctor_sees_the_board_and_tries_each_button(camera, companion, monkeypatch):
    monkeypatch.setattr(Device, "pin_factory", pins := MockFactory())
    sleep = time.sleep

    def press_buttons(seconds):
        if pins.pin(5).when_changed and len(pins.pin(26).states) < 3:
            for number in 5, 6, 16:
                pins.pin(number).drive_low()
                pins.pin(number).drive_high()
            pins.pin(26).drive_low()
        sleep(seconds)

    monkeypatch.setattr(time, "sleep", press_buttons)
    found = checks(companion("doctor", "--camera", camera, "--wait", 0.5, "--json"))
    assert all(found[part][0] for part in ("camera", "view", "light", "disk", "play_a", "cube_a"))
    assert "15 light and 15 dark" in found["view"][1]
    assert ("stuck" in found["cube_b"][1], "GPIO 22" in found["pause"][1]) == (True, True)
