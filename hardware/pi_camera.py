"""The Pi's own camera. It can hang in the kernel, so run it in a `ChildCamera`."""

from __future__ import annotations

from contextlib import suppress
from pathlib import Path
from typing import Any

from numpy.typing import NDArray

from companion.errors import DeviceError
from hardware import FRAMES_A_SECOND
from hardware.cameras import PictureSource, Webcam
from hardware.webcam_modes import Size

_USB_CAMERAS = Path("/dev/v4l/by-id")
_WIDEST_MODE = 2400
_FRAMES_TO_SETTLE = 15
_MANUAL_FOCUS, _MANUAL_FLICKER = 0, 1  # libcamera's enumerations


class _IsWebcamError(DeviceError):
    """libcamera lists USB cameras too, but gives no sensor modes for them, and no focus."""


def open_first_camera(
    height: float, mains_hz: int, size: Size | None, focus: int | None
) -> PictureSource:
    """The Pi's camera; or a USB one, where that is all that picamera2 finds."""
    try:
        return PiCamera(height, mains_hz)
    except _IsWebcamError:
        if device := min(_USB_CAMERAS.glob("*-video-index0"), default=None):
            return Webcam(str(device), size, focus)
        raise


class PiCamera:
    def __init__(self, height: float = 0.8, mains_hz: int = 50) -> None:
        """`height` is from the lens to the board, in metres."""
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
        self._frames = 0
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
            self._set(AfMode=_MANUAL_FOCUS, LensPosition=1 / height)
            self._set(AeFlickerMode=_MANUAL_FLICKER, AeFlickerPeriod=500_000 // mains_hz)
            self._camera.start()
        except (RuntimeError, OSError) as error:
            self.close()
            raise DeviceError(f"the Pi camera would not start ({error})") from error

    def _set(self, **controls: object) -> None:
        """All or none: a control that the camera lacks is an error (Module 2 has no focus)."""
        if controls.keys() <= self._camera.camera_controls.keys():
            self._camera.set_controls(controls)

    def capture(self) -> NDArray[Any]:
        self._frames += 1
        try:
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
