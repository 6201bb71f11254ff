"""Frames from a camera, a video file or a ROS bag."""

import threading
import time
from collections.abc import Generator, Iterable
from os import PathLike
from pathlib import Path
from typing import TypeVar

import cv2

from singleout.vision.video.containers import is_cut_short
from singleout.vision.video.frame import USUAL_FPS, Frame, Frames

T = TypeVar("T")

BAG_SUFFIXES = (".bag", ".db3", ".mcap")
# A whole file may hold fewer frames than it announces, when it was trimmed without re-encoding or
# its sound runs on, but not by this long.
SLACK_S = 2.0
PATIENCE_S = 2.0  # for a read in progress to finish, so that the camera is released


def read_frames(
    source: int | str | PathLike[str], *, topic: str | None = None, depth_topic: str | None = None
) -> Frames:
    """The frames of a camera (its index or device), a video file, or a bag's `topic`.

    A camera's stale frames are dropped. Only the normal end of a recording ends the frames
    quietly: a source that is missing, unreadable, cut short or unplugged raises an error.
    """
    path = Path(str(source))
    if path.is_dir() or path.suffix.lower() in BAG_SUFFIXES or path.name.endswith(".bag.active"):
        from singleout.vision.video.bags import read_bag

        return read_bag(path, topic, depth_topic)
    if topic or depth_topic:
        raise ValueError(f"topics are for ROS bags (a folder, .bag, .db3 or .mcap), not {source}")
    if str(source).isdecimal() and len(str(source)) <= 4:
        return latest(_camera(int(str(source))))
    return latest(_camera(str(path))) if path.is_char_device() else _file(path)


def latest(frames: Iterable[T]) -> Generator[T, None, None]:
    """Read `frames` on another thread, and yield the newest each time, so that none goes stale."""
    newest: list[T] = []
    ending: list[Exception | None] = []
    arrival, unwanted = threading.Condition(), threading.Event()

    def read() -> None:
        fault = None
        try:
            for frame in frames:
                with arrival:
                    newest[:] = [frame]
                    arrival.notify()
                if unwanted.is_set():
                    break
            if isinstance(frames, Generator):
                frames.close()
        except Exception as error:
            fault = error
        with arrival:
            ending.append(fault)
            arrival.notify()

    reader = threading.Thread(target=read, daemon=True)
    reader.start()
    try:
        while True:
            with arrival:
                arrival.wait_for(lambda: newest or ending)
                if not newest:
                    break
                frame = newest.pop()
            yield frame
    finally:
        unwanted.set()
        reader.join(PATIENCE_S)
    if ending[0]:
        raise ending[0]


def _camera(device: int | str) -> Frames:
    capture = cv2.VideoCapture(device)
    try:
        if not capture.isOpened():
            raise OSError(f"camera {device} cannot be opened; it is missing, in use or not allowed")
        number, start, fps = 0, time.monotonic(), _fps(capture)
        while (read := capture.read())[0]:
            yield Frame(
                number, time.monotonic() - start, cv2.cvtColor(read[1], cv2.COLOR_BGR2RGB), fps
            )
            number += 1
        raise OSError(f"camera {device} stopped after {number} frames; was it unplugged?")
    finally:
        capture.release()


def _file(path: Path) -> Frames:
    cut = not path.is_fifo() and is_cut_short(path)
    # An absolute path, so that FFmpeg never takes a name with a colon for a protocol.
    capture = cv2.VideoCapture(str(path.absolute()), cv2.CAP_FFMPEG)
    try:
        number, time_s, fps = 0, 0.0, _fps(capture)
        announced = round(capture.get(cv2.CAP_PROP_FRAME_COUNT))
        while (read := capture.read())[0]:
            time_s = capture.get(cv2.CAP_PROP_POS_MSEC) / 1000
            yield Frame(number, time_s, cv2.cvtColor(read[1], cv2.COLOR_BGR2RGB), fps)
            number += 1
    finally:
        capture.release()
    if cut or (number and min(announced - number, announced - time_s * fps) > SLACK_S * fps):
        of = f" of {announced}" if announced > number else ""
        raise OSError(f"{path} is cut short or damaged: {number}{of} frames could be read")
    if not number:
        raise ValueError(f"{path} is not a video that OpenCV can read, or holds no frames")


def _fps(capture: cv2.VideoCapture) -> float:
    fps = capture.get(cv2.CAP_PROP_FPS)
    return fps if 0 < fps <= 1000 else USUAL_FPS
