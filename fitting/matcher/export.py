"""Writing the matcher's networks into the package, as ONNX."""

import inspect
from pathlib import Path

import onnx
import torch
from training import as_onnx, in_bytes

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
    "neighbours": "e",
    "placings": "e",
}


def export(model, pieces, inputs):
    encoder = exported(model.encoder, map(torch.from_numpy, pieces))
    onnx.save(in_bytes(encoder), PACKAGE / "words.onnx")
    onnx.save(exported(model.head, inputs), PACKAGE / "matcher.onnx")


def exported(network, inputs):
    names = inspect.signature(network.forward).parameters
    return as_onnx(network, dict(zip(names, inputs, strict=True)), AXES)
