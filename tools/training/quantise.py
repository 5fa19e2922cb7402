"""Turn trained networks into the integer ones that are shipped, which take about half the time.

python -m tools.training.quantise tools/training/networks companion/vision
"""

from __future__ import annotations

import argparse
import tempfile
from collections.abc import Iterable
from pathlib import Path

import numpy as np
import onnx
import onnxruntime
import torch
from onnx import helper, numpy_helper
from onnxruntime import quantization
from torch import Tensor

from companion.vision.network import in_cells
from tools.training.board_lessons import BoardLessons
from tools.training.dice_lessons import DiceLessons
from tools.training.model import MAPS
from tools.training.stack_lessons import StackLessons
from tools.training.studio import open_studio

_SEED, _CASES, _BATCHES = 2, 40, 16
_CELL = 16  # bytes, as `in_cells` gives them
_PIXELS = {
    "pictures": [{"scale": np.array(1 / 127.5, np.float32), "zero_point": np.array(128, np.uint8)}]
}


class _Pictures(quantization.CalibrationDataReader):
    def __init__(self, batches: Iterable[Tensor]) -> None:
        self._inputs = ({"pictures": batch.cpu().contiguous().numpy()} for batch in batches)

    def get_next(self) -> dict[str, object] | None:
        return next(self._inputs, None)


def _last_steps(graph: onnx.GraphProto) -> list[str]:
    """From the last convolutions on. Their answers differ too much in scale to share 8 bits."""
    wanted, names = {graph.output[0].name}, []
    for node in reversed(graph.node):
        if wanted.intersection(node.output):
            names.append(node.name)
            wanted.update(() if node.op_type == "Conv" else node.input)
    return names


def _quicker_ends(graph: onnx.GraphProto) -> None:
    """A board network's first and last steps would otherwise take half of its time.

    So the first takes the view in cells, and the last shuffle is left to NumPy.
    """
    first, *_, head, shuffle = graph.node
    arrays = {item.name: numpy_helper.to_array(item) for item in graph.initializer}
    kernel = np.pad(arrays[first.input[1]], ((0, 0), (0, 1), (0, 0), (0, 0)))
    kernel = kernel.reshape(-1, 4, 2, 2, 2, 2).transpose(0, 3, 5, 1, 2, 4)
    arrays[first.input[1]] = kernel.reshape(-1, _CELL, 2, 2)
    del first.attribute[:], graph.value_info[:]
    graph.input[0].type.tensor_type.shape.dim[1].dim_value = _CELL
    graph.node.remove(shuffle)
    head.output[0] = "answers"
    graph.output[0].CopyFrom(
        helper.make_tensor_value_info("answers", onnx.TensorProto.FLOAT, (1, MAPS * 4, None, None))
    )
    del graph.initializer[:]
    graph.initializer.extend(numpy_helper.from_array(array, name) for name, array in arrays.items())


def _takes_pixels(path: Path) -> None:
    """The input becomes the bytes that the first step would have rounded it to."""
    network = onnx.load(path)
    rounding = next(node for node in network.graph.node if "pictures" in node.input)
    rounding.CopyFrom(
        helper.make_node("Transpose", ["pictures"], rounding.output, perm=(0, 3, 1, 2))
    )
    shape = 1, "rows", "columns", _CELL
    network.graph.input[0].CopyFrom(
        helper.make_tensor_value_info("pictures", onnx.TensorProto.UINT8, shape)
    )
    onnx.save(network, path)


def quantise(trained: Path, shipped: Path, batches: Iterable[Tensor]) -> None:
    is_board = trained.name.startswith("board")
    with tempfile.TemporaryDirectory() as folder:
        options = onnxruntime.SessionOptions()  # widens the weights from 16 bits
        options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_ENABLE_BASIC
        options.optimized_model_filepath = plain = f"{folder}/plain.onnx"
        onnxruntime.InferenceSession(trained, options, ["CPUExecutionProvider"])
        network = onnx.load(plain)
    if is_board:
        _quicker_ends(network.graph)
    quantization.quantize_static(
        network,
        shipped,
        _Pictures(batches),
        per_channel=True,
        reduce_range=True,  # with 7-bit weights no processor's sums overflow
        activation_type=quantization.QuantType.QUInt8,
        nodes_to_exclude=_last_steps(network.graph),
        extra_options={
            "CalibMovingAverage": True,
            "TensorQuantOverrides": _PIXELS if is_board else {},
        },
    )
    if is_board:
        _takes_pixels(shipped)


def _in_cells(picture: Tensor) -> Tensor:
    view = ((picture + 1) * 127.5).round().byte().permute(1, 2, 0).contiguous().cpu().numpy()
    return (torch.tensor(in_cells(view)).permute(0, 3, 1, 2) - 128.0) / 127.5


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("trained", type=Path)
    parser.add_argument("shipped", type=Path)
    options = parser.parse_args()
    with open_studio(_SEED, _CASES) as studio:
        boards = BoardLessons(*studio.order(32, patches=False)())
        dice = DiceLessons(*studio.order(16, patches=True)())
        rows = StackLessons(*studio.rows(64))
    examples = {
        "board": [_in_cells(boards.batch(1, 288)[0][0]) for _ in range(_BATCHES * 2)],
        "dice": [dice.batch(16, 64)[0] for _ in range(_BATCHES)],
        "stack": [rows.batch(2, 192)[0] for _ in range(_BATCHES)],
    }
    for trained in sorted(options.trained.glob("*.onnx")):
        quantise(trained, options.shipped / trained.name, examples[trained.stem.split("-")[0]])


if __name__ == "__main__":
    main()
