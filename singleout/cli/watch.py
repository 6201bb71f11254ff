"""watch: one phrase, followed through a video."""

import gc
import os
import signal
import sys
from collections.abc import Iterator
from contextlib import ExitStack, closing
from itertools import chain, islice
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from singleout.cli import options

if TYPE_CHECKING:
    from singleout.vision.video.frame import Frame

USUAL_GC_THRESHOLD = 700
# The options that bear on whether a phrase needs the pretrained models.
CHOOSING = ("roi", "kind", "vocabulary", "listener", "speaker")


@click.command()
@click.argument("source")
@click.argument("phrase")
@click.option("--topic", metavar="NAME", help="A bag's images, if it has more than one such topic.")
@click.option(
    "--depth-topic", metavar="NAME", help="A bag's aligned depth, for positions in metres."
)
@click.option("--info-topic", metavar="NAME", help="A bag's CameraInfo, if it has more than one.")
@click.option(
    "--rectified/--raw", default=None, help="What the images are, if their topic does not say."
)
@click.option(
    "--depth",
    type=options.PATH,
    metavar="FOLDER",
    help="The depth for a folder of frames. With --intrinsics, the folder depth beside it.",
)
@options.intrinsics
@options.depth_unit
@click.option("--out", type=options.PATH, metavar="FILE", help="Save an annotated MP4 or AVI.")
@options.nouns
@options.detect
@options.with_models
@options.roi
@options.kind
@options.vocabulary
@options.listener
@options.speaker
def watch(
    source: str,
    phrase: str,
    topic: str | None,
    depth_topic: str | None,
    info_topic: str | None,
    depth: Path | None,
    intrinsics: Any,
    out: Path | None,
    nouns: tuple[str, ...],
    detect: bool | None,
    **finding: Any,
) -> None:
    """Follow a phrase through video, printing a JSON line a frame.

    SOURCE is a camera's index, a video file, a folder of frames, or a ROS 1 or ROS 2 bag. Exit
    status: 0 at its normal end, or 1 if the phrase was never unique; 2 if it is missing, damaged or
    unreadable.
    """
    # OpenCV and FFmpeg would repeat, in their own terms, what the one line of an error says.
    os.environ.setdefault("OPENCV_LOG_LEVEL", "SILENT")
    os.environ.setdefault("OPENCV_FFMPEG_LOGLEVEL", "-8")
    from singleout.files.checks import check_outputs
    from singleout.files.records import of_frame
    from singleout.files.video_writer import VideoWriter
    from singleout.scene.lazy import LazyScene
    from singleout.scene.options import Options
    from singleout.scene.tracking import track
    from singleout.vision.video.bags import read_calibration
    from singleout.vision.video.sources import is_camera, read_frames

    if info_topic and not depth_topic:
        raise ValueError("--info-topic places depth, so it needs --depth-topic")
    if intrinsics and Path(source).is_dir() and not depth_topic:
        depth = depth or Path(source).absolute().parent / "depth"
    if bool(depth) != bool(intrinsics):
        raise ValueError("--depth and --intrinsics go together, with a folder of frames")
    check_outputs([out], [Path(source), Path(finding["vocabulary"])])
    ever_unique = False
    with ExitStack() as stack:
        _run_for_long(stack)
        video = stack.enter_context(closing(VideoWriter(out))) if out else None
        frames = read_frames(source, topic=topic, depth_topic=depth_topic, depth_folder=depth)
        stack.callback(frames.close)
        if depth_topic:
            intrinsics, named = read_calibration(Path(source), info_topic, topic, depth_topic)
            finding["rectified"] = named if finding["rectified"] is None else finding["rectified"]
        first = list(islice(frames, 1))
        finding |= {"nouns": nouns or None, "detect": detect}
        if first and not nouns and detect is None:
            alone = Options(**{name: finding[name] for name in CHOOSING}, text=False)
            finding["detect"] = LazyScene(first[0].rgb, alone).needs_models([phrase]) or None
        frame: Frame

        def images() -> Iterator[Any]:
            nonlocal frame
            for frame in chain(first, frames):
                yield frame.rgb if intrinsics is None else (frame.rgb, frame.depth)

        for scene in track(images(), intrinsics=intrinsics, live=is_camera(source), **finding):
            found = scene.resolve(phrase)
            ever_unique |= bool(found)
            if video:
                video.add(found, frame.fps)
            click.echo(of_frame(frame.number, frame.time_s, found))
    sys.exit(0 if ever_unique else 1)


def _run_for_long(stack: ExitStack) -> None:
    """Collect garbage as usual, and stop as cleanly for a supervisor as for Ctrl-C."""
    stack.callback(gc.set_threshold, *gc.get_threshold())
    gc.set_threshold(USUAL_GC_THRESHOLD)
    before = signal.signal(signal.SIGTERM, signal.default_int_handler)
    stack.callback(signal.signal, signal.SIGTERM, before)
