"""A video of resolutions, with each object's track id and the verdict drawn on every frame."""

from contextlib import ExitStack
from pathlib import Path

import cv2
import numpy as np

from singleout.files.writing import drafting, is_stream
from singleout.scene.resolution import Resolution
from singleout.scene.text import printable
from singleout.vision.region import Image
from singleout.vision.video.containers import is_broken
from singleout.vision.video.sources import count_stored

CODECS = {".mp4": "mp4v", ".mov": "mp4v", ".mkv": "mp4v", ".avi": "MJPG"}
# In BGR. The line's weight and the caption say the same, for those who cannot tell these apart.
CHOSEN, CANDIDATE, OTHER = (115, 190, 0), (0, 170, 255), (200, 200, 200)
WHITE, BLACK = (255, 255, 255), (0, 0, 0)
FONT = cv2.FONT_HERSHEY_SIMPLEX


class VideoWriter:
    """Takes its size from the first frame, and the place of `path` once it is closed."""

    def __init__(self, path: Path) -> None:
        if path.suffix.lower() not in CODECS:
            raise ValueError(f"a video's name must end in {', '.join(CODECS)}, got {path}")
        self._path, self._stack = path, ExitStack()
        self._writer: cv2.VideoWriter | None = None
        self._size, self._count = (0, 0), 0

    def add(self, found: Resolution, fps: float) -> None:
        frame = annotated(found)
        if self._writer is None:
            draft = self._stack.enter_context(drafting(self._path))
            # Codecs want even sides, and MPEG-4 a frame rate that is a small fraction.
            self._size = max(frame.shape[1] // 2 * 2, 2), max(frame.shape[0] // 2 * 2, 2)
            codec = cv2.VideoWriter.fourcc(*CODECS[self._path.suffix.lower()])
            rate = round(fps, 2 if fps < 600 else 0)
            self._writer = cv2.VideoWriter(str(draft.absolute()), codec, rate, self._size)
            self._stack.callback(self._finish, self._writer, draft)
            if not self._writer.isOpened():
                raise OSError(f"OpenCV cannot write {self._path}")
        self._writer.write(cv2.resize(frame, self._size))
        self._count += 1

    def close(self) -> None:
        self._stack.close()

    def _finish(self, writer: cv2.VideoWriter, draft: Path) -> None:
        """OpenCV reports no failed write, so the file is read back."""
        writer.release()
        if not is_stream(draft) and (is_broken(draft) or count_stored(draft) < max(self._count, 1)):
            raise OSError(f"{self._path} could not be written whole; is the disk full?")


def annotated(found: Resolution) -> Image:
    """The frame in BGR, with boxes and ids, under the phrase and its verdict or question."""
    assert found.scene.image is not None
    frame = np.asarray(cv2.cvtColor(found.scene.image, cv2.COLOR_RGB2BGR), np.uint8)
    scale = max(0.4, min(frame.shape[:2]) / 1000)
    candidates = set() if found.verdict == "not_understood" else set(found.candidates)
    for each in sorted(found.scene.objects, key=lambda each: each.index in candidates):
        color = OTHER if each.index not in candidates else CHOSEN if found.indices else CANDIDATE
        weight = max(1, round(scale * {OTHER: 1, CANDIDATE: 4, CHOSEN: 7}[color]))
        x0, y0, x1, y1 = map(round, each.xyxy)
        cv2.rectangle(frame, (x0 - weight, y0 - weight), (x1 + weight, y1 + weight), color, weight)
        _label(frame, f"id {each.track_id}", (x0 - weight, y0 - weight), scale, BLACK, color)
    caption = f"{printable(found.phrase)}: {found.verdict}. {found.question or ''}"
    _label(frame, caption.strip(" ."), (0, 0), scale, WHITE, BLACK)
    return frame


def _label(
    frame: Image,
    text: str,
    foot_xy: tuple[int, int],
    scale: float,
    ink: tuple[int, ...],
    paper: tuple[int, ...],
) -> None:
    (width, height), descent = cv2.getTextSize(text, FONT, scale, 1)
    x, y = max(foot_xy[0], 0), max(foot_xy[1], height + descent + 4)
    cv2.rectangle(frame, (x, y - height - descent - 4), (x + width + 6, y), paper, cv2.FILLED)
    cv2.putText(frame, text, (x + 3, y - descent - 1), FONT, scale, ink, 1, cv2.LINE_AA)
