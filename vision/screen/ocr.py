"""rapidocr's networks, which read a line of text, and find the lines in a photograph."""

from functools import cache, lru_cache
from typing import Any

import numpy as np

from singleout.vision import networks
from singleout.vision.extras import require
from singleout.vision.region import Floats, Image

# The rows of a table repeat their captions, pixel for pixel.
REMEMBERED_CROPS = 64


def read(crop_rgb: Image) -> tuple[str, float]:
    """The text of a crop with one line, and a confidence in [0, 1]."""
    return _read(crop_rgb.tobytes(), len(crop_rgb))


def read_scene(image_rgb: Image) -> list[tuple[str, Floats]]:
    """Each line of text in a photograph, with its box."""
    found = _engine()(image_rgb[..., ::-1].copy(), use_det=True)
    if not getattr(found, "txts", None):
        return []
    boxes = np.hstack([found.boxes.min(axis=1), found.boxes.max(axis=1)]).astype(float)
    return list(zip(found.txts, boxes, strict=True))


@lru_cache(REMEMBERED_CROPS)
def _read(pixels: bytes, height: int) -> tuple[str, float]:
    crop = np.frombuffer(pixels, np.uint8).reshape(height, -1, 3)
    found = _engine().recognize_txt([crop[..., ::-1]])
    return found.txts[0].strip(), found.scores[0]


@cache
def _engine() -> Any:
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
            "EngineConfig.onnxruntime.intra_op_num_threads": networks.threads() or -1,
            # By default each crop is padded to 320 pixels and to the longest in its batch.
            "Rec.rec_img_shape": [3, 48, 16],
            "Rec.rec_batch_num": 1,
        }
    )
