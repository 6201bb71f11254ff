"""Loading the small networks that ship in the package, in onnxruntime."""

import os
from functools import cache
from importlib.resources import files
from types import ModuleType
from typing import Any

import cv2

from singleout.vision.extras import require
from singleout.vision.threads import stated_threads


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


@cache
def session(package: str, name: str) -> Any:
    onnxruntime = runtime()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads()
    options.enable_cpu_mem_arena = False
    # Threads that spin while they wait would take the cores from the next network.
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    weights = files(package).joinpath(f"{name}.onnx").read_bytes()
    return onnxruntime.InferenceSession(weights, options, providers=["CPUExecutionProvider"])
