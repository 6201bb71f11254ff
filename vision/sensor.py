"""What the user says about a depth camera."""

from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Sensor:
    """`intrinsics`, `rectified` and `depth_unit`, as `analyze` takes them."""

    intrinsics: Any
    rectified: bool | None = None
    depth_unit: float | None = None

    def __post_init__(self) -> None:
        if self.intrinsics is None and (self.rectified, self.depth_unit) != (None, None):
            raise ValueError("rectified and depth_unit are about depth, so they need intrinsics")
        if self.depth_unit is not None and not 0 < self.depth_unit <= 1:
            raise ValueError(
                "depth_unit is the metres in one step of depth, such as 0.001 for millimetres;"
                f" got {self.depth_unit:g}"
            )
