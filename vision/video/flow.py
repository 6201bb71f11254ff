"""How the picture slides when the camera moves, from the optical flow of its corners."""

from dataclasses import dataclass
from typing import Any

import cv2
import numpy as np

from singleout.vision.region import Floats
from singleout.vision.video.change import TREMOR_PX, Thumbnail

MOST_CORNERS, FEWEST_CORNERS, CORNER_QUALITY, CORNER_SPACING = 150, 12, 0.01, 10
# Corners that move as one are the camera's doing if they span this share of the frame.
SPREAD = 0.25
# In cells of a thumbnail: how far a corner may stray from the rest, or from itself on the way back.
STRAY, RETURN = 2.0, 1.0
# Points are followed at these shares of a box's sides, and this many must be.
_STEPS = np.linspace(0.2, 0.8, 4)
_GRID = np.stack(np.meshgrid(_STEPS, _STEPS), axis=-1).reshape(-1, 2)
FEWEST_POINTS = 4
WINDOW = 13, 13


@dataclass(frozen=True)
class Flow:
    """From one grey thumbnail to a later one. The `camera`'s 2 x 3 matrix is in their cells."""

    before: Any
    after: Any
    step: int
    camera: Floats

    def carried(self, xyxy: Floats) -> Floats:
        """Where these boxes are now. Near things slide farther, so each goes by its own pixels."""
        cells = xyxy / self.step
        corners, sides = cells[:, None, :2], cells[:, None, 2:] - cells[:, None, :2]
        points = corners + sides * _GRID
        ends, is_sound = _followed(self.before, self.after, points.reshape(-1, 2))
        middles, shifts = points.mean(axis=1), ends.reshape(points.shape) - points
        moved = middles @ self.camera[:, :2].T + self.camera[:, 2]
        for index, sound in enumerate(is_sound.reshape(len(points), len(_GRID))):
            if np.count_nonzero(sound) >= FEWEST_POINTS:
                moved[index] = middles[index] + np.median(shifts[index, sound], axis=0)
        halves = sides[:, 0] / 2 * np.hypot(*self.camera[0, :2])
        return np.asarray(np.hstack([moved - halves, moved + halves]) * self.step)


class FlowEstimator:
    """Compares each frame with the last in which the camera had moved, so that creeping counts."""

    def __init__(self) -> None:
        self._anchor: Any = None
        self._corners: Any = None

    def flow_to(self, thumb: Thumbnail) -> Flow | None:
        """None while the camera is still."""
        lit = cv2.transform(thumb.cells, thumb.gain[None] / 3)
        grey = cv2.convertScaleAbs(lit)
        is_comparable = self._anchor is not None and self._anchor.shape == grey.shape
        camera = self._camera(grey) if is_comparable else None
        if camera is not None:
            frame = np.array([[0, 0, 1], [*grey.shape[::-1], 1]])
            if np.abs(frame @ camera.T - frame[:, :2]).max() * thumb.step < 2 * TREMOR_PX:
                return None
        before, self._anchor = self._anchor, grey
        self._corners = cv2.goodFeaturesToTrack(grey, MOST_CORNERS, CORNER_QUALITY, CORNER_SPACING)
        return None if camera is None else Flow(before, grey, thumb.step, camera)

    def _camera(self, grey: Any) -> Floats | None:
        if self._corners is None:
            return None
        starts = self._corners.reshape(-1, 2)
        ends, is_sound = _followed(self._anchor, grey, starts)
        if np.count_nonzero(is_sound) < FEWEST_CORNERS:
            return None
        starts, ends = starts[is_sound], ends[is_sound]
        matrix, agrees = cv2.estimateAffinePartial2D(starts, ends, ransacReprojThreshold=STRAY)
        if matrix is None:
            return None
        span = cv2.contourArea(cv2.convexHull(starts[agrees.ravel() > 0]))
        return np.asarray(matrix, float) if span >= SPREAD * grey.size else None


def _followed(before: Any, after: Any, points: Any) -> tuple[Any, Any]:
    """Where each point has gone, and whether following it back leads to where it was."""
    starts: Any = np.ascontiguousarray(points, np.float32)
    if not len(starts):
        return starts, np.zeros(0, bool)
    unknown: Any = None
    ends, found, _ = cv2.calcOpticalFlowPyrLK(before, after, starts, unknown, winSize=WINDOW)
    backs, _, _ = cv2.calcOpticalFlowPyrLK(after, before, ends, unknown, winSize=WINDOW)
    return ends, (found.ravel() > 0) & (np.hypot(*(backs - starts).T) < RETURN)
