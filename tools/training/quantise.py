"""Turning a trained network into the integer one that is shipped, which takes half the time."""

from __future__ import annotations

import tempfile
from collections.abc import Iterable
from pathlib import Path

import numpy as np
import onnx
import onnxruntime
from onnx import helper, numpy_helper
from onnxruntime import quantization
from torch import Tensor

_CELL = 16  # bytes, as `in_cells` gives them
_PIXELS = {
    "pictures": [{"scale": np.array(1 / 127.5, np.float32), "zero_point": np.array(128, np.uint8)}]
}


class _Pictures(quantization.CalibrationDataReader):
    def __init__(self, batches: Iterable[Tensor]) -> None:
        self._inputs = ({"pictures": batch.contiguous().numpy()} for batch in batches)

    def get_next(self) -> dict[str, object] | None:
        return next(self._inputs, None)


def _last_steps(graph: onnx.GraphProto) -> list[str]:
    """From the last convolutions on. Their answers differ too much in scale to share 8 bits."""
    wanted, names = {graph.output[0].name}, []
    for node in reversed(graph.node):
        if wanted.intersection(node.output) and node.op_type != "Relu":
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
    shape = 1, len(arrays[head.input[1]]), None, None
    graph.output[0].CopyFrom(
        helper.make_tensor_value_info("answers", onnx.TensorProto.FLOAT, shape)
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
