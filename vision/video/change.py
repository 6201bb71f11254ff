"""Tell a change in the scene from a change in the light, and from noise."""

import math
from dataclasses import dataclass
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from singleout.vision.boxes import Window
from singleout.vision.color import block_means, strongest
from singleout.vision.masks import square
from singleout.vision.region import Floats, Image, Mask

THUMBNAIL_PX = 80_000  # frames are halved down to this area, which averages noise away
LIGHT_CELLS = 7  # light and soft shadows vary little over this many cells of a thumbnail
# A cell has changed when it is this many levels off, or five sigmas if the camera is noisier.
FAINTEST, NOISIEST, SIGMAS = 8.0, 40.0, 5.0
TREMOR_PX = 0.9  # an edge that moves less than this has only been shaken
FEWEST_CELLS = 3  # fewer changed cells are a hot pixel or a compression artefact
GLINT_SHARE = 0.12  # an object that moves changes more cells than this share of its perimeter
DEEPEST_SHADOW = 0.5  # of the light
# Light that jumps by the first factor in a frame, or drifts by the second, or whose colour drifts
# by the third, is another light: a lamp came on, or the camera has only now set its exposure.
JUMP, DRIFT, CAST = 1.25, 1.9, 1.35
# After another light has come, any drift by this factor within this many frames is more of it.
UNSETTLED, SETTLING = 1.05, 10
AGREEMENT = 0.04  # cells whose gain is this near the median show the light alone
_GRID = (32, 18)
# Noise is sampled at a prime stride, and its deviation is about this many median steps.
STRIDE, SIGMA_PER_MEDIAN = 7, 1.5
# The threshold falls to no less than this share of itself in a frame.
DECAY = 0.98


@dataclass(frozen=True)
class Thumbnail:
    """A small copy of a frame, each of whose cells is `step` pixels wide.

    `gain` is how much brighter each channel's light is than when the `era` began.
    """

    cells: NDArray[np.float32]
    step: int
    gain: Floats
    era: int
    threshold: float

    def window(self, xyxy: Floats, margin: int = 1) -> Window:
        x0, y0, x1, y1 = (int(value // self.step) for value in xyxy.tolist())
        return np.s_[max(y0 - margin, 0) : y1 + 1 + margin, max(x0 - margin, 0) : x1 + 1 + margin]

    def patch(self, xyxy: Floats) -> "Patch":
        window = self.window(xyxy)
        return Patch(self.cells[window].copy(), window, self.era)

    def changes(self, earlier: "Thumbnail") -> Mask:
        """The cells that differ by more than light and noise explain."""
        return _residual(self.cells, earlier.cells, self.step) > self.threshold


@dataclass(frozen=True)
class Patch:
    """How an object and its surroundings once looked."""

    cells: NDArray[np.float32]
    window: Window
    era: int

    def is_unchanged(self, thumb: Thumbnail, *, but_for_shade: bool = False) -> bool:
        """`but_for_shade` also lets pass a shadow with a sharp edge, and so anything grey."""
        if thumb.era != self.era or not self.cells.size:
            return False
        now = thumb.cells[self.window]
        changed = _residual(now, self.cells, thumb.step) > thumb.threshold
        if but_for_shade:
            # Shade is no pure dimming where the bright side is overexposed.
            changed[changed] = unshaded(now[changed], self.cells[changed]) > 3 * thumb.threshold
        return bool(np.count_nonzero(changed) < GLINT_SHARE * 2 * sum(changed.shape))


class Reducer:
    """Reduces each frame in turn, keeping count of the light and the noise."""

    def __init__(self) -> None:
        self._last: Thumbnail | None = None
        self._shape: tuple[int, ...] = ()
        self._reference = np.empty((0, 3))
        self._unsettled = 0

    def reduce(self, image: Image) -> Thumbnail:
        small, step = _reduced(image)
        cells, last = small.astype(np.float32), self._last
        # The offset keeps the ratios of black cells finite.
        grid = cv2.resize(cells, _GRID).reshape(-1, 3) + np.float64(2)
        gain = self._gain(grid, last.gain) if last and image.shape == self._shape else None
        if last is None or gain is None:
            self._reference, self._shape = grid, image.shape
            self._unsettled = SETTLING if last else 0
            self._last = Thumbnail(cells, step, np.ones(3), last.era + 1 if last else 0, FAINTEST)
            return self._last
        cells = np.asarray(cv2.transform(cells, np.diag(1 / gain)), np.float32)
        steps = np.abs(cells[::STRIDE, ::STRIDE] - last.cells[::STRIDE, ::STRIDE]).ravel()
        sigma = SIGMA_PER_MEDIAN * float(np.partition(steps, len(steps) // 2)[len(steps) // 2])
        # A camera that repeats frames has not stopped being noisy.
        threshold = min(max(SIGMAS * sigma, DECAY * last.threshold, FAINTEST), NOISIEST)
        self._last = Thumbnail(cells, step, gain, last.era, threshold)
        return self._last

    def _gain(self, grid: Floats, before: Floats) -> Floats | None:
        """The light's gain, from the cells that agree on one; None if it is another light."""
        ratios = grid / self._reference
        gain: Floats = np.sort(ratios, axis=0)[len(ratios) // 2]
        moved = np.abs(ratios / gain - 1).max(axis=1) > AGREEMENT
        if (
            np.abs(np.log(gain / before)).max() > math.log(JUMP)
            or np.abs(np.log(gain)).max() > math.log(UNSETTLED if self._unsettled else DRIFT)
            or gain.max() > CAST * gain.min()
        ):
            return None
        self._reference[moved] = grid[moved] / gain
        self._unsettled = max(self._unsettled - 1, 0)
        return gain


def unshaded(now: NDArray[Any], then: NDArray[Any]) -> NDArray[Any]:
    """How far each row of `now` is from any shading of that row of `then`."""
    light = np.vecdot(now, then) / (np.vecdot(then, then) + 1)
    lit = then * light.clip(DEEPEST_SHADOW, 1 / DEEPEST_SHADOW)[:, None]
    return np.asarray(np.abs(now - lit).max(axis=1))


def _reduced(image: Any) -> tuple[Image, int]:
    step = 1
    while min(image.shape[:2]) >= 2 and (step == 1 or image.size > 3 * THUMBNAIL_PX):
        image, step = block_means(image, 2), 2 * step
    return image, step


def _residual(now: Any, then: Any, step: int) -> NDArray[Any]:
    """How far each cell is from its old colour, once that is lit as its neighbours are now."""
    size = LIGHT_CELLS, LIGHT_CELLS
    bright_now: Any
    bright_now, bright_then = (
        cv2.blur(cv2.cvtColor(cells, cv2.COLOR_RGB2GRAY), size) + 1 for cells in (now, then)
    )
    light = cv2.cvtColor(bright_now / bright_then, cv2.COLOR_GRAY2RGB)
    edges = [cv2.morphologyEx(cells, cv2.MORPH_GRADIENT, square(1)) for cells in (now, then)]
    changes = cv2.absdiff(now, then * light)
    return strongest(cv2.scaleAdd(cv2.min(*edges), -TREMOR_PX / step, changes))
