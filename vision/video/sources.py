"""Frames from a camera, a video file or a ROS bag."""

import threading
import time
from collections.abc import Generator, Iterable
from functools import cache, partial
from os import PathLike
from pathlib import Path
from typing import TypeVar

import cv2

from singleout.vision.video.containers import ends_blank, is_broken
from singleout.vision.video.frame import USUAL_FPS, Frame, Frames

T = TypeVar("T")

BAG_SUFFIXES = (".bag", ".db3", ".mcap")
SLACK_S = 0.5  # by which any file's count of frames may be off
MOST_RETRIES = 1000  # to get past damage, which shows that the file has not ended
UNDECODED = -1  # the format in which OpenCV hands over packets
PATIENCE_S = 2.0  # for a read in progress to finish, so that the camera is released


def read_frames(
    source: int | str | PathLike[str],
    *,
    topic: str | None = None,
    depth_topic: str | None = None,
    depth_folder: str | PathLike[str] | None = None,
) -> Frames:
    """The frames of a camera (its index or device), a video file, a folder or a bag's `topic`.

    A camera's stale frames are dropped. Only the normal end of a recording ends the frames
    quietly: a source that is missing, unreadable, damaged or unplugged raises an error.
    """
    path = Path(str(source))
    is_bag = path.suffix.lower() in BAG_SUFFIXES or path.name.endswith(".bag.active")
    if path.is_dir() and not (topic or depth_topic or _holds_a_bag(path)):
        from singleout.vision.video.folders import read_folder

        return read_folder(path, None if depth_folder is None else Path(depth_folder))
    if depth_folder is not None:
        raise ValueError(f"a folder of depth goes with a folder of frames, not with {source}")
    if path.is_dir() or is_bag:
        from singleout.vision.video.bags import read_bag

        return read_bag(path, topic, depth_topic)
    if topic or depth_topic:
        raise ValueError(f"topics are for ROS bags (a folder, .bag, .db3 or .mcap), not {source}")
    if not is_camera(source):
        return _file(path)
    return latest(_camera(int(str(source)) if str(source).isdecimal() else str(path)))


def is_camera(source: int | str | PathLike[str]) -> bool:
    path = Path(str(source))
    is_index = str(source).isdecimal() and len(str(source)) <= 4
    return path.is_char_device() or (is_index and not path.is_dir())


def _holds_a_bag(folder: Path) -> bool:
    return any(
        p.suffix.lower() in BAG_SUFFIXES or p.name == "metadata.yaml" for p in folder.iterdir()
    )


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
            time_s = time.monotonic() - start
            yield Frame(number, time_s, cv2.cvtColor(read[1], cv2.COLOR_BGR2RGB), fps)
            number += 1
        raise OSError(f"camera {device} stopped after {number} frames; was it unplugged?")
    finally:
        capture.release()


def _file(path: Path) -> Frames:
    if not path.is_fifo():
        path.open("rb").close()  # OpenCV would not say why it cannot
    is_damaged = cache(partial(is_broken, path))
    capture = _opened(path)
    try:
        capture.set(cv2.CAP_PROP_ORIENTATION_AUTO, 1)
        count, number, time_s, fps, stretch = 0, -1, 0.0, _fps(capture), _stretch(capture)
        while (read := capture.read())[0]:
            time_s = capture.get(cv2.CAP_PROP_POS_MSEC) / 1000
            count, number = count + 1, number + 1
            # In a whole file, a gap in time only shows that the rate of frames varies.
            if round(time_s * fps) > number and is_damaged():
                number = round(time_s * fps)
            rgb = cv2.cvtColor(read[1], cv2.COLOR_BGR2RGB)
            if stretch != (1, 1):
                rgb = cv2.resize(rgb, None, fx=stretch[0], fy=stretch[1])
            yield Frame(number, time_s, rgb, fps)
        if is_damaged() or (count and _stopped_early(capture, path, count, time_s)):
            raise OSError(f"{path} is cut short or damaged: {count} frames could be read")
    finally:
        capture.release()
    if not count:
        raise ValueError(f"{path} is not a video that OpenCV can read, or holds no frames")


def _stopped_early(capture: cv2.VideoCapture, path: Path, count: int, time_s: float) -> bool:
    """Whether a frame that could not be decoded, and not the end, stopped the reading."""
    # What is announced may include frames that an edit hides, or follow from the sound's length.
    announced, fps = capture.get(cv2.CAP_PROP_FRAME_COUNT), _fps(capture)
    missing = round(announced - max(count, time_s * fps))
    if missing <= 0 or not path.is_file():
        return False
    goes_on = any(capture.grab() for _ in range(min(missing, MOST_RETRIES)))
    return goes_on or (missing > SLACK_S * fps and ends_blank(path))


def _opened(path: Path, *settings: int) -> cv2.VideoCapture:
    # An absolute path, so that FFmpeg never takes a name with a colon for a protocol.
    return cv2.VideoCapture(str(path.absolute()), cv2.CAP_FFMPEG, settings)


def count_stored(path: Path) -> int:
    """How many frames a file holds, found without decoding them."""
    capture = _opened(path, cv2.CAP_PROP_FORMAT, UNDECODED)
    count = sum(iter(capture.grab, False))
    capture.release()
    return count


def _stretch(capture: cv2.VideoCapture) -> tuple[float, float]:
    """How much to widen and to heighten each upright frame, for its pixels to be square."""
    width, height = capture.get(cv2.CAP_PROP_SAR_NUM), capture.get(cv2.CAP_PROP_SAR_DEN)
    if min(width, height) <= 0:
        return 1, 1
    if capture.get(cv2.CAP_PROP_ORIENTATION_META) % 180:
        width, height = height, width
    return width / min(width, height), height / min(width, height)


def _fps(capture: cv2.VideoCapture) -> float:
    fps = capture.get(cv2.CAP_PROP_FPS)
    return fps if 0 < fps <= 1000 else USUAL_FPS
