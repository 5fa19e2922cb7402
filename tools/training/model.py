"""The networks. The modules of `companion.vision` that run them say what the outputs mean."""

from __future__ import annotations

import copy
from functools import partial
from itertools import pairwise
from pathlib import Path

import numpy as np
import onnx
import torch
from torch import Tensor, nn
from torch.nn import functional

from companion.vision.dice.close_ups import ANSWERS
from companion.vision.network import COVER, MAPS
from tools.training.stack_samples import STRIP

PEAKS = 9  # three layers of checkers, dice, the cube and four kinds of landmark have peaks
PATCH = 64
MOST_GAINED, GAINED, UPPER, ALONG = 4, slice(0, 9), slice(9, 18), slice(18, None)


def _block(inputs: int, outputs: int, stride: int = 1, size: int = 3) -> nn.Sequential:
    # An even kernel halves a picture symmetrically, so that mirror images agree.
    convolution = nn.Conv2d(inputs, outputs, size, stride, (size - 1) // 2, bias=False)
    return nn.Sequential(convolution, nn.BatchNorm2d(outputs), nn.ReLU(inplace=True))


class _Residual(nn.Module):
    def __init__(self, width: int, dilation: int = 1) -> None:
        super().__init__()
        last = nn.Conv2d(width, width, 3, 1, dilation, dilation, bias=False)
        self.change = nn.Sequential(_block(width, width), last, nn.BatchNorm2d(width))

    def forward(self, features: Tensor) -> Tensor:
        return functional.relu(features + self.change(features))


def _up(inputs: int, outputs: int) -> nn.Sequential:
    return nn.Sequential(nn.Conv2d(inputs, outputs, 1), nn.Upsample(scale_factor=2))


class BoardNet(nn.Module):
    """A U-Net from BGR in -1..1 to maps at half the size. Sides must be multiples of 16."""

    def __init__(self, large: bool) -> None:
        super().__init__()
        stem, fine, middle, coarse = (32, 64, 96, 112) if large else (16, 32, 64, 80)

        def stage(width: int) -> nn.Module:
            return _Residual(width) if large else _block(width, width)

        self.down4 = nn.Sequential(_block(3, stem, 2, 4), _block(stem, fine, 2), stage(fine))
        self.down8 = nn.Sequential(_block(fine, middle, 2), stage(middle))
        context = [_Residual(coarse, dilation) for dilation in (2, 3)[: 1 + large]]
        self.down16 = nn.Sequential(_block(middle, coarse, 2), *context)
        self.up8, self.mix8 = _up(coarse, middle), stage(middle)
        self.up4, self.mix4 = _up(middle, fine), _Residual(fine)
        self.head = nn.Conv2d(fine, MAPS * 4, 1)
        with torch.no_grad():
            self.head.weight *= 0.2
            self.head.bias.zero_().view(-1, 4)[: COVER + 1] = -4

    def forward(self, picture: Tensor) -> Tensor:
        fine = self.down4(picture)
        middle = self.down8(fine)
        middle = self.mix8(middle + self.up8(self.down16(middle)))
        return functional.pixel_shuffle(self.head(self.mix4(fine + self.up4(middle))), 2)


class DiceNet(nn.Module):
    """B, G, R and the lean in. Out come the nearest die's answers and traits, and a map of tops.

    The map parts two dice that touch, where one offset would fall between them.
    """

    def __init__(self) -> None:
        super().__init__()
        self.fine = nn.Sequential(
            _block(4, 32, 2, 4), _block(32, 48), _block(48, 64, 2), _Residual(64)
        )
        self.middle = nn.Sequential(_block(64, 96, 2), _Residual(96), _Residual(96))
        self.traits = nn.Sequential(
            *(_block(96, 128, 2), _block(128, 128), nn.Conv2d(128, 128, PATCH // 16)),
            *(nn.BatchNorm2d(128), nn.ReLU()),
        )
        self.answers = nn.Conv2d(128, ANSWERS, 1)
        self.tops = nn.Sequential(nn.Conv2d(96, 4, 1), nn.PixelShuffle(2))

    def forward(self, patches: Tensor) -> Tensor:
        features = self.middle(self.fine(patches))
        parts = self.answers(traits := self.traits(features)), traits, self.tops(features)
        return torch.cat([part.flatten(1) for part in parts], 1)


class _AlongRow(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        first, last = (nn.Conv2d(width, width, (3, 1), 1, (1, 0), bias=False) for _ in range(2))
        norms = [nn.BatchNorm2d(width) for _ in range(2)]
        self.change = nn.Sequential(first, norms[0], nn.ReLU(inplace=True), last, norms[1])

    def forward(self, features: Tensor) -> Tensor:
        return functional.relu(features + self.change(features))


class StackNet(nn.Module):
    """A row's strip, its difference from an earlier one and the lean in.

    Out come how many upper checkers it gained and has, and, to guide training, where along it.
    """

    def __init__(self) -> None:
        super().__init__()
        self.strip = nn.Sequential(
            *(_block(8, 24, 2, 4), _block(24, 40, 2), _block(40, 40)),
            *(_block(40, 64, 2), _Residual(64), _block(64, 80, 2)),
            *(nn.Conv2d(80, 96, (1, 3), bias=False), nn.BatchNorm2d(96), nn.ReLU()),
            *(_AlongRow(96), _AlongRow(96)),
        )
        # In the order of their use, which is how `load_exported` pairs them with their weights.
        self.summed = _block(96, 64, size=1)
        self.answers = nn.Sequential(_block(128, 96, size=1), nn.Conv2d(96, UPPER.stop, 1))
        self.along = nn.Conv2d(96, 2, 1)

    def forward(self, pairs: Tensor) -> Tensor:
        features = self.strip(pairs)
        summed = self.summed(features)
        pooled = torch.cat([summed.mean(2, keepdim=True), summed.amax(2, keepdim=True)], 1)
        return torch.cat([self.answers(pooled).flatten(1), self.along(features).flatten(1)], 1)


NETWORKS = {
    "board": partial(BoardNet, large=False),
    "board-large": partial(BoardNet, large=True),
    "dice": DiceNet,
    "stack": StackNet,
}


def run(model: nn.Module, pictures: Tensor) -> Tensor:
    """In 16 bits where the processor has them, which takes half the time."""
    halved = torch.cpu.get_capabilities().get("avx512_bf16", False)
    with torch.autocast("cpu", torch.bfloat16, halved, cache_enabled=False):
        return model(pictures.contiguous(memory_format=torch.channels_last)).contiguous().float()


def export(model: nn.Module, path: Path) -> None:
    """As ONNX for any size of view or number of patches, with the weights stored in 16 bits."""
    is_board = isinstance(model, BoardNet)
    free = {2: "rows", 3: "columns"} if is_board else {0: "count"}
    shape = (
        (8, *STRIP[::-1]) if isinstance(model, StackNet) else (3 if is_board else 4, PATCH, PATCH)
    )
    torch.onnx.export(
        copy.deepcopy(model).eval().to(memory_format=torch.contiguous_format),
        (torch.zeros(1, *shape),),
        path,
        input_names=["pictures"],
        output_names=["answers"],
        dynamic_axes={"pictures": free, "answers": {k: f"{v} out" for k, v in free.items()}},
        opset_version=13,
        dynamo=False,
    )
    network = onnx.load(path)
    for weights in network.graph.initializer:
        if len(weights.dims) == 4:
            name, values = weights.name, onnx.numpy_helper.to_array(weights).astype(np.float16)
            weights.CopyFrom(onnx.numpy_helper.from_array(values, f"{name}.half"))
            widen = onnx.helper.make_node("Cast", [weights.name], [name], to=onnx.TensorProto.FLOAT)
            network.graph.node.insert(0, widen)
    onnx.save(network, path)


@torch.no_grad()
def load_exported(model: nn.Module, path: Path, pictures: Tensor) -> None:
    """Take up an exported network's weights, to train on from them.

    Exporting folds each normalisation into its convolution; a batch of pictures unfolds it again.
    """
    offsets: dict[nn.Module, Tensor] = {}
    graph = onnx.load(path).graph
    arrays = {
        item.name.removesuffix(".half"): torch.tensor(onnx.numpy_helper.to_array(item))
        for item in graph.initializer
    }
    folded = (node.input[1:] for node in graph.node if node.op_type == "Conv")
    layers = [part for part in model.modules() if isinstance(part, nn.Conv2d | nn.BatchNorm2d)]
    for layer, following in pairwise([*layers, None]):
        if isinstance(layer, nn.Conv2d):
            weight, bias = (arrays[key] for key in next(folded))
            layer.weight.copy_(weight)
            if isinstance(following, nn.BatchNorm2d):
                offsets[following], bias = bias, bias * 0
            if layer.bias is not None:
                layer.bias.copy_(bias)

    def unfold(norm: nn.BatchNorm2d, inputs: tuple[Tensor]) -> None:
        variance, mean = torch.var_mean(inputs[0].float(), dim=(0, 2, 3))
        norm.running_mean.copy_(mean)
        norm.running_var.copy_(variance)
        norm.weight.copy_((variance + norm.eps).sqrt())
        norm.bias.copy_(mean + offsets[norm])

    hooks = [norm.register_forward_pre_hook(unfold) for norm in offsets]
    run(model.eval(), pictures)
    model.train()
    for hook in hooks:
        hook.remove()
