"""The networks that map a board, run by ONNX Runtime, and the peaks of their maps."""

from __future__ import annotations

import math
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from importlib.resources.abc import Traversable

import cv2
import numpy as np
import onnxruntime

from calibration.geometry import Array
from calibration.lattice import Landmarks

# The maps, at half the view's size. These have a peak at the middle of each thing's top, even a
# hidden checker's. LANDMARKS are top tips, top bases, bottom tips and bottom bases.
LAYERS, DIE, CUBE, LANDMARKS = (0, 1, 2), 3, 4, slice(5, 9)
# At a checker, LIGHTER says whether it is of the lighter side, and FOOT leads to the spot of the
# surface that it is over. COLOUR, added to the mean of the pixels there, undoes sheen and shade.
COVER, LIGHTER, FOOT, COLOUR = 9, 10, slice(11, 13), slice(13, 16)
MAPS = 16
FOOT_UNIT = 8  # view pixels
_UPSIDE_DOWN = [*range(5), 7, 8, 5, 6, *range(9, 16)]


def sigmoid(logits: Array) -> Array:
    return np.asarray(1 / (1 + np.exp(-np.maximum(logits, -30))))


def peaks(logits: Array, least: float, reach: int = 2) -> Array:
    """Rows of x, y and height for each local maximum, in the view's pixels."""
    high, width = logits > math.log(least / (1 - least)), logits.shape[1]
    high[0] = high[-1] = high[:, 0] = high[:, -1] = False
    if not len(cells := np.flatnonzero(high)):
        return np.empty((0, 3))
    flat, tallest = logits.ravel(), cv2.dilate(logits, np.ones((2 * reach + 1,) * 2, np.uint8))
    cells = cells[flat[cells] >= tallest.take(cells)]
    centre, steps = flat[cells], np.array([[1], [width]])
    before, after = flat[cells - steps], flat[cells + steps]
    vertices = (after - before) / (2 * (2 * centre - before - after) + 1e-6)
    return np.array([*(vertices + np.divmod(cells, width)[::-1]) * 2 + 0.5, sigmoid(centre)]).T


@dataclass(frozen=True)
class Maps:
    values: Array

    def landmarks(self) -> Landmarks:
        return [peaks(logits, 0.1, reach=3) for logits in self.values[LANDMARKS]]

    def at(self, channels: int | slice, spots: Array) -> Array:
        columns, rows = np.rint((spots[:, :2] - 0.5) / 2).astype(int).T
        return np.asarray(self.values[channels, rows, columns].T)


def network_file(name: str) -> Traversable:
    return files("companion.vision").joinpath(f"{name}.onnx")


@cache
def session(name: str) -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    # As many as OpenCV is allowed, and asleep between runs.
    options.intra_op_num_threads = min(max(cv2.getNumThreads(), 1), 4)
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    # Views come in many sizes, and memory kept for the largest would never be given back.
    options.enable_cpu_mem_arena = options.enable_mem_pattern = False
    options.log_severity_level = 3
    model = network_file(name).read_bytes()
    return onnxruntime.InferenceSession(model, options, ["CPUExecutionProvider"])


def load_networks(with_dice: bool) -> None:
    """Each would otherwise add its loading to the first frame that needs it, a slow one."""
    for name in "board", "board-large", "stack", *["dice"] * with_dice:
        session(name)


def infer(name: str, pictures: Array) -> Array:
    return np.asarray(session(name).run(None, {"pictures": pictures})[0])


def in_cells(view: Array) -> Array:
    """As the board networks take it: with a grey border, in cells of two by two BGRA pixels."""
    pixels = cv2.cvtColor(view, cv2.COLOR_BGR2BGRA)
    pixels = cv2.copyMakeBorder(pixels, 1, 1, 1, 1, cv2.BORDER_CONSTANT, value=(128,) * 4)
    pairs = pixels.reshape(len(pixels) // 2, 2, -1).view(np.uint64)
    return np.asarray(np.stack([pairs[:, 0], pairs[:, 1]], axis=2).view(np.uint8)[None])


def _forward(name: str, view: Array) -> Array:
    """The network gives each map as four, one for each corner of a block of two by two cells."""
    corners = infer(name, in_cells(view))[0]
    maps = np.empty((MAPS, len(view) // 2, view.shape[1] // 2), np.float32)
    for corner in range(4):
        maps[:, corner // 2 :: 2, corner % 2 :: 2] = corners[corner::4]
    return maps


def run_network(view: Array) -> Maps:
    """The small network. The view is 8-bit BGR, with sides that are multiples of 16."""
    return Maps(_forward("board", view))


def run_large_network(view: Array) -> Maps:
    return Maps(_forward("board-large", view))


def steadied(upright: Maps, view: Array, hurried: bool) -> Maps:
    """The large network's maps of a view, together with those of the view turned round.

    A `hurried` look leaves the turned view to the small network, and trusts that less.
    """
    name, share = ("board", 1 / 3) if hurried else ("board-large", 1 / 2)
    turned = _forward(name, cv2.flip(view, -1))[_UPSIDE_DOWN, ::-1, ::-1]
    turned[FOOT] *= -1
    return Maps(upright.values * (1 - share) + turned * share)


def detect_landmarks(view: Array) -> Landmarks:
    return run_network(view).landmarks()
