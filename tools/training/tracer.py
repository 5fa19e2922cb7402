"""Compiling and calling the ray tracer in tracer.cu."""

from __future__ import annotations

import ctypes
import subprocess
import tempfile
from pathlib import Path

import torch
from torch import Tensor

from tools.training.paint import Array
from tools.training.records import SCENE

HEADROOM = 1.6  # a rendered 255 is this many times a white surface's level


class Tracer:
    """Compiled by nvcc for a GPU, and otherwise by g++."""

    def __init__(self, device: torch.device) -> None:
        self._device = device
        if device.type == "cuda":
            command = ["nvcc", "-arch=native", "--use_fast_math", "-Xcompiler", "-fPIC"]
        else:
            command = ["g++", "-march=native", "-ffast-math", "-fopenmp", "-fPIC", "-x", "c++"]
        with tempfile.TemporaryDirectory() as folder:
            source, library = Path(__file__).with_suffix(".cu"), Path(folder, "tracer.so")
            subprocess.run([*command, "-O3", "-shared", source, "-o", library], check=True)
            self._library = ctypes.CDLL(str(library))
        assert self._library.scene_size() == SCENE.itemsize, "records.py and tracer.cu disagree"

    def render(
        self, scenes: Array, views: Array, textures: Tensor, out: Tensor, samples: int
    ) -> None:
        """Fill `out`, which is (views, rows, columns, 4) bytes: B, G, R and cover."""
        records = [torch.from_numpy(a.view("u1")).to(self._device) for a in (scenes, views)]
        pointers = (ctypes.c_void_p(tensor.data_ptr()) for tensor in (*records, textures, out))
        self._library.render(*pointers, len(views), out.shape[2], out.shape[1], samples)
