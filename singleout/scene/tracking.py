"""Scenes from video, in which objects keep their identities and verdicts do not flicker."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from os import PathLike
from typing import Any

import numpy as np

from singleout.fuzzy import load_vocabulary
from singleout.scene.analysis import VocabularySource, analyze
from singleout.scene.scene import Scene
from singleout.vision.depth import locate
from singleout.vision.flat.kind import is_photograph
from singleout.vision.measurements import Measurements
from singleout.vision.reading import read_image
from singleout.vision.region import Image
from singleout.vision.video.change import Watcher
from singleout.vision.video.follower import Follower
from singleout.vision.video.identities import Tracker

# Flat art and photographs are measured differently, so a video with objects in it changes kind only
# while none of them is still, and once this many searches running have said that it should.
DISSENT = 10
# How much the box of a still object varies, as a share of its side.
DETECTED_JITTER, FOLLOWED_JITTER = 0.03, 0.002


def track(
    frames: Iterable[Any],
    *,
    channels: str = "rgb",
    intrinsics: Any = None,
    nouns: Iterable[str] | None = None,
    model: str | PathLike[str] | None = None,
    text: bool = False,
    roi: Sequence[float] | None = None,
    kind: str = "auto",
    vocabulary: VocabularySource = "english",
    memory: int = 60,
) -> Iterator[Scene]:
    """One scene for each frame, as it arrives, in which every object has a lasting `track_id`.

    A frame is an image; or, given `intrinsics`, an (image, depth) pair; or a scene that `analyze`
    or `from_boxes` made of your own detections, whose objects keep their order. An object that is
    out of sight is not reported, and gets its id back if it returns within `memory` frames. The
    other options are those of `analyze`.

    >>> from singleout import from_boxes
    >>> frames = [[(0, 0, 20, 20), (70, 0, 90, 20)], [(68, 0, 88, 20), (2, 0, 22, 20)]]
    >>> scenes = track(from_boxes(boxes, size=(100, 20)) for boxes in frames)
    >>> [[each.track_id for each in scene.objects] for scene in scenes]
    [[0, 1], [1, 0]]
    """
    one_image = isinstance(frames, np.ndarray) and (
        frames.ndim < 3 or frames.shape[2:] in [(3,), (4,)]
    )
    if one_image or isinstance(frames, str | bytes) or not isinstance(frames, Iterable):
        raise ValueError(
            f"frames must be an iterable of images or scenes, got one {type(frames).__name__};"
            " for a camera or a video file, see singleout.vision.video.sources.read_frames"
        )
    if memory < 0:
        raise ValueError(f"memory must be 0 or more frames, got {memory}")
    words = load_vocabulary(vocabulary)
    sought = nouns if nouns is None or isinstance(nouns, str) else list(nouns)
    look = partial(analyze, nouns=sought, model=model, text=text, roi=roi, vocabulary=words)
    segmented = nouns is None and not text
    finder = _Finder(look, kind, decides=kind == "auto" and segmented)

    def scenes() -> Iterator[Scene]:
        watcher, follower, tracker = Watcher(), Follower(finder), Tracker(memory)
        for frame in frames:
            if isinstance(frame, Scene):
                if frame.measurements is None:
                    raise ValueError("a scene made from attributes has no places to track")
                glance = None if frame.image is None else watcher.glance(frame.image)
                steadied = tracker.update(frame.measurements, glance, jitter=DETECTED_JITTER)
                yield Scene(frame.image, steadied, frame.vocabulary)
                continue
            image, depth = _unpacked(frame, intrinsics)
            rgb = read_image(image, channels=channels).rgb
            glance = watcher.glance(rgb)
            measured = follower.see(rgb, glance)
            if depth is not None:
                measured = locate(measured, depth, intrinsics)
            yield Scene(rgb, tracker.update(measured, glance, jitter=FOLLOWED_JITTER), words)

    return scenes()


@dataclass
class _Finder:
    """Searches frames as one `kind` of picture, which it `decides` on unless the user has."""

    look: "partial[Scene]"
    kind: str
    decides: bool
    dissent: int = 0

    def __call__(self, image: Image, still: list[bool]) -> Measurements:
        if self.decides and not any(still):
            kind = "photo" if is_photograph(image) else "flat"
            self.dissent = 0 if kind == self.kind else self.dissent + 1
            if self.dissent >= DISSENT or not still:
                self.kind, self.dissent = kind, 0
        measured = self.look(image, kind=self.kind).measurements
        assert measured is not None
        return measured


def _unpacked(frame: Any, intrinsics: Any) -> tuple[Any, Any]:
    paired = isinstance(frame, tuple | list) and len(frame) == 2
    image, depth = frame if paired else (frame, None)
    if image is None or isinstance(image, bool):
        raise ValueError(
            f"a frame must be an image, got {image}; VideoCapture.read() returns (ok, image),"
            " and the image is None when the read fails"
        )
    if paired != (intrinsics is not None):
        raise ValueError("(image, depth) frames and intrinsics go together: give both or neither")
    return image, depth
