"""Running the small networks that ship beside this file. `fitting/screens` trains them."""

import os
from functools import cache
from importlib.resources import files
from types import ModuleType
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from singleout.vision.extras import require
from singleout.vision.threads import stated_threads

Singles = NDArray[np.float32]


def runtime() -> ModuleType:
    """onnxruntime, with its telemetry off. Whatever uses it must come here first."""
    # Its own switch comes too late for what it does on import, but serves if the user got in first.
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    onnxruntime = require("onnxruntime", extra="ocr", purpose="reading screens")
    onnxruntime.disable_telemetry_events()
    return onnxruntime


def threads() -> int:
    """The lowest limit that has been set on threads; 0, for onnxruntime's choice, if none has."""
    # On macOS, OpenCV does not report the limit that it was given.
    limit = min(cv2.getNumThreads(), stated_threads() or cv2.getNumThreads())
    return 0 if limit == os.cpu_count() else limit


def run(name: str, batch: Singles) -> Singles:
    """The named network's output for a batch of pictures, channels first."""
    return np.asarray(_session(name).run(None, {"pixels": batch})[0])


def classes(name: str) -> list[str]:
    """What each of the network's outputs stands for."""
    return str(_session(name).get_modelmeta().custom_metadata_map["classes"]).split(",")


@cache
def _session(name: str) -> Any:
    onnxruntime = runtime()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads()
    options.enable_cpu_mem_arena = False
    # Threads that spin while they wait would take the cores from the next network.
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    weights = files("singleout.vision.screen").joinpath(f"{name}.onnx").read_bytes()
    return onnxruntime.InferenceSession(weights, options, providers=["CPUExecutionProvider"])
