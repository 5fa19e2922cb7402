"""Against a driver that, as V4L2's do, answers each request with the nearest mode it has."""

import fcntl
import struct

import cv2
import numpy as np
import pytest

from companion.box.devices import open_camera
from companion.errors import DeviceError
from companion.settings import make_settings
from hardware import cameras
from hardware.cameras import CameraOptions

FULL_HD = {
    "MJPG": {(640, 480): 30, (1280, 720): 30, (1920, 1080): 30},
    "YUYV": {(640, 480): 30, (1280, 720): 10, (1920, 1080): 5, (2304, 1536): 2},
}
ULTRA_HD = {
    "MJPG": {(1920, 1080): 30, (2560, 1440): 30, (3840, 2160): 30},
    "YUYV": {(640, 480): 30},
}
UNCOMPRESSED = {"YUYV": {(640, 480): 30, (1280, 960): 7.5, (1600, 1200): 3}}
_UNOPENED = cv2.VideoCapture()


class Driver:
    def __init__(self, modes):
        self.modes, self.format, self.size = modes, [*modes][-1], (640, 480)
        self.controls, self.spoiled, self.released = {cv2.CAP_PROP_FOCUS: 0}, 0, False

    def isOpened(self):
        return True

    def set(self, name, value):
        _UNOPENED.set(name, value)  # OpenCV refuses some types, a bool among them
        self.controls[name] = value
        if (
            name == cv2.CAP_PROP_FOURCC
            and (code := value.to_bytes(4, "little").decode()) in self.modes
        ):
            self.format = code
        elif name == cv2.CAP_PROP_FRAME_HEIGHT:
            asked = self.controls[cv2.CAP_PROP_FRAME_WIDTH], value
            self.size = min(
                self.modes[self.format], key=lambda size: np.abs(np.subtract(size, asked)).sum()
            )
        elif name == cv2.CAP_PROP_AUTOFOCUS:
            self.controls[cv2.CAP_PROP_FOCUS] = 35 if value else 0

    def get(self, name):
        return {
            **self.controls,
            cv2.CAP_PROP_FOURCC: cv2.VideoWriter.fourcc(*self.format),
            cv2.CAP_PROP_FRAME_WIDTH: self.size[0],
            cv2.CAP_PROP_FRAME_HEIGHT: self.size[1],
            cv2.CAP_PROP_FPS: self.modes[self.format][self.size],
        }[name]

    def grab(self):
        return True

    def retrieve(self):
        self.spoiled -= 1
        if self.spoiled >= 0:
            cv2.imdecode(np.empty(0, np.uint8), cv2.IMREAD_COLOR)  # as for an empty MJPG frame
        picture = np.zeros((*self.size[::-1], 3), np.uint8)
        return True, picture.reshape(1, -1) if self.format == "BGR3" else picture

    def release(self):
        self.released = True


@pytest.fixture
def plug_in(monkeypatch):
    def opened(driver, **settings):
        monkeypatch.setattr(cv2, "VideoCapture", lambda device: driver)
        monkeypatch.setattr(cameras, "FRAMES_A_SECOND", 10_000)
        return open_camera(make_settings({"camera": {"source": "0", **settings}}).camera)

    return opened


@pytest.mark.parametrize(
    ("modes", "size", "chosen"),
    [
        (FULL_HD, "auto", ("MJPG", (1920, 1080))),
        (FULL_HD, "1280x720", ("MJPG", (1280, 720))),
        (FULL_HD, "2304x1536", ("YUYV", (2304, 1536))),
        (ULTRA_HD, "auto", ("MJPG", (2560, 1440))),
        (ULTRA_HD, "3840x2160", ("MJPG", (3840, 2160))),
        (UNCOMPRESSED, "auto", ("YUYV", (1280, 960))),
    ],
)
def test_the_largest_mode_that_is_quick_enough_is_taken(plug_in, modes, size, chosen):
    plug_in(driver := Driver(modes), size=size)
    assert (driver.format, driver.size) == chosen


def test_a_webcam_that_sends_plain_bgr_gives_whole_pictures(plug_in):
    camera = plug_in(Driver({"BGR3": {(640, 480): 30, (1280, 720): 30}}))
    assert camera.capture().shape == (720, 1280, 3)


def test_a_size_that_the_webcam_lacks_is_refused_with_those_it_has(plug_in):
    with pytest.raises(DeviceError, match=r"camera 0 does not .* 640x480, 1280x960, 1600x1200$"):
        plug_in(driver := Driver(UNCOMPRESSED), size="1920x1080")
    assert driver.released


@pytest.mark.parametrize(("focus", "at_first", "at_last"), [(None, True, 35), (20, False, 20)])
def test_the_focus_is_found_once_or_set_and_then_held(plug_in, focus, at_first, at_last):
    camera = plug_in(driver := Driver(FULL_HD), size="640x480", focus=focus)
    assert driver.controls[cv2.CAP_PROP_AUTOFOCUS] == at_first
    for _ in range(60):
        camera.capture()
    assert (driver.controls[cv2.CAP_PROP_AUTOFOCUS], camera.focus) == (False, at_last)
    camera.refocus()
    assert driver.controls[cv2.CAP_PROP_AUTOFOCUS] == at_first


@pytest.mark.parametrize(("hertz", "value"), [(None, None), (50, 1), (60, 2)])
def test_the_mains_frequency_reaches_the_driver(plug_in, monkeypatch, hertz, value):
    asked = []
    monkeypatch.setattr(fcntl, "ioctl", lambda node, *request: asked.append(request))
    plug_in(Driver(FULL_HD), source="/dev/null", mains_hz=hertz)
    # VIDIOC_S_CTRL and V4L2_CID_POWER_LINE_FREQUENCY, as the kernel's headers make them up.
    request, control = 3 << 30 | 8 << 16 | ord("V") << 8 | 28, (0x980000 | 0x900) + 24
    assert asked == ([(request, struct.pack("Ii", control, value))] if value else [])


def test_a_webcam_that_refuses_the_mains_frequency_still_works(plug_in, caplog):
    assert plug_in(Driver(FULL_HD), source="/dev/null", mains_hz=60).capture().size
    assert "mains_hz = 60" in caplog.text


def test_a_spoiled_frame_is_passed_over_but_not_for_ever(plug_in):
    camera = plug_in(driver := Driver(FULL_HD))
    driver.spoiled = 2
    assert camera.capture().shape == (1080, 1920, 3)
    driver.spoiled = 100
    with pytest.raises(DeviceError, match="check its cable"):
        camera.capture()


def test_an_unplugged_webcam_is_called_that():
    with pytest.raises(DeviceError, match="is it plugged in"):
        cameras.open_source("/dev/v4l/by-id/none-video-index0", 1, CameraOptions())
