"""Frames from ROS 1 and ROS 2 bags, which need no ROS to read."""

from collections.abc import Generator, Iterable, Iterator
from contextlib import closing, contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from singleout.vision.extras import require
from singleout.vision.video.frame import USUAL_FPS, Frame, Frames
from singleout.vision.video.messages import message_depth, message_rgb

IMAGES = ("sensor_msgs/msg/Image", "sensor_msgs/msg/CompressedImage")
CAMERA_INFO = "sensor_msgs/msg/CameraInfo"
SIMULTANEOUS_S = 0.1  # depth that was taken longer before or after a frame is not that frame's

# A message, when it was taken, and its topic's messages a second.
Stamped = tuple[Any, float, float]


def read_bag(path: Path, topic: str | None, depth_topic: str | None = None) -> Frames:
    """The images of `topic`, which may be left out if there is only one, with the nearest depth."""
    with closing(_messages(path, topic, IMAGES, but=depth_topic)) as images:
        frames = (
            Frame(number, time_s, message_rgb(message), fps)
            for number, (message, time_s, fps) in enumerate(images)
        )
        if depth_topic is None:
            yield from frames
            return
        with closing(_messages(path, depth_topic, IMAGES)) as depths:
            yield from _with_depth(frames, depths)


def read_intrinsics(path: Path, topic: str | None) -> list[float]:
    """The matrix K, by rows, of the first CameraInfo message on `topic`."""
    with closing(_messages(path, topic, (CAMERA_INFO,))) as messages:
        message = next(messages)[0]
    return list(message.k if hasattr(message, "k") else message.K)


def _with_depth(frames: Iterable[Frame], depths: Iterator[Stamped]) -> Frames:
    nearest, following = next(depths), next(depths, None)
    for frame in frames:
        while following and abs(following[1] - frame.time_s) <= abs(nearest[1] - frame.time_s):
            nearest, following = following, next(depths, None)
        fresh = abs(nearest[1] - frame.time_s) <= SIMULTANEOUS_S
        holes = np.zeros(frame.rgb.shape[:2], np.uint16)
        yield replace(frame, depth=message_depth(nearest[0]) if fresh else holes)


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
    with _blaming(path):
        # Bags from before Iron do not define their messages.
        reader = highlevel.AnyReader([path], default_typestore=get_typestore(Stores.LATEST))
        reader.open()
    with closing(reader):
        offered = [each for each in reader.connections if each.msgtype in types and each.msgcount]
        names = sorted({each.topic for each in offered if not _same(each.topic, but)})
        name = _chosen(topic, names, f"{path} has no {types[0].rpartition('/')[2]} topic")
        connections = [each for each in offered if each.topic == name]
        announced, count = sum(each.msgcount for each in connections), 0
        fps = (announced - 1) * 1e9 / max(reader.duration, 1)
        with _blaming(path):
            for connection, received_ns, data in reader.messages(connections):
                message = reader.deserialize(data, connection.msgtype)
                stamp = message.header.stamp
                time_s = stamp.sec + stamp.nanosec / 1e9 or received_ns / 1e9
                yield message, time_s, fps if 0.1 <= fps <= 1000 else USUAL_FPS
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
def _blaming(path: Path) -> Iterator[None]:
    """A damaged bag fails in SQLite, a decompressor or a parser, each with errors of its own."""
    try:
        yield
    except Exception as error:
        raise OSError(f"{path} is cut short, damaged or not a ROS bag: {error}") from error
