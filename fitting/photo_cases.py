"""Photographs with boxed objects, for fitting: public data sets and our own rendered scenes.

Each public set is a folder, named as below, whose scenes.jsonl has one picture to a line:

    {"id": "a", "image": "images/a.jpg", "objects": [{"bbox": [x, y, w, h], "shape": "cube"}]}

`shape` is optional. CLEVR's objects have `point` (x, y), `size` and `shape` in place of a box, and
COCO's have a `label`.

- clevr: CLEVR v1.0 training images (Johnson et al., 2017)
- solids: photographs of cubes, cylinders and balls by Sanjula Weerasekara
- sweets: github.com/JeppeRonnow/mm-detection-study
- white_parts: github.com/namdiep-239/cube_detection_training
- coco_val100: a hundred pictures of COCO val2017 (Lin et al., 2014), as examples of clutter
"""

import json
import zlib
from dataclasses import dataclass, replace
from pathlib import Path

import cv2
import numpy as np
from household import render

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


def rendered(seed):
    image, owners = render(seed, (384, 288))
    masks = [mask for owner in range(1, owners.max() + 1) if (mask := owners == owner).sum() >= 36]
    boxes = np.reshape([cv2.boundingRect(mask.view(np.uint8)) for mask in masks], (-1, 4))
    boxes[:, 2:] += boxes[:, :2]
    areas = [int(mask.sum()) for mask in masks]
    return Case("household", f"household-{seed}", image, boxes, [None] * len(masks), areas=areas)


def traced(seed, scene):
    image, objects = scene
    boxes = np.reshape([box for _, box, _ in objects], (-1, 4))
    kinds, areas = [kind for kind, _, _ in objects], [area for _, _, area in objects]
    return Case("traced", f"traced-{seed}", image, boxes, kinds, areas=areas)
