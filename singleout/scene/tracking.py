"""Scenes from video, in which objects keep their identities and verdicts do not flicker."""

import time
from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from itertools import compress
from statistics import median
from typing import Any

import numpy as np

from singleout.fuzzy import load_vocabulary
from singleout.scene.finders import look
from singleout.scene.growth import ADDED, Wishes, sought
from singleout.scene.kind import Kind
from singleout.scene.options import Options
from singleout.scene.scene import Scene
from singleout.vision.depth import locate
from singleout.vision.measurements import Measurements
from singleout.vision.messages import read_frame
from singleout.vision.reading import Picture
from singleout.vision.region import Image
from singleout.vision.rows import join, split
from singleout.vision.sensor import Sensor
from singleout.vision.video.background import BackgroundFollower
from singleout.vision.video.change import Reducer
from singleout.vision.video.follower import Follower
from singleout.vision.video.identities import Tracker
from singleout.vision.video.pace import QUICK, SLOW

# Flat art and photographs are measured differently, so a video with objects in it changes kind only
# while none of them is still, and once this many searches running have said that it should.
DISSENT = 10
# How much the box of a still object varies, as a share of its side.
DETECTED_JITTER, FOLLOWED_JITTER = 0.03, 0.002
# A box with less confidence is not followed, unless it fits something that was asked.
NEGLIGIBLE = 0.2
# A source is a camera if, over so many frames, it most often makes its reader wait so long.
PACED_FRAMES, PACED_S = 15, 0.004


def track(
    frames: Iterable[Any],
    *,
    channels: str = "rgb",
    intrinsics: Any = None,
    memory: int = 60,
    live: bool | None = None,
    **options: Any,
) -> Iterator[Scene]:
    """Follow objects through video, so that they keep their ids and verdicts do not flicker.

    Args:
        frames: Images or ROS messages; or, given `intrinsics`, (image, depth) pairs; or scenes
            that `analyze` or `from_boxes` made of your own detections, whose objects keep their
            order.
        channels: "bgr" for arrays from OpenCV.
        intrinsics: The camera's, as for `analyze`.
        memory: For how many frames an object may be out of sight, where it is not reported, and
            still get its id back.
        live: Whether the frames come from a camera, so that they must not wait while the models
            look. By default, they do if `frames` keeps `track` waiting for each.
        **options: The others of `analyze`, such as `detect`, `nouns`, `finder` or `roi`.

    Yields:
        One `Scene` for each frame, as it arrives, in which every object has a `track_id`, unless
        your own tracker has yet to give it one.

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
    if strange := options.keys() & {"boxes", "masks", "labels", "depth", "cvd"}:
        raise ValueError(f"{min(strange)} belongs to one frame; pass frames that are scenes")
    if isinstance(options.get("nouns"), Iterator):
        options["nouns"] = list(options["nouns"])
    sensor = Sensor(intrinsics, options.pop("rectified", None), options.pop("depth_unit", None))
    chosen = Options(**options)
    chosen = replace(chosen, vocabulary=load_vocabulary(chosen.vocabulary))
    segmented = not (chosen.uses_models or chosen.text or chosen.finder)
    search = _Search(chosen, chosen.kind, decides=chosen.kind == "auto" and segmented)

    def scenes() -> Iterator[Scene]:
        reducer, tracker = Reducer(), Tracker(memory)
        follower = Follower(search, SLOW if chosen.uses_models else QUICK)
        waits: deque[float] = deque(maxlen=PACED_FRAMES)

        def is_live() -> bool:
            return chosen.uses_models and (median(waits) > PACED_S if live is None else live)

        background, wishes = BackgroundFollower(follower, is_live), search.wishes
        for wishes.frame, frame in enumerate(_timed(frames, waits)):
            if isinstance(frame, Scene):
                if frame.measurements is None:
                    raise ValueError("a scene made from attributes has no places to track")
                thumb = None if frame.image is None else reducer.reduce(frame.image)
                steadied = tracker.update(frame.measurements, thumb, jitter=DETECTED_JITTER)
                yield replace(frame, measurements=steadied)
                continue
            image, depth = _unpacked(frame, intrinsics)
            rgb = read_frame(image, channels=channels).rgb
            thumb = reducer.reduce(rgb)
            is_urgent, wishes.is_urgent = wishes.is_urgent, False
            measured = background.see(rgb, thumb, is_urgent=is_urgent)
            if depth is not None:
                measured = locate(measured, rgb, depth, sensor)
            steadied = tracker.update(measured, thumb, jitter=FOLLOWED_JITTER)
            scene = Scene.of(rgb, steadied, chosen)
            yield replace(scene, growth=wishes) if search.may_add else scene

    return scenes()


@dataclass
class _Search:
    """Searches frames as one `kind` of picture, which it `decides` on unless the user has."""

    options: Options
    kind: str
    decides: bool
    dissent: int = 0
    wishes: Wishes = field(default_factory=Wishes)

    @property
    def may_add(self) -> bool:
        return bool(self.options.detect and not (self.options.nouns or self.options.finder))

    def __call__(self, image: Image, still: list[bool]) -> Measurements:
        if self.decides and not any(still):
            kind = "photo" if Kind(image).is_photo() else "flat"
            self.dissent = 0 if kind == self.kind else self.dissent + 1
            if self.dissent >= DISSENT or not still:
                self.kind, self.dissent = kind, 0
        found = look(Picture(image), self.options, Kind(image, self.kind))
        return self._with_wishes(found, image) if self.options.uses_models else found

    def _with_wishes(self, found: Measurements, image: Image) -> Measurements:
        """With whatever fits what was lately asked, and without boxes that are hardly objects."""
        scene, recent = Scene.of(image, found, self.options), self.wishes.recent()
        finds = sought(scene, recent)
        found = (scene.growth and scene.growth.grown(found, image, recent, finds)) or found
        self.wishes.sought = frozenset(recent)
        rows = split(found)
        is_kept = (r.features in finds or (r.confidence or 1.0) >= NEGLIGIBLE for r in rows)
        columns = {**found.columns, ADDED: np.zeros(0)} if self.may_add else found.columns
        return join(list(compress(rows, is_kept)), replace(found, columns=columns))


def _timed(frames: Iterable[Any], waits: deque[float]) -> Iterator[Any]:
    """The frames, noting how long this thread lay idle before each."""
    start = time.perf_counter() - time.thread_time()
    for frame in frames:
        waits.append(time.perf_counter() - time.thread_time() - start)
        yield frame
        start = time.perf_counter() - time.thread_time()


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
