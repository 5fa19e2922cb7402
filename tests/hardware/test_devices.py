import gc
import io
import subprocess
import sys
import threading
import time
from collections import Counter

import cv2
import numpy as np
import pytest
from gpiozero.pins.mock import MockFactory
from PIL import Image

from companion.errors import DeviceError
from companion.simulation.rig import OledBus
from hardware import dice
from hardware.buttons import Edge, GpioButtons
from hardware.cameras import CameraOptions, open_source
from hardware.displays import SIZE, Oled, Terminal, i2c_bus
from hardware.feed import LiveFeed
from hardware.signals import Signals


def eventually(condition):
    deadline = time.monotonic() + 30
    while not condition() and time.monotonic() < deadline:
        time.sleep(0.01)
    return condition()


def speckled():
    return Image.fromarray(np.random.default_rng(1).random(SIZE[::-1]) > 0.5)


def test_a_pin_pulled_low_is_a_press():
    pins = MockFactory()
    with GpioButtons({"go": 5}, factory=pins, clock=lambda: 7) as buttons:
        pins.pin(5).drive_low()
        pins.pin(5).drive_high()
        assert buttons.edges() == [Edge("go", True, 7), Edge("go", False, 7)]


def test_the_buzzer_sounds_and_stops():
    pins = MockFactory()
    with Signals([17, 27], 13, pins) as signals:
        signals.beep(2)
        states = pins.pin(13).states
        assert eventually(lambda: [s.state for s in states] == [False, True, False, True, False])


@pytest.mark.parametrize("driver", ["ssd1306", "ssd1309"])
@pytest.mark.parametrize("upside_down", [False, True])
def test_the_bytes_sent_to_the_oled_are_the_picture(driver, upside_down):
    bus = OledBus()
    assert Oled(driver, lambda: bus, upside_down).show(speckled())
    assert bus.picture().tobytes() == speckled().rotate(180 * upside_down).tobytes()


def test_the_sh1106_gets_the_picture_a_page_at_a_time():
    bus, pages = OledBus(), []
    bus.data = pages.append
    Oled("sh1106", lambda: bus).show(speckled())
    bus.frame = b"".join(map(bytes, pages[-8:]))
    assert bus.picture().tobytes() == speckled().tobytes()


def test_a_display_that_errs_is_set_up_again():
    def fail(_):
        raise OSError("remote I/O error")

    bus = OledBus()
    oled = Oled("ssd1306", lambda: bus)
    bus.data = fail
    assert not oled.show(speckled())
    del bus.data
    assert oled.show(speckled())
    assert bus.picture().tobytes() == speckled().tobytes()


def test_a_missing_display_is_an_error():
    with pytest.raises(DeviceError, match="no ssd1306 display"):
        Oled("ssd1306", lambda: i2c_bus(987, 0x3C))


@pytest.mark.parametrize(("columns", "corner", "rows"), [(140, "▀", 32), (80, "⠁", 16)])
def test_the_terminal_shows_the_pixels(columns, corner, rows):
    stream, picture = io.StringIO(), Image.new("1", SIZE)
    picture.putpixel((0, 0), 1)
    Terminal(stream, columns, 40).show(picture)
    assert (stream.getvalue()[0], stream.getvalue().count("\n")) == (corner, rows + 1)


def test_a_video_plays_and_its_last_frame_stays(tmp_path):
    path = str(tmp_path / "film.avi")
    writer = cv2.VideoWriter(path, cv2.VideoWriter.fourcc(*"MJPG"), 20, (160, 120))
    for level in 0, 100, 200:
        writer.write(np.full((120, 160, 3), level, np.uint8))
    writer.release()
    source = open_source(path, 1, CameraOptions())
    assert [source.capture().mean() for _ in range(4)][-2:] == pytest.approx([200, 200], abs=3)


@pytest.mark.parametrize("failure", [DeviceError("cable"), TypeError("a bug")])
def test_a_camera_that_fails_is_opened_again(failure, caplog):
    class Flaky:
        def __init__(self):
            self.number = len(opened)
            opened.append(self)

        def capture(self):
            time.sleep(0.01)
            if self.number == 0:
                raise failure
            return self.number

        def close(self):
            self.closed = True

    opened = []
    with LiveFeed(Flaky, threading.Event(), retry=0.01) as feed:
        frame = eventually(feed.latest)
    assert (frame.picture, frame.lag) == (1, 0)
    assert [camera.closed for camera in opened] == [True, True]
    assert ("this is a bug" in caplog.text) == isinstance(failure, TypeError)


def test_the_dice_are_even_and_follow_from_the_seed():
    faces = [dice.face("seed", index) for index in range(36_000)]
    pairs = Counter(zip(faces[::2], faces[1::2], strict=True))
    assert sum((pairs[a, b] - 500) ** 2 / 500 for a in range(1, 7) for b in range(1, 7)) < 67
    assert faces[:8] == [3, 3, 6, 2, 5, 4, 2, 3]
    assert dice.new_seed() != dice.new_seed()


def test_a_display_that_never_answers_leaves_nothing_behind():
    def fail(*_):
        raise OSError("remote I/O error")

    (bus := OledBus()).command = fail
    oled = Oled("ssd1309", lambda: bus, patient=True)
    assert not any(oled.show(speckled()) for _ in range(20))
    gc.collect()
    assert (
        sum(
            vars(kept).get("_serial_interface") is bus
            for kept in gc.get_objects()
            if type(kept).__name__ == "ssd1309"
        )
        <= 1
    )


def test_the_last_picture_stays_on_the_display_after_the_exit():
    script = """
import os, types, PIL.Image, hardware.displays as displays
say = lambda text: lambda *_: os.write(1, text)
bus = types.SimpleNamespace(command=say(b"c"), data=say(b"d"), cleanup=say(b""))
displays.Oled("ssd1306", lambda: bus).show(PIL.Image.new("1", displays.SIZE, 1))
os.write(1, b" exit")
"""
    sent = subprocess.run([sys.executable, "-c", script], capture_output=True, check=True).stdout
    assert sent.endswith(b"cd exit")
