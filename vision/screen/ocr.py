"""rapidocr's networks, which read a line of text, and find the lines in a photograph."""

import os
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache, lru_cache
from typing import Any

import numpy as np

from singleout.vision import networks
from singleout.vision.extras import require
from singleout.vision.region import Floats, Image

# The rows of a table repeat their captions pixel for pixel, and so do an app's screens.
REMEMBERED_CROPS = 512
MOST_THREADS = 8


def read(crops_rgb: Sequence[Image]) -> list[tuple[str, float]]:
    """The text of each crop of one line, and a confidence in [0, 1].

    A line is too small to share among cores, so each core takes whole lines.
    """
    keys = [(crop.tobytes(), len(crop)) for crop in crops_rgb]
    distinct = list(dict.fromkeys(keys))
    threads = min(networks.threads() or os.cpu_count() or 1, MOST_THREADS, len(distinct))
    if threads <= 1:
        return list(map(_read, keys))
    _line_reader()  # so that it is loaded only once
    with ThreadPoolExecutor(threads) as pool:
        found = dict(zip(distinct, pool.map(_read, distinct), strict=True))
    return [found[key] for key in keys]


def read_scene(image_rgb: Image) -> list[tuple[str, Floats]]:
    """Each line of text in a photograph, with its box."""
    found = _engine(networks.threads() or -1)(image_rgb[..., ::-1].copy(), use_det=True)
    if not getattr(found, "txts", None):
        return []
    boxes = np.hstack([found.boxes.min(axis=1), found.boxes.max(axis=1)]).astype(float)
    return list(zip(found.txts, boxes, strict=True))


@lru_cache(REMEMBERED_CROPS)
def _read(key: tuple[bytes, int]) -> tuple[str, float]:
    pixels, height = key
    found = _line_reader()([np.frombuffer(pixels, np.uint8).reshape(height, -1, 3)[..., ::-1]])
    return found.txts[0].strip(), found.scores[0]


@cache
def _line_reader() -> Any:
    recognize = _engine(1).recognize_txt
    recognize([np.zeros((8, 8, 3), np.uint8)])  # rapidocr loads a network when it is first used
    return recognize


@cache
def _engine(threads: int) -> Any:
    networks.runtime()
    rapidocr = require("rapidocr", extra="ocr", purpose="reading text")
    return rapidocr.RapidOCR(
        params={
            "Global.log_level": "error",
            "Global.use_cls": False,
            "Global.use_det": False,
            "Global.use_preprocess_img": False,
            "Det.limit_type": "max",
            "Global.use_vertical_padding": False,
            "EngineConfig.onnxruntime.enable_cpu_mem_arena": True,
            "EngineConfig.onnxruntime.intra_op_num_threads": threads,
            # By default each crop is padded to 320 pixels and to the longest in its batch.
            "Rec.rec_img_shape": [3, 48, 16],
            "Rec.rec_batch_num": 1,
        }
    )
