"""The Pi's own camera. It can hang in the kernel, so run it in a `ChildCamera`."""

from __future__ import annotations

from contextlib import suppress
from pathlib import Path
from typing import Any

from numpy.typing import NDArray

from companion.errors import DeviceError
from hardware import FRAMES_A_SECOND
from hardware.cameras import CameraOptions, PictureSource, Webcam

_USB_CAMERAS = Path("/dev/v4l/by-id")
_WIDEST_MODE = 2400
_FRAMES_TO_SETTLE = 15
_MOST_FRAMES_TO_FOCUS = 6 * FRAMES_A_SECOND
_USUAL_MAINS = 50
# libcamera's enumerations.
_MANUAL_FOCUS, _FOCUS_ONCE, _START, _MANUAL_FLICKER = 0, 1, 0, 1
_SCANNING, _FOCUSED = 1, 2


class _IsWebcamError(DeviceError):
    """libcamera lists USB cameras too, but gives no sensor modes for them, and no focus."""


def open_first_camera(options: CameraOptions) -> PictureSource:
    """The Pi's camera; or a USB one, where that is all that picamera2 finds."""
    try:
        return PiCamera(options)
    except _IsWebcamError:
        if device := min(_USB_CAMERAS.glob("*-video-index0"), default=None):
            return Webcam(str(device), options)
        raise


class PiCamera:
    """Its focus is in dioptres. Real lenses miss those, so the height is a last resort."""

    def __init__(self, options: CameraOptions) -> None:
        try:
            from picamera2 import Picamera2
        except ImportError as error:
            raise DeviceError(
                "picamera2 is not installed: `sudo apt install python3-picamera2`, "
                "or name another camera with --camera"
            ) from error
        try:
            self._camera = Picamera2()
        except (IndexError, RuntimeError) as error:
            raise DeviceError(
                f"no Pi camera, or it is in use: check its cable ({error})"
            ) from error
        self._frames = self._frames_to_focus = 0
        self._given_focus, self._scanning = options.focus, False
        self._focus = 1 / options.height if options.focus is None else options.focus
        try:
            modes = [mode for mode in self._camera.sensor_modes if "crop_limits" in mode]
            if not modes:
                self.close()
                raise _IsWebcamError("the camera is a webcam: set its number as the source")
            size = _full_view_mode(modes)
            # Left to choose, picamera2 takes a cropped mode; with a queue, frames may be stale.
            configuration = self._camera.create_video_configuration(
                main={"size": size, "format": "RGB888"},
                sensor={"output_size": size},
                controls={"FrameRate": FRAMES_A_SECOND},
                buffer_count=2,
                queue=False,
            )
            self._camera.configure(configuration)
            if (
                tuple(chosen := self._camera.camera_configuration()["sensor"]["output_size"])
                != size
            ):
                raise RuntimeError(f"it chose the sensor mode {chosen}, not {size}")
            self._check_given_focus()
            self._set(AfMode=_MANUAL_FOCUS, LensPosition=self._focus)
            period = 500_000 // (options.mains_hz or _USUAL_MAINS)
            self._set(AeFlickerMode=_MANUAL_FLICKER, AeFlickerPeriod=period)
            self._camera.start()
            self.refocus()
            while self._frames_to_focus:
                self._follow_focus()
        except (RuntimeError, OSError) as error:
            self.close()
            raise DeviceError(f"the Pi camera would not start ({error})") from error

    def _set(self, **controls: object) -> bool:
        """All or none: a control that the camera lacks is an error (Module 2 has no focus)."""
        if has_all := controls.keys() <= self._camera.camera_controls.keys():
            self._camera.set_controls(controls)
        return bool(has_all)

    def _check_given_focus(self) -> None:
        limits = self._camera.camera_controls.get("LensPosition")
        if limits and self._given_focus and self._given_focus > limits[1]:
            raise RuntimeError(f"set its focus from 0 to {limits[1]:g}, or leave that out")

    def refocus(self) -> None:
        wanted = self._given_focus is None and not self._frames_to_focus
        if wanted and self._set(AfMode=_FOCUS_ONCE, AfTrigger=_START):
            self._frames_to_focus, self._scanning = _MOST_FRAMES_TO_FOCUS, False

    def _follow_focus(self) -> None:
        """A frame at a time, since picamera2's own cycle would leave the table blind meanwhile."""
        said = self._camera.capture_metadata(wait=2.0)
        # Until the scan shows, the frames still tell of the one before it.
        ended = self._scanning and said.get("AfState") != _SCANNING
        self._scanning = said.get("AfState") == _SCANNING
        self._frames_to_focus = 0 if ended else self._frames_to_focus - 1
        if not self._frames_to_focus:
            if said.get("AfState") == _FOCUSED:
                self._focus = said["LensPosition"]
            self._set(AfMode=_MANUAL_FOCUS, LensPosition=self._focus)

    def capture(self) -> NDArray[Any]:
        self._frames += 1
        try:
            if self._frames_to_focus:
                self._follow_focus()
            # Left to itself, white balance would follow every sleeve.
            if self._frames == _FRAMES_TO_SETTLE and (
                gains := self._camera.capture_metadata(wait=2.0).get("ColourGains")
            ):
                self._set(AwbEnable=False, ColourGains=gains)
            picture: NDArray[Any] = self._camera.capture_array("main", wait=2.0)
        except (RuntimeError, OSError) as error:
            raise DeviceError("the Pi camera has stopped: check its cable") from error
        return picture

    def close(self) -> None:
        with suppress(RuntimeError, OSError):
            self._camera.cancel_all_and_flush()  # without this, closing hangs after a time-out
            self._camera.close()


def _full_view_mode(modes: list[dict[str, Any]]) -> tuple[int, int]:
    widest_view = max(mode["crop_limits"][2] for mode in modes)
    sizes: list[tuple[int, int]] = sorted(
        mode["size"] for mode in modes if mode["crop_limits"][2] == widest_view
    )
    return max((size for size in sizes if size[0] <= _WIDEST_MODE), default=sizes[0])
