"""How to look at pictures and judge phrases, as the command line and batches are told."""

from dataclasses import dataclass
from typing import Any

from singleout.scene.options import Options


@dataclass(frozen=True, kw_only=True)
class Settings:
    """Most fields are `analyze`'s and `Scene.score`'s options.

    With `detect` None, the models look at a photograph if a phrase needs them.
    `coco` is a COCO JSON file that lists the
    objects. With `text` None, text is read on any screen. `cvd` adds the accessibility
    checks. Targets, `roi` and click points are in units of `scale` pixels.
    """

    nouns: tuple[str, ...] = ()
    detect: bool | None = None
    model: str | None = None
    judge: str | None = None
    device: str | None = None
    calibration: str | None = None
    coco: str | None = None
    text: bool | None = None
    roi: tuple[float, ...] | None = None
    kind: str = "auto"
    vocabulary: str = "english"
    measure: str = "m2"
    avoid: tuple[str, ...] = ()
    cvd: bool = False
    scale: float = 1.0
    listener: str = "camera"
    speaker: str | None = None

    def __post_init__(self) -> None:
        self.options([] if self.coco else None)
        if not 0 < self.scale < float("inf"):
            raise ValueError(f"--scale must be above 0, got {self.scale:g}")
        if self.roi is not None and len(self.roi) != 4:
            raise ValueError(f"--roi must be a box X0,Y0,X1,Y1, got {self.roi}")

    def options(self, boxes: Any = None) -> Options:
        """How to look at a picture, whose own `boxes` from `coco` these are."""
        return Options(
            boxes=boxes,
            nouns=self.nouns or None,
            detect=self.detect,
            model=self.model,
            judge=self.judge,
            device=self.device,
            calibration=self.calibration,
            text=self.text,
            roi=self.roi and [value * self.scale for value in self.roi],
            kind=self.kind,
            vocabulary=self.vocabulary,
            listener=self.listener,
            speaker=self.speaker,
        )
