"""How to look at pictures and judge phrases, as the command line and batches are told."""

from dataclasses import dataclass


@dataclass(frozen=True, kw_only=True)
class Settings:
    """Most fields are `analyze`'s and `Scene.score`'s options.

    `detect` asks the detector for each phrase's nouns. `coco` is a COCO JSON file that lists the
    objects. With `text` None, text is read when a phrase needs it. `cvd` adds the accessibility
    checks. Targets, `roi` and click points are in units of `scale` pixels.
    """

    nouns: tuple[str, ...] = ()
    detect: bool = False
    model: str | None = None
    coco: str | None = None
    text: bool | None = None
    roi: tuple[float, ...] | None = None
    kind: str = "auto"
    vocabulary: str = "english"
    measure: str = "m2"
    avoid: tuple[str, ...] = ()
    cvd: bool = False
    scale: float = 1.0

    def __post_init__(self) -> None:
        if self.uses_detector + bool(self.coco) + bool(self.text) > 1:
            raise ValueError("give only one of --text, --coco and the detector (--nouns, --detect)")
        if self.coco and self.roi:
            raise ValueError("--roi limits a search, but --coco already lists the objects")
        if self.model and not self.uses_detector:
            raise ValueError("--model names a detector, so it needs --nouns or --detect")
        if not 0 < self.scale < float("inf"):
            raise ValueError(f"--scale must be above 0, got {self.scale:g}")
        if self.roi is not None and len(self.roi) != 4:
            raise ValueError(f"--roi must be a box X0,Y0,X1,Y1, got {self.roi}")

    @property
    def uses_detector(self) -> bool:
        return self.detect or bool(self.nouns)
