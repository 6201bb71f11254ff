"""rapidocr's network that reads a line of text."""

from functools import cache, lru_cache
from typing import Any

import numpy as np

from singleout.vision import networks
from singleout.vision.extras import require
from singleout.vision.region import Image

# The rows of a table repeat their captions, pixel for pixel.
REMEMBERED_CROPS = 64


def read(crop_rgb: Image) -> tuple[str, float]:
    """The text of a crop with one line, and a confidence in [0, 1]."""
    return _read(crop_rgb.tobytes(), len(crop_rgb))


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
            "Global.use_vertical_padding": False,
            "EngineConfig.onnxruntime.enable_cpu_mem_arena": True,
            "EngineConfig.onnxruntime.intra_op_num_threads": networks.threads() or -1,
            # By default each crop is padded to 320 pixels and to the longest in its batch.
            "Rec.rec_img_shape": [3, 48, 16],
            "Rec.rec_batch_num": 1,
        }
    )
