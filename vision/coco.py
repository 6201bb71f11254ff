"""Detections from a COCO JSON file."""

from collections.abc import Mapping
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Annotated

import msgspec

from singleout.vision.detections import Detections
from singleout.vision.extras import require
from singleout.vision.region import Mask

Side = Annotated[int, msgspec.Meta(gt=0)]
# Three corners, as x, y pairs. pycocotools would take two for a box.
MIN_POLYGON_NUMBERS = 6
# A row that covers many things at once is not one of them.
CROWD = "crowd"


class _Picture(msgspec.Struct):
    id: int | str
    file_name: str
    width: Side
    height: Side


class _Category(msgspec.Struct):
    id: int | str
    name: str


class _RunLengths(msgspec.Struct):
    size: tuple[Side, Side]
    counts: str | list[Annotated[int, msgspec.Meta(ge=0)]]


class _Annotation(msgspec.Struct):
    image_id: int | str
    category_id: int | str
    bbox: tuple[float, float, float, float]
    segmentation: list[list[float]] | _RunLengths | None = None
    iscrowd: int | bool = 0
    score: Annotated[float, msgspec.Meta(ge=0, le=1)] | None = None


class _File(msgspec.Struct):
    images: list[_Picture]
    annotations: list[_Annotation]
    categories: list[_Category]


@dataclass(frozen=True)
class _Masks:
    """One picture's masks, decoded one at a time because each fills the frame."""

    picture: _Picture
    annotations: list[_Annotation]

    def __len__(self) -> int:
        return len(self.annotations)

    def __getitem__(self, index: int) -> Mask | None:
        segmentation = self.annotations[index].segmentation
        if isinstance(segmentation, list):
            segmentation = [part for part in segmentation if len(part) >= MIN_POLYGON_NUMBERS]
        if not segmentation:
            return None
        coco = require("pycocotools.mask", extra="coco", purpose="Reading COCO masks")
        shape = self.picture.height, self.picture.width
        if isinstance(segmentation, list):
            encoded = coco.merge(coco.frPyObjects(segmentation, *shape))
        elif segmentation.size != shape:
            raise ValueError(
                f"mask {index} of {self.picture.file_name} has size {segmentation.size}, "
                f"but its picture has {shape}"
            )
        else:
            encoded = {"size": list(shape), "counts": segmentation.counts}
            if isinstance(segmentation.counts, list):
                if sum(segmentation.counts) != shape[0] * shape[1]:
                    raise ValueError(
                        f"mask {index} of {self.picture.file_name} has runs of "
                        f"{sum(segmentation.counts)} pixels in all, which do not fill its picture"
                    )
                encoded = coco.frPyObjects(encoded, *shape)
        mask: Mask = coco.decode(encoded) > 0
        return mask


def read_coco(path: str | PathLike[str]) -> Mapping[str, Detections]:
    """Each picture's detections by its `file_name`, in the file's order. Pass one as `boxes`."""
    try:
        text = Path(path).read_text("utf-8-sig")
        if text.lstrip().startswith("["):
            raise ValueError(
                f"{path} is a list of COCO results, which names no pictures or categories; put the"
                ' rows that you trust under "annotations", in a copy of the data set\'s own file'
            )
        file = msgspec.json.decode(text, type=_File)
    except (msgspec.DecodeError, UnicodeDecodeError) as error:
        raise ValueError(f"{path} is not a COCO data set: {error}") from None
    names = {category.id: category.name for category in file.categories}
    by_picture: dict[int | str, list[_Annotation]] = {picture.id: [] for picture in file.images}
    for index, annotation in enumerate(file.annotations):
        if annotation.image_id not in by_picture or annotation.category_id not in names:
            raise ValueError(
                f"{path}: annotation {index} has image_id {annotation.image_id!r} and category_id "
                f"{annotation.category_id!r}, but the file does not list both"
            )
        by_picture[annotation.image_id].append(annotation)
    is_scored = any(annotation.score is not None for annotation in file.annotations)

    def detections(picture: _Picture) -> Detections:
        own = by_picture[picture.id]
        return Detections(
            boxes=[(x, y, x + width, y + height) for x, y, width, height in (a.bbox for a in own)],
            masks=_Masks(picture, own),
            labels=[CROWD if a.iscrowd else names[a.category_id] for a in own],
            size=(picture.width, picture.height),
            confidence=[1.0 if a.score is None else a.score for a in own] if is_scored else None,
        )

    return {picture.file_name: detections(picture) for picture in file.images}
