"""Photographs with boxed objects, for fitting: public data sets and our own ray-traced scenes."""

import json
import zlib
from dataclasses import dataclass, replace
from pathlib import Path

import cv2
import numpy as np

from singleout.vision.photo.view import WORKING_AREA_PX
from singleout.vision.reading import read_image

SURFACE_SETS = ("clevr", "solids", "sweets", "white_parts")
CLUTTERED_SET = "coco_val100"
# Width and height of each CLEVR solid's picture, in diameters of the sphere of its size.
CLEVR_SIDES = {"sphere": (1, 1), "cylinder": (1.03, 1.25), "cube": (1.27, 1.35)}


@dataclass(frozen=True)
class Case:
    source: str
    name: str
    image: np.ndarray
    boxes: np.ndarray
    shapes: list[str | None]
    labels: list[str | None] | None = None
    areas: list[int] | None = None

    @property
    def held_out(self):
        """A third of the pictures, which are reported on and never fitted to."""
        return zlib.crc32(self.name.encode()) % 3 == 0

    def varied(self):
        """The same scene mirrored, a little smaller, and in other light."""
        rng = np.random.default_rng(zlib.crc32(self.name.encode()))
        height, width = self.image.shape[:2]
        scale = rng.uniform(0.75, 0.95) * min(1, (WORKING_AREA_PX / (height * width)) ** 0.5 * 1.2)
        image = cv2.resize(
            self.image[:, ::-1], None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA
        )
        image = np.clip(image[..., rng.permutation(3)] * rng.uniform(0.7, 1.4), 0, 255)
        boxes = (self.boxes[:, [2, 1, 0, 3]] * [-1, 1, -1, 1] + [width, 0, width, 0]) * scale
        return replace(self, image=np.ascontiguousarray(image, np.uint8), boxes=boxes)


def _box(annotation):
    if "bbox" in annotation:
        x, y, w, h = annotation["bbox"]
        return x, y, x + w, y + h
    # CLEVR gives centres only. Its camera hardly moves, so the size follows from the row.
    x, y = annotation["point"]
    radius = 0.7 if annotation["size"] == "large" else 0.35
    depth = (5.34 - radius) / (0.445 + 0.896 * (y - 160) / 525)
    w, h = 525 * radius / depth * np.array(CLEVR_SIDES[annotation["shape"]])
    return x - w, y - h, x + w, y + h


def published(data: Path, source: str):
    for line in (data / source / "scenes.jsonl").read_text("utf-8").splitlines():
        scene = json.loads(line)
        objects = scene["objects"]
        yield Case(
            source,
            scene["id"],
            read_image(data / source / scene["image"]).rgb,
            np.reshape([_box(annotation) for annotation in objects], (-1, 4)),
            [annotation.get("shape") for annotation in objects],
            [annotation.get("label") for annotation in objects],
        )


def traced(seed, scene):
    image, objects = scene
    boxes = np.reshape([box for _, box, _ in objects], (-1, 4))
    kinds, areas = [kind for kind, _, _ in objects], [area for _, _, area in objects]
    return Case("traced", f"traced-{seed}", image, boxes, kinds, areas=areas)
