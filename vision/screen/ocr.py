"""rapidocr's two networks: one finds lines of text, the other reads them."""

from collections.abc import Sequence
from functools import cache, lru_cache
from typing import Any

import cv2
import numpy as np

from singleout.vision import networks
from singleout.vision.extras import require
from singleout.vision.region import Box, Image

# The finder stretches a picture that is not a whole number of these cells.
CELL_PX = 32
# The rows of a table repeat their captions, pixel for pixel.
REMEMBERED_CROPS = 64


def find_lines(image_rgb: Image, zoom: float) -> list[Box]:
    """Loose boxes around what may be lines of text, found in a copy reduced by `zoom`."""
    height, width = image_rgb.shape[:2]
    if min(height, width) * zoom < 1:
        return []
    small = cv2.resize(image_rgb, None, fx=zoom, fy=zoom, interpolation=cv2.INTER_AREA)
    padding = [(0, -side % CELL_PX) for side in small.shape[:2]]
    found = _engine()(np.pad(small[..., ::-1], [*padding, (0, 0)], mode="edge"))
    boxes = []
    for corners in [] if found.boxes is None else found.boxes:
        ends = np.clip(corners / zoom, 0, (width, height))
        x0, y0, x1, y1 = map(round, [*ends.min(axis=0), *ends.max(axis=0)])
        boxes.append((x0, y0, x1, y1))
    return [box for box in boxes if box[0] < box[2] and box[1] < box[3]]


def read(crops: Sequence[Image]) -> list[tuple[str, float]]:
    """The text of each one-line RGB crop, with a confidence in [0, 1]."""
    return [_read(crop.tobytes(), len(crop)) for crop in crops]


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
            "Global.use_rec": False,
            "Global.use_preprocess_img": False,
            "Global.use_vertical_padding": False,
            "EngineConfig.onnxruntime.enable_cpu_mem_arena": True,
            "EngineConfig.onnxruntime.intra_op_num_threads": networks.threads() or -1,
            "Det.limit_side_len": CELL_PX,
            # By default each crop is padded to 320 pixels and to the longest in its batch.
            "Rec.rec_img_shape": [3, 48, 16],
            "Rec.rec_batch_num": 1,
        }
    )
