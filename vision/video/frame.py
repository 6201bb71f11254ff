"""What every source of video yields."""

from collections.abc import Generator
from dataclasses import dataclass
from typing import Any

from numpy.typing import NDArray

USUAL_FPS = 30.0  # for a source that does not say


@dataclass(frozen=True)
class Frame:
    """`number` counts from 0, dropped frames included. `time_s` is on the source's own clock."""

    number: int
    time_s: float
    rgb: NDArray[Any]
    fps: float = USUAL_FPS
    depth: NDArray[Any] | None = None


Frames = Generator[Frame, None, None]
