"""Frames from ROS 1 and ROS 2 bags, which need no ROS to read."""

import math
import re
from collections.abc import Generator, Iterable, Iterator
from contextlib import ExitStack, closing, contextmanager
from itertools import repeat
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from singleout.vision.camera import check_frames
from singleout.vision.extras import require
from singleout.vision.messages import message_depth, message_rgb
from singleout.vision.video.frame import USUAL_FPS, Frame, Frames

IMAGES = ("sensor_msgs/msg/Image", "sensor_msgs/msg/CompressedImage")
CAMERA_INFO = "sensor_msgs/msg/CameraInfo"
SIMULTANEOUS_S = 0.1  # depth that was taken longer before or after a frame is not that frame's
PATIENCE_S = 5.0  # for a depth stream to start
# A slower or a faster rate comes from broken stamps.
SLOWEST_FPS, FASTEST_FPS = 0.1, 1000
NS_PER_S = 1e9


class Stamped(NamedTuple):
    """A message, when it was taken, its topic, and that topic's messages a second."""

    message: Any
    time_s: float
    topic: str
    fps: float


def read_bag(path: Path, topic: str | None, depth_topic: str | None = None) -> Frames:
    """The images of `topic`, which may be left out if there is only one, with the nearest depth."""
    with ExitStack() as stack:
        images = stack.enter_context(closing(_messages(path, topic, IMAGES, but=depth_topic)))
        pairs: Iterable[tuple[Stamped, Any]] = zip(images, repeat(None))
        if depth_topic is not None:
            depths = stack.enter_context(closing(_messages(path, depth_topic, IMAGES)))
            pairs = _with_depth(images, depths)
        for number, (image, depth) in enumerate(pairs):
            yield Frame(number, image.time_s, message_rgb(image.message), image.fps, depth)


def read_calibration(
    path: Path, info_topic: str | None, topic: str | None, depth_topic: str
) -> tuple[Any, bool | None]:
    """The images' CameraInfo, and whether their topic's name says that they are rectified."""
    with (
        closing(_messages(path, info_topic, (CAMERA_INFO,))) as infos,
        closing(_messages(path, topic, IMAGES, but=depth_topic)) as images,
    ):
        info, image = next(infos), next(images)
    check_frames(image.message, info.message)
    words = re.split("[/_]", image.topic)
    is_rectified = any(word in ("rect", "rectified", "undistorted") for word in words)
    return info.message, is_rectified or (False if "raw" in words else None)


def _with_depth(
    images: Iterable[Stamped], depths: Iterator[Stamped]
) -> Iterator[tuple[Stamped, Any]]:
    """A frame whose depth was dropped has only holes; a stream that is out of step is refused."""
    nearest, following = next(depths), next(depths, None)
    paired, lag_s = False, math.inf
    for number, image in enumerate(images):
        now_s = image.time_s
        while following and abs(following.time_s - now_s) <= abs(nearest.time_s - now_s):
            nearest, following = following, next(depths, None)
        check_frames(image.message, nearest.message)
        lag_s = min(lag_s, nearest.time_s - now_s, key=abs)
        depth, fresh = message_depth(nearest.message), abs(nearest.time_s - now_s) <= SIMULTANEOUS_S
        paired |= fresh
        if not paired and number >= PATIENCE_S * image.fps:
            break
        yield image, depth if fresh else np.zeros_like(depth)
    if not paired:
        raise ValueError(
            f"the nearest depth is stamped {abs(lag_s):.2f} s {'after' if lag_s > 0 else 'before'}"
            f" its picture, and over {SIMULTANEOUS_S} s is another moment; do they share a clock?"
        )


def _messages(
    path: Path, topic: str | None, types: tuple[str, ...], *, but: str | None = None
) -> Generator[Stamped, None, None]:
    highlevel = require("rosbags.highlevel", extra="ros", purpose="Reading a ROS bag")
    from rosbags.typesys import Stores, get_typestore

    path.stat()
    if path.is_dir() and not (path / "metadata.yaml").exists():
        raise ValueError(
            f"{path} is a folder with no metadata.yaml, so it is no ROS 2 bag, or its recording"
            " was cut short; give the .db3 or .mcap file"
        )
    with _reporting_damage(path):
        # Bags from before Iron do not define their messages.
        reader = highlevel.AnyReader([path], default_typestore=get_typestore(Stores.LATEST))
        reader.open()
    with closing(reader):
        offered = [each for each in reader.connections if each.msgtype in types and each.msgcount]
        names = sorted({each.topic for each in offered if not _same(each.topic, but)})
        name = _chosen(topic, names, f"{path} has no {types[0].rpartition('/')[2]} topic")
        connections = [each for each in offered if each.topic == name]
        announced, count = sum(each.msgcount for each in connections), 0
        fps = (announced - 1) * NS_PER_S / max(reader.duration, 1)
        fps = fps if SLOWEST_FPS <= fps <= FASTEST_FPS else USUAL_FPS
        with _reporting_damage(path):
            for connection, received_ns, data in reader.messages(connections):
                message = reader.deserialize(data, connection.msgtype)
                stamp = message.header.stamp
                time_s = stamp.sec + stamp.nanosec / NS_PER_S or received_ns / NS_PER_S
                yield Stamped(message, time_s, name, fps)
                count += 1
    if count < announced:
        raise OSError(f"{path} is cut short: {count} of {announced} messages could be read")


def _same(name: str, other: str | None) -> bool:
    return other is not None and name.strip("/") == other.strip("/")


def _chosen(topic: str | None, names: list[str], lacking: str) -> str:
    matching = [name for name in names if topic is None or _same(name, topic)]
    if len(matching) == 1:
        return matching[0]
    if matching:
        raise ValueError(f"say which topic to read: {', '.join(matching)}")
    raise ValueError(f"{lacking} {topic}; it has {', '.join(names)}" if names else lacking)


@contextmanager
def _reporting_damage(path: Path) -> Iterator[None]:
    """A damaged bag fails in SQLite, a decompressor or a parser, each with errors of its own."""
    try:
        yield
    except Exception as error:
        raise OSError(f"{path} is cut short, damaged or not a ROS bag: {error}") from error
