"""Picture files in and out."""

from __future__ import annotations

import warnings
from contextlib import suppress
from io import BytesIO
from pathlib import Path

import cv2
import numpy as np
from PIL import Image

from calibration.geometry import SMALLEST_SIDE, Array
from companion.errors import FileError

MOST_BYTES = 60_000_000
MOST_PIXELS = 70_000_000
WRITTEN = ".png", ".jpg", ".jpeg"


def load_picture(path: Path) -> Array:
    """8-bit BGR, turned as its EXIF data says."""
    with path.open("rb") as file:
        return picture_from(file.read(MOST_BYTES + 1), path)


def picture_from(data: bytes, called: object) -> Array:
    import pi_heif  # here, so that a table's start does not wait for it

    too_large = FileError(f"{called} is too large: the limits are 60 MB and 70 megapixels")
    if len(data) > MOST_BYTES:
        raise too_large
    pi_heif.register_heif_opener(thumbnails=False, depth_images=False, aux_images=False)
    try:
        # The header alone says whether the pixels are worth decoding.
        with warnings.catch_warnings(action="ignore"):
            opened = Image.open(BytesIO(data))
    except Image.DecompressionBombError:
        raise too_large from None
    except (OSError, ValueError):
        raise FileError(f"{called} is not a picture (JPEG, PNG, HEIC and the like)") from None
    width, height = opened.size
    if width * height > MOST_PIXELS:
        raise too_large
    if min(width, height) < SMALLEST_SIDE:
        raise FileError(f"{called} is too small to show a board: {width} x {height} pixels")
    picture = None
    if opened.format == "HEIF":  # an iPhone's, which OpenCV cannot read; it comes already turned
        with suppress(OSError, ValueError, EOFError, SyntaxError, RuntimeError):
            picture = cv2.cvtColor(np.asarray(opened.convert("RGB")), cv2.COLOR_RGB2BGR)
    else:
        picture = cv2.imdecode(np.frombuffer(data, np.uint8), cv2.IMREAD_COLOR)
    if picture is None:
        raise FileError(f"{called} is damaged, or of a kind that cannot be read: save it as a JPEG")
    return picture


def save_picture(path: Path, picture: Array) -> None:
    path.write_bytes(cv2.imencode(path.suffix, picture)[1].tobytes())


def to_jpeg(picture: Array, longest: int = 1280) -> bytes:
    """A picture small enough to keep for every turn."""
    while max(picture.shape[:2]) > longest:
        picture = cv2.resize(picture, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
    return cv2.imencode(".jpg", picture, [cv2.IMWRITE_JPEG_QUALITY, 85])[1].tobytes()
