"""Compiling and calling the ray tracer in tracer.cpp, which needs g++."""

from __future__ import annotations

import ctypes
import subprocess
import tempfile
from functools import cache
from pathlib import Path

import numpy as np

from tools.training.paint import Array
from tools.training.records import SCENE

HEADROOM = 1.6  # a rendered 255 is this many times a white surface's level


@cache
def _library() -> ctypes.CDLL:
    with tempfile.TemporaryDirectory() as folder:
        source, built = Path(__file__).with_suffix(".cpp"), Path(folder, "tracer.so")
        options = "-O3", "-march=native", "-ffast-math", "-fPIC", "-shared"
        subprocess.run(["g++", *options, source, "-o", built], check=True)
        library = ctypes.CDLL(str(built))
    assert library.scene_size() == SCENE.itemsize, "records.py and tracer.cpp disagree"
    return library


def render(scenes: Array, views: Array, textures: Array, size: tuple[int, int], rays: int) -> Array:
    """For each view, rows and columns of bytes: B, G, R, and one for `faults.cover_and_wall`."""
    out = np.empty((len(views), *size[::-1], 4), np.uint8)
    arrays = [np.ascontiguousarray(array) for array in (scenes, views, textures)]
    pointers = (ctypes.c_void_p(array.ctypes.data) for array in (*arrays, out))
    _library().render(*pointers, len(views), *size, rays)
    return out
