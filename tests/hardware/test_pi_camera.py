"""Against picamera2's real class, autospecced: wrong methods and keywords fail here."""

import importlib.util
import os
import sys
from unittest.mock import MagicMock, create_autospec, patch

import pytest

from companion.errors import DeviceError
from hardware import pi_camera
from hardware.cameras import CameraOptions
from hardware.pi_camera import PiCamera

ONLY_ON_A_PI = (
    "libcamera kms pykms prctl av simplejpeg piexif pidng pidng.camdefs pidng.core videodev2 v4l2"
)
MODULE_3 = [
    {"size": (1536, 864), "crop_limits": (768, 432, 3072, 1728)},
    {"size": (2304, 1296), "crop_limits": (0, 0, 4608, 2592)},
    {"size": (4608, 2592), "crop_limits": (0, 0, 4608, 2592)},
]
CONTROLS = {
    "AfMode": 0,
    "LensPosition": 1.25,
    "AeFlickerMode": 1,
    "AeFlickerPeriod": 8333,
    "AwbEnable": False,
    "ColourGains": (2.0, 1.5),
}


@pytest.fixture
def camera_class():
    if not importlib.util.find_spec("picamera2"):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("`make test` installs picamera2")
    with patch.dict(sys.modules, {name: MagicMock() for name in ONLY_ON_A_PI.split()}):
        import picamera2

        picamera2.Picamera2 = create_autospec(picamera2.Picamera2)
        camera = picamera2.Picamera2.return_value
        camera.sensor_modes, camera.camera_controls = MODULE_3, dict.fromkeys(CONTROLS)
        camera.camera_configuration.return_value = {"sensor": {"output_size": (2304, 1296)}}
        camera.capture_metadata.return_value = {"ColourGains": (2.0, 1.5)}
        yield picamera2.Picamera2


def test_the_full_view_mode_is_pinned_and_frames_are_fresh(camera_class):
    camera, source = camera_class.return_value, PiCamera(CameraOptions())
    asked = camera.create_video_configuration.call_args.kwargs
    assert (asked["sensor"], asked["queue"]) == ({"output_size": (2304, 1296)}, False)
    assert source.capture() is camera.capture_array.return_value


def test_a_capture_that_times_out_is_an_error_and_is_flushed_before_closing(camera_class):
    camera, source = camera_class.return_value, PiCamera(CameraOptions())
    camera.capture_array.side_effect = TimeoutError
    with pytest.raises(DeviceError, match="check its cable"):
        source.capture()
    source.close()
    assert [call[0] for call in camera.method_calls[-2:]] == ["cancel_all_and_flush", "close"]


@pytest.mark.parametrize("error", [IndexError, RuntimeError])
def test_no_camera_is_an_error(error, camera_class):
    camera_class.side_effect = error
    with pytest.raises(DeviceError, match="no Pi camera"):
        PiCamera(CameraOptions())


@pytest.mark.parametrize("lacking", [(), ("AfMode", "LensPosition")])
def test_focus_flicker_and_white_balance_are_fixed_where_the_camera_has_them(lacking, camera_class):
    camera, wanted = (
        camera_class.return_value,
        {k: v for k, v in CONTROLS.items() if k not in lacking},
    )
    camera.camera_controls = dict.fromkeys(wanted)
    source = PiCamera(CameraOptions(mains_hz=60))
    for _ in range(20):
        source.capture()
    calls = camera.set_controls.call_args_list
    assert {name: value for call in calls for name, value in call.args[0].items()} == wanted


def test_a_cropped_sensor_mode_is_refused(camera_class):
    camera_class.return_value.camera_configuration.return_value = {
        "sensor": {"output_size": (1536, 864)}
    }
    with pytest.raises(DeviceError, match="sensor mode"):
        PiCamera(CameraOptions())


def test_a_usb_camera_that_picamera2_finds_is_opened_as_a_webcam(
    camera_class, tmp_path, monkeypatch
):
    camera_class.return_value.sensor_modes = [{"format": "MJPEG"}, {"format": "YUYV"}]
    monkeypatch.setattr(pi_camera, "_USB_CAMERAS", tmp_path)
    monkeypatch.setattr(pi_camera, "Webcam", lambda *arguments: arguments)
    with pytest.raises(DeviceError, match="is a webcam"):
        pi_camera.open_first_camera(options := CameraOptions((640, 480), 7))
    camera_class.return_value.close.assert_called_once()
    (tmp_path / "usb-Webcam-video-index1").touch()  # its metadata
    (device := tmp_path / "usb-Webcam-video-index0").touch()
    assert pi_camera.open_first_camera(options) == (str(device), options)


class Lens:
    """As libcamera drives it: a scan shows only after a few frames, which tell of the last one."""

    def __init__(self, camera, sharp_at):
        self.sharp_at, self.position, self.mode, self.scans = sharp_at, 0, 0, 0
        self.state, self._states = 0, []
        camera.camera_controls = dict.fromkeys([*CONTROLS, "AfTrigger"]) | {
            "LensPosition": (0, 15, 1)
        }
        camera.set_controls.side_effect, camera.capture_metadata.side_effect = self._set, self._said

    def _set(self, controls):
        self.mode = controls.get("AfMode", self.mode)
        self.position = controls.get("LensPosition", self.position)
        if controls.get("AfTrigger") == 0 and self.mode == 1:
            self.scans += 1
            self._states = [self.state] * 3 + [1] * 8 + [2 if self.sharp_at else 3]

    def _said(self, wait):
        if self._states:
            self.state = self._states.pop(0)
            self.position = {1: 9, 2: self.position, 3: 0}.get(self.state, self.position)
            self.position = self.sharp_at if self.state == 2 and not self._states else self.position
        return {"AfState": self.state, "LensPosition": self.position}


def test_the_focus_is_found_held_and_found_again_when_asked(camera_class):
    lens = Lens(camera_class.return_value, sharp_at=5.5)
    source = PiCamera(CameraOptions())

    def held():
        for _ in range(80):
            source.capture()
        return lens.mode, lens.position, lens.scans

    assert (lens.mode, lens.position) == (0, 5.5) and held() == (0, 5.5, 1)
    for sharp_at, scans in (4, 2), (None, 3):  # in the dark it finds none, and goes back
        lens.sharp_at = sharp_at
        source.refocus()
        assert held() == (0, 4, scans)


def test_a_focus_that_is_given_is_never_changed(camera_class):
    lens = Lens(camera_class.return_value, sharp_at=5.5)
    PiCamera(CameraOptions(focus=2.5)).refocus()
    assert (lens.mode, lens.position, lens.scans) == (0, 2.5, 0)
    with pytest.raises(DeviceError, match="focus from 0 to 15"):
        PiCamera(CameraOptions(focus=30))
