"""Running the small networks that ship beside this file. `fitting/screens` trains them."""

from functools import cache
from importlib.resources import files
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from singleout.vision.extras import require

Singles = NDArray[np.float32]


def threads() -> int:
    """A worker that holds OpenCV to one thread shares its machine with other workers."""
    if cv2.getNumThreads() == 1:
        return 1
    return 0


def run(name: str, batch: Singles) -> Singles:
    """The named network's output for a batch of pictures, channels first."""
    return np.asarray(_session(name).run(None, {"pixels": batch})[0])


def classes(name: str) -> list[str]:
    """What each of the network's outputs stands for."""
    return str(_session(name).get_modelmeta().custom_metadata_map["classes"]).split(",")


@cache
def _session(name: str) -> Any:
    onnxruntime = require("onnxruntime", extra="ocr", purpose="reading screens")
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads()
    options.enable_cpu_mem_arena = False
    # Threads that spin while they wait would take the cores from the next network.
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    weights = files("singleout.vision.screen").joinpath(f"{name}.onnx").read_bytes()
    return onnxruntime.InferenceSession(weights, options, providers=["CPUExecutionProvider"])
