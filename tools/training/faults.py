"""What a camera does to a rendered picture: exposure, haze, blur, noise and compression."""

from __future__ import annotations

import math
from functools import cache

import torch
from torch import Tensor
from torch.nn import functional

from tools.training.tracer import HEADROOM

_TO_YUV = ((0.114, 0.587, 0.299), (0.5, -0.331, -0.169), (-0.081, -0.419, 0.5))


class Chance:
    """Random numbers, one for each picture of a batch."""

    def __init__(self, pictures: Tensor) -> None:
        self._count = len(pictures)

    def uniform(self, low: float = 0, high: float = 1) -> Tensor:
        return torch.rand(self._count, 1, 1, 1) * (high - low) + low

    def normal(self, spread: float, channels: int = 1, side: int = 1) -> Tensor:
        return torch.randn(self._count, channels, side, side) * spread

    def sometimes(self, share: float) -> Tensor:
        return self.uniform() < share


class Exposure:
    """One setting for each picture, which can also be applied to its checkers' true colours."""

    def __init__(self, chance: Chance) -> None:
        dim = chance.sometimes(0.08) * chance.uniform(-1, -0.3)
        self._gain = torch.exp(chance.normal(0.17) + chance.normal(0.05, 3) + dim - 0.03)
        self._gamma = torch.exp(chance.normal(0.2) + 0.05)
        self._haze = chance.sometimes(0.2) * chance.uniform(0, 0.42)
        self._knee = 1 - chance.sometimes(0.5) * chance.uniform(0, 0.4) - 0.01
        self._saturation = torch.exp(chance.normal(0.18))
        self._swap = chance.sometimes(0.08)

    def __call__(self, levels: Tensor) -> Tensor:
        grey = levels.mean(dim=1, keepdim=True)
        levels = torch.lerp(grey, levels, self._saturation).clamp(min=1e-4)
        levels = torch.where(self._swap, levels.flip(1), levels) ** self._gamma * self._gain
        room = 1 - self._knee
        levels = levels.minimum(self._knee) + torch.tanh((levels - self._knee).relu() / room) * room
        return levels * (1 - self._haze) + self._haze * 0.8


def levels_of(rendered: Tensor) -> Tensor:
    """From the tracer's bytes to channels first, with a white surface at 1."""
    return rendered[..., :3].permute(0, 3, 1, 2).contiguous() * (HEADROOM / 255)


def cover_and_wall(rendered: Tensor) -> tuple[Tensor, Tensor]:
    """The shares of each pixel that show a hand or a cup, and a wall or the bar."""
    return (rendered[..., 3] >> 4) / 15, (rendered[..., 3] & 15) / 15


def shadowed(levels: Tensor) -> Tensor:
    """Now and then a player leans in, whose shadow has a hard edge and a colour of its own."""
    chance, side = Chance(levels), levels.shape[2]
    field = functional.interpolate(chance.normal(1, 1, 2 + side // 160), side, mode="bicubic")
    inside = torch.sigmoid((field - chance.normal(0.3)) * chance.uniform(3, 9) ** 2)
    depth = (chance.uniform(0.3, 1) + chance.normal(0.05, 3)) * chance.sometimes(0.2)
    return levels * torch.exp(-depth * inside)


def glinting(levels: Tensor) -> Tensor:
    """Now and then a lamp is mirrored near the middle, and washes out what is there."""
    chance, steps = Chance(levels), torch.linspace(-1, 1, levels.shape[2])
    size = chance.uniform(0.08, 0.4)
    across, down = (
        (line - chance.normal(0.2)) / size / torch.exp(chance.normal(0.4))
        for line in (steps, steps[:, None])
    )
    strength = chance.sometimes(0.05) * chance.uniform(0.3, 2.5)
    return (levels**2 + strength * torch.exp(-((across**2 + down**2) ** 2))).sqrt()


def _blurred(pictures: Tensor, across: Tensor, down: Tensor) -> Tensor:
    count, channels, height, width = pictures.shape
    reach = math.ceil(2.5 * max(across.max(), down.max()))
    steps = torch.arange(-reach, reach + 1)
    rows, columns = (
        (-0.5 * (steps / sigma) ** 2).softmax(dim=-1).repeat_interleave(channels, dim=0)
        for sigma in (down, across)
    )
    planes = functional.pad(pictures.reshape(1, -1, height, width), (reach,) * 4, "replicate")
    for kernels in rows.transpose(2, 3), columns:
        planes = functional.conv2d(planes, kernels, groups=count * channels)
    return planes.reshape(pictures.shape)


@cache
def _transforms() -> tuple[Tensor, Tensor, Tensor, Tensor]:
    to_yuv, steps = torch.tensor(_TO_YUV), torch.arange(8)
    cosines = torch.cos((steps + 0.5) * steps[:, None] * math.pi / 8) / 2
    cosines[0] /= math.sqrt(2)
    coarseness = (1 + (steps + steps[:, None]) * 0.45) * torch.tensor([1, 1.6, 1.6])[:, None, None]
    coarseness[:, 0, 0] = 0.5
    return to_yuv, to_yuv.inverse(), torch.kron(cosines, cosines), coarseness.reshape(3, 1, 1, 64)


def _compressed(pictures: Tensor, chance: Chance) -> Tensor:
    """As JPEG and video do it: colour at half size, and blocks' cosines rounded."""
    to_yuv, to_bgr, cosines, coarseness = _transforms()
    count, _, side, _ = pictures.shape
    yuv = torch.einsum("ij,njyx->niyx", to_yuv, pictures)
    halved = functional.interpolate(
        functional.avg_pool2d(yuv[:, 1:], 2), scale_factor=2, mode="bilinear"
    )
    yuv[:, 1:] = torch.where(chance.sometimes(0.5), halved, yuv[:, 1:])
    blocks = yuv.reshape(count, 3, side // 8, 8, side // 8, 8).transpose(3, 4).flatten(4)
    step = (chance.uniform() ** 3 * 0.06 + 0.002)[..., None] * coarseness
    blocks = ((blocks @ cosines.T / step).round() * step) @ cosines
    yuv = blocks.unflatten(4, (8, 8)).transpose(3, 4).reshape(yuv.shape)
    return torch.einsum("ij,njyx->niyx", to_bgr, yuv)


def photographed(levels: Tensor, exposure: Exposure, softest: float) -> Tensor:
    """Square pictures, a multiple of 8 wide, come out from 0 to 1. `softest` is in pixels."""
    chance, side = Chance(levels), levels.shape[2]
    fields = functional.interpolate(chance.normal(1, 2, 2 + side // 80), side, mode="bilinear")
    levels = levels * torch.exp(fields[:, :1] * chance.uniform(0, 0.14))
    veil = (fields[:, 1:].relu() * chance.uniform(0, 0.5) * chance.sometimes(0.2)).clamp(max=0.7)
    sigma = 0.2 + chance.uniform() ** 2 * softest
    light = _blurred(levels**2, *(sigma * torch.exp(chance.normal(0.2)) for _ in range(2)))
    pictures = torch.lerp(exposure(light.sqrt()), 1 - chance.normal(0.05, 3).abs(), veil)
    grain = torch.randn_like(pictures) * 0.6 + torch.randn_like(pictures[:, :1])
    pictures = pictures + grain * chance.uniform(0, 0.16) ** 2
    halo, sharpening = chance.uniform(0.8, 3), chance.sometimes(0.45) * chance.uniform(-0.4, 1.3)
    pictures = pictures + (pictures - _blurred(pictures, halo, halo)) * sharpening
    return _compressed(pictures.clamp(0, 1), chance).clamp(0, 1)
