"""The trained network, run by OpenCV, and the peaks of its maps."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cache
from importlib.resources import files

import cv2
import numpy as np

from calibration.geometry import Array
from calibration.lattice import Landmarks

# The maps, at half the view's size. LANDMARKS: top tips, top bases, bottom tips, bottom bases.
# LIGHTER says whether a checker is of the lighter side. COLOUR, added to the mean of the
# 11 x 11 pixels at its middle, gives its colour in even light.
CHECKER, COVER, LANDMARKS, LIGHTER, DIE, COLOUR = 0, 1, slice(2, 6), 6, 7, slice(8, 11)


def sigmoid(logits: Array) -> Array:
    return np.asarray(1 / (1 + np.exp(-np.clip(logits, -30, 30))))


def peaks(logits: Array, least: float, reach: int = 2) -> Array:
    """Rows of x, y and height for each local maximum, in the view's pixels."""
    tallest = cv2.dilate(logits, np.ones((2 * reach + 1,) * 2, np.uint8))
    found = (logits >= tallest) & (logits > np.log(least / (1 - least)))
    found[[0, -1]] = found[:, [0, -1]] = False
    rows, columns = np.divmod(np.flatnonzero(found), logits.shape[1])
    centre = logits[rows, columns]

    def vertex(before: Array, after: Array) -> Array:
        return np.asarray((after - before) / (2 * (2 * centre - before - after) + 1e-6))

    x = columns + vertex(logits[rows, columns - 1], logits[rows, columns + 1])
    y = rows + vertex(logits[rows - 1, columns], logits[rows + 1, columns])
    return np.stack([x * 2 + 0.5, y * 2 + 0.5, sigmoid(centre)], axis=1)


@dataclass(frozen=True)
class Maps:
    values: Array

    def landmarks(self) -> Landmarks:
        return [peaks(logits, 0.1, reach=3) for logits in self.values[LANDMARKS]]

    def tallest_near(self, channel: int, spots: Array) -> Array:
        tallest = cv2.dilate(self.values[channel], np.ones((5, 5), np.uint8))
        return Maps(tallest[None]).at(0, spots)

    def at(self, channels: int | slice, spots: Array) -> Array:
        columns, rows = np.rint((spots[:, :2] - 0.5) / 2).astype(int).T
        return np.asarray(self.values[channels, rows, columns].T)


def load_network(name: str) -> cv2.dnn.Net:
    model = files("companion.vision").joinpath(name).read_bytes()
    return cv2.dnn.readNetFromONNX(np.frombuffer(model, np.uint8))


@cache
def _network(for_tiles: bool) -> cv2.dnn.Net:
    """One for small inputs and one for large, since changing size costs OpenCV time."""
    return load_network("board.onnx")


def _forward(view: Array) -> Array:
    network = _network(len(view) < 200)
    network.setInput(cv2.dnn.blobFromImage(view, 1 / 127.5, mean=(127.5, 127.5, 127.5)))
    return np.asarray(network.forward()[0])


def run_network(view: Array) -> Maps:
    """The view is 8-bit BGR, with sides that are multiples of 16."""
    return Maps(_forward(view))


def with_mirror_images(view: Array, maps: Maps) -> Maps:
    """The mean of `maps` and those of the view's three mirror images: slower and steadier."""
    total = maps.values + _forward(cv2.flip(view, 1))[:, :, ::-1]
    upside_down = _forward(cv2.flip(view, 0))[:, ::-1] + _forward(cv2.flip(view, -1))[:, ::-1, ::-1]
    upside_down[LANDMARKS] = upside_down[LANDMARKS][[2, 3, 0, 1]]
    return Maps((total + upside_down) / 4)


def detect_landmarks(view: Array) -> Landmarks:
    return run_network(view).landmarks()
