"""How to look at a picture. Every interface's options end up here, and are checked once."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from os import PathLike
from typing import TYPE_CHECKING, Any

from singleout.vision.sensor import Sensor

if TYPE_CHECKING:  # the command line builds options before it has loaded NumPy
    from singleout.fuzzy import Vocabulary
    from singleout.vision.models.pretrained import Models

KINDS = ("auto", "flat", "photo")


@dataclass(frozen=True, kw_only=True)
class Options:
    """The options of `analyze`. With `text` or `detect` None, the picture and the phrase decide."""

    boxes: Any = None
    masks: Any = None
    labels: Any = None
    finder: Callable[[Any], Any] | None = None
    judge: Callable[[Any, str], Any] | str | PathLike[str] | None = None
    nouns: Iterable[str] | None = None
    detect: bool | None = None
    model: str | PathLike[str] | None = None
    device: str | None = None
    calibration: str | PathLike[str] | None = None
    text: bool | None = None
    elements: bool = True
    channels: str = "rgb"
    depth: Any = None
    intrinsics: Any = None
    rectified: bool | None = None
    depth_unit: float | None = None
    roi: Sequence[float] | None = None
    kind: str = "auto"
    cvd: str | None = None
    vocabulary: "str | PathLike[str] | Vocabulary" = "english"
    words: Mapping[str, Callable[[Any], float]] | None = None
    listener: str = "camera"
    speaker: str | None = None

    def __post_init__(self) -> None:
        if self.kind not in KINDS:
            raise ValueError(f"kind must be one of {', '.join(KINDS)}, got {self.kind!r}")
        if self.finder is not None and not callable(self.finder):
            raise ValueError(f"finder must be a function of the picture, got {self.finder!r}")
        if not (self.judge is None or self.own_judge or self._named_judge):
            raise ValueError(
                "judge must be a function of the scene and a description, or a checkpoint's name,"
                f" got {self.judge!r}"
            )
        _ = self.sensor
        for contradicts, advice in self._contradictions():
            if contradicts:
                raise ValueError(advice)

    @property
    def sensor(self) -> Sensor:
        return Sensor(self.intrinsics, self.rectified, self.depth_unit)

    @property
    def own_judge(self) -> Callable[[Any, str], Any] | None:
        return self.judge if callable(self.judge) else None

    @property
    def _named_judge(self) -> str | PathLike[str] | None:
        return self.judge if isinstance(self.judge, str | PathLike) else None

    @property
    def models(self) -> "Models":
        from singleout.vision.models.pretrained import Models

        return Models.named(self.model, self._named_judge, self.device, self.calibration)

    @property
    def has_boxes(self) -> bool:
        return self.boxes is not None or self.masks is not None

    @property
    def has_own_objects(self) -> bool:
        return self.has_boxes or self.finder is not None

    @property
    def uses_models(self) -> bool:
        return bool(self.detect) or self.nouns is not None

    def _contradictions(self) -> list[tuple[bool, str]]:
        sources = self.has_boxes + (self.finder is not None) + (self.nouns is not None)
        text_alone = bool(self.text) and not (self.has_own_objects or self.uses_models)
        return [
            (
                sources > 1,
                "give only one of boxes, finder and nouns: each says what the objects are",
            ),
            (self.has_boxes and self.roi is not None, "roi limits a search; boxes need none"),
            (
                self.labels is not None and not self.has_boxes,
                "labels need boxes or masks to go with; to find things, use nouns=",
            ),
            (
                (self.depth is None) != (self.intrinsics is None),
                "depth and intrinsics go together: give both or neither",
            ),
            (
                self.model is not None and not self.uses_models,
                "model names a detector, so it needs nouns or detect (--nouns or --detect)",
            ),
            (
                bool(self._named_judge or self.calibration) and not self.uses_models,
                "a judge's name and a calibration are for the pretrained models, so they need nouns"
                " or detect (--nouns or --detect)",
            ),
            (
                self.nouns is not None and self.detect is False,
                "nouns are found by the detector, which detect=False turns off",
            ),
            (
                text_alone and self.kind != "auto",
                "kind chooses between flat art and a photograph, but text reads a screen",
            ),
        ]
