"""Writing the matcher's networks into the package, as ONNX."""

import inspect
import io
import warnings
from pathlib import Path

import numpy as np
import onnx
import torch
from onnx import helper, numpy_helper

PACKAGE = Path(__file__).resolve().parents[2] / "singleout" / "judges" / "screen"
# The axes of each input whose lengths vary. They are named as in the head's docstring.
AXES = {
    "ids": "sp",
    "pooling": "slp",
    "phrase": "bm",
    "is_word": "bn",
    "flags": "bn",
    "likeness": "bnw",
    "wholes": "bs",
    "texts": "s",
    "words": "w",
    "spans": "sl",
    "present": "sl",
    "slots": "e",
    "weights": "e",
    "facts": "e",
}
LARGE = 50_000


def export(model, pieces, inputs):
    encoder = as_onnx(model.encoder, tuple(map(torch.from_numpy, pieces)))
    onnx.save(in_bytes(encoder), PACKAGE / "words.onnx")
    onnx.save(as_onnx(model.head, inputs), PACKAGE / "matcher.onnx")


def as_onnx(network, inputs):
    names = list(inspect.signature(network.forward).parameters)
    with warnings.catch_warnings(action="ignore"):
        torch.onnx.export(
            network,
            inputs,
            buffer := io.BytesIO(),
            input_names=names,
            dynamic_axes={name: dict(enumerate(AXES[name])) for name in names},
            opset_version=17,
            dynamo=False,
        )
    return onnx.load_from_string(buffer.getvalue())


def in_bytes(model):
    """Large weights are stored a byte each, and made floats again on loading.

    Arithmetic in bytes would be faster, but its answers depend on the processor and the batch.
    """
    graph = model.graph
    for stored in [each for each in graph.initializer if np.prod(each.dims) >= LARGE]:
        weights, name = numpy_helper.to_array(stored), stored.name
        axis = 1 if name.endswith(".weight") else 0  # an embedding's rows, or a layer's outputs
        scale = np.abs(weights).max(axis=axis, keepdims=True).clip(min=1e-8) / 127
        graph.initializer.remove(stored)
        graph.initializer.extend(
            [
                numpy_helper.from_array(np.rint(weights / scale).astype(np.int8), f"{name} bytes"),
                numpy_helper.from_array(scale, f"{name} scale"),
            ]
        )
        cast = helper.make_node(
            "Cast", [f"{name} bytes"], [f"{name} steps"], to=onnx.TensorProto.FLOAT
        )
        graph.node.insert(0, helper.make_node("Mul", [f"{name} steps", f"{name} scale"], [name]))
        graph.node.insert(0, cast)
    return model
