"""The network: a small U-Net whose maps are listed in `companion.vision.network`."""

from __future__ import annotations

from pathlib import Path

import onnx
import torch
from torch import Tensor, nn

CHECKER, COVER, LANDMARKS, LIGHTER, DIE, COLOUR = 0, 1, slice(2, 6), 6, 7, slice(8, 11)
MAPS = 11


def _block(inputs: int, outputs: int, stride: int = 1, dilation: int = 1) -> nn.Sequential:
    convolution = nn.Conv2d(inputs, outputs, 3, stride, dilation, dilation, bias=False)
    return nn.Sequential(convolution, nn.BatchNorm2d(outputs), nn.ReLU(inplace=True))


def _up(inputs: int, outputs: int) -> nn.Sequential:
    return nn.Sequential(nn.Conv2d(inputs, outputs, 1), nn.Upsample(scale_factor=2))


class BoardNet(nn.Module):
    """BGR in -1..1 to maps at half the size. Sides must be multiples of 16."""

    def __init__(self) -> None:
        super().__init__()
        self.down4 = nn.Sequential(_block(3, 16, 2), _block(16, 32, 2), _block(32, 32))
        self.down8 = nn.Sequential(_block(32, 64, 2), _block(64, 64))
        self.down16 = nn.Sequential(_block(64, 80, 2), _block(80, 80))
        self.context = _block(80, 80, dilation=2)
        self.up8, self.mix8 = _up(80, 64), _block(64, 64)
        self.up4, self.mix4 = _up(64, 32), nn.Sequential(_block(32, 32), _block(32, 32))
        self.head = nn.Conv2d(32, MAPS * 4, 1)
        with torch.no_grad():
            assert self.head.bias is not None
            self.head.weight *= 0.2
            bias = self.head.bias.view(MAPS, 4)
            bias.fill_(-4)
            bias[LIGHTER], bias[COLOUR] = 0, 0

    def forward(self, picture: Tensor) -> Tensor:
        fine = self.down4(picture)
        middle = self.down8(fine)
        coarse = self.down16(middle)
        middle = self.mix8(middle + self.up8(coarse + self.context(coarse)))
        return nn.functional.pixel_shuffle(self.head(self.mix4(fine + self.up4(middle))), 2)


def export(model: BoardNet, path: Path) -> None:
    """One self-contained file that OpenCV 4.11 and later can run at any size."""
    sizes = {2: "height", 3: "width"}
    torch.onnx.export(
        model.eval().to(memory_format=torch.contiguous_format),
        (torch.zeros(1, 3, 336, 368),),
        path,
        input_names=["picture"],
        output_names=["maps"],
        dynamic_axes={"picture": sizes, "maps": {2: "rows", 3: "columns"}},
        opset_version=13,
        dynamo=False,
    )


@torch.no_grad()
def load_exported(model: BoardNet, path: Path, pictures: Tensor) -> None:
    """Take up an exported network's weights, to train on from them.

    Exporting folds each normalisation into its convolution; the pictures unfold it again.
    """
    graph = onnx.load(path).graph
    arrays = {item.name: onnx.numpy_helper.to_array(item) for item in graph.initializer}
    folded = (node.input[1:] for node in graph.node if node.op_type == "Conv")
    layers = [layer for layer in model.modules() if isinstance(layer, nn.Conv2d | nn.BatchNorm2d)]
    offsets: dict[nn.Module, Tensor] = {}
    for layer, following in zip(layers, [*layers[1:], None], strict=True):
        if isinstance(layer, nn.Conv2d):
            weight, bias = (torch.tensor(arrays[name]) for name in next(folded))
            layer.weight.copy_(weight)
            if layer.bias is None:
                offsets[following] = bias
            else:
                layer.bias.copy_(bias)

    def unfold(norm: nn.BatchNorm2d, inputs: tuple[Tensor]) -> None:
        variance, mean = torch.var_mean(inputs[0], dim=(0, 2, 3))
        norm.running_mean.copy_(mean)
        norm.running_var.copy_(variance)
        norm.weight.copy_((variance + norm.eps).sqrt())
        norm.bias.copy_(mean + offsets[norm])

    hooks = [norm.register_forward_pre_hook(unfold) for norm in offsets]
    model.eval()(pictures)
    for hook in hooks:
        hook.remove()
    model.train()
