import array
import json
import shutil
import signal
import subprocess
import sys
import threading
from types import SimpleNamespace

import cv2
import numpy as np
import pytest
from click.testing import CliRunner

import singleout
from singleout.cli import app
from singleout.vision.messages import message_depth, message_rgb
from singleout.vision.video.sources import latest, read_frames

RED, BLUE = (215, 35, 35), (35, 70, 200)
COUNT = 20
PHRASE = "the red circle"


def picture(number):
    image = np.full((120, 200, 3), 225, np.uint8)
    cv2.circle(image, (40 + 4 * (number % 30), 36), 18, RED, -1, cv2.LINE_AA)
    return cv2.circle(image, (100, 88), 18, BLUE, -1, cv2.LINE_AA)


def video(path, count=COUNT):
    codec = cv2.VideoWriter.fourcc(*("MJPG" if path.suffix == ".avi" else "mp4v"))
    writer = cv2.VideoWriter(str(path), codec, 25, (200, 120))
    for number in range(count):
        writer.write(cv2.cvtColor(picture(number), cv2.COLOR_RGB2BGR))
    writer.release()
    return path


def watch(source, *options, phrase=PHRASE):
    result = CliRunner().invoke(app, ["watch", str(source), phrase, *map(str, options)])
    return result.exit_code, list(map(json.loads, result.stdout.splitlines())), result.stderr


def assert_follows_the_red_circle(lines):
    assert [line["frame"] for line in lines] == list(range(COUNT))
    assert len({line["object"]["track_id"] for line in lines}) == 1
    assert lines[-1]["object"]["click"] == pytest.approx((116, 36), abs=2)
    assert lines[-1]["time_s"] - lines[0]["time_s"] == pytest.approx(19 / 25)


@pytest.mark.parametrize("suffix", [".avi", ".mp4", ".mkv"])
def test_a_video_gives_a_line_and_an_annotated_frame_for_each_frame(tmp_path, suffix):
    out = tmp_path / f"out{suffix}"
    status, lines, errors = watch(video(tmp_path / f"in: é{suffix}"), "--out", out)
    assert (status, errors) == (0, "")
    assert_follows_the_red_circle(lines)
    frames = list(read_frames(out))
    assert (len(frames), frames[0].fps) == (COUNT, 25)
    assert np.abs(frames[-1].rgb - picture(19).astype(int))[20:50, 134:142].max() > 100


def test_a_phrase_that_is_never_unique_gives_a_question_and_status_1(tmp_path):
    status, lines, _ = watch(video(tmp_path / "in.avi"), phrase="the circle")
    assert status == 1
    assert {line["question"] for line in lines} == {"The red one or the blue one?"}


@pytest.mark.parametrize("suffix", [".avi", ".mp4", ".mkv"])
@pytest.mark.parametrize("share", [0.6, 0.98])
def test_a_cut_video_is_told_from_the_normal_end(tmp_path, suffix, share):
    path = video(tmp_path / f"in{suffix}")
    path.write_bytes(path.read_bytes()[: int(share * path.stat().st_size)])
    status, lines, errors = watch(path)
    assert status == 2
    assert f"cut short or damaged: {len(lines)}" in errors


def test_bad_sources_and_outputs_are_refused_in_one_line(tmp_path):
    good = video(tmp_path / "in.avi")
    (tmp_path / "notes.mp4").write_text("not a video")
    for arguments, cause in [
        ([tmp_path / "gone.mp4"], "No such file"),
        ([tmp_path / "notes.mp4"], "not a video"),
        ([good, "--topic", "/image"], "ROS bags"),
        ([good, "--out", good], "overwrite"),
        ([good, "--out", tmp_path / "out.gif"], "must end in"),
        ([good, "--out", tmp_path / "nowhere" / "out.mp4"], "no folder"),
    ]:
        status, lines, errors = watch(*arguments)
        assert (status, lines, errors.count("\n")) == (2, [], 1)
        assert cause in errors


@pytest.mark.skipif(sys.platform == "win32", reason="sends POSIX signals")
@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_an_interrupted_run_leaves_whole_lines_and_a_playable_video(tmp_path, stop):
    source, out = video(tmp_path / "in.avi", 600), tmp_path / "out.mp4"
    command = [sys.executable, "-m", "singleout", "watch", source, PHRASE, "--out", out]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "bufsize": 0}
    with subprocess.Popen(command, **pipes) as process:
        first = process.stdout.readline()
        process.send_signal(stop)
        rest, errors = process.communicate()
    lines = list(map(json.loads, (first + rest).splitlines()))
    assert (process.returncode, errors) == (130, b"")
    assert len(list(read_frames(out))) - len(lines) in (0, 1)


def test_a_slow_reader_gets_the_newest_frame_and_then_the_fault():
    taken, done = threading.Event(), threading.Event()

    def camera():
        yield 0
        taken.wait()
        yield from range(1, 10)
        done.set()
        raise OSError("unplugged")

    frames = latest(camera())
    assert next(frames) == 0
    taken.set()
    done.wait()
    assert next(frames) == 9
    with pytest.raises(OSError, match="unplugged"):
        next(frames)


def fields(samples, encoding, padding=6):
    rows = samples.reshape(len(samples), -1).view(np.uint8)
    padded = np.pad(rows, [(0, 0), (0, padding)], constant_values=99)
    return {
        "height": samples.shape[0],
        "width": samples.shape[1],
        "encoding": encoding,
        "is_bigendian": int(samples.dtype.byteorder == ">"),
        "step": padded.shape[1],
        "data": padded.ravel(),
    }


def bayer(rgb, pattern):
    cell = np.reshape(["rgb".index(letter) for letter in pattern], (2, 2))
    return np.take_along_axis(rgb, np.tile(cell, (60, 100))[..., None], axis=2)


RGB = picture(0)
ENCODED = {
    "rgb8": RGB,
    "bgr8": RGB[..., ::-1].copy(),
    "8UC3": RGB[..., ::-1].copy(),
    "bgra8": np.dstack([RGB[..., ::-1], 0 * RGB[..., 0]]),
    "rgb16": (RGB.astype(int) * 256).astype(">u2"),
    "yuv422": cv2.cvtColor(RGB, cv2.COLOR_RGB2YUV_UYVY),
    "yuv422_yuy2": cv2.cvtColor(RGB, cv2.COLOR_RGB2YUV_YUY2),
    **{f"bayer_{each}8": bayer(RGB, each) for each in ("rggb", "bggr", "gbrg", "grbg")},
}


@pytest.mark.parametrize("encoding", ENCODED)
def test_red_is_red_in_every_encoding_despite_padded_rows(encoding):
    rgb = message_rgb(SimpleNamespace(**fields(ENCODED[encoding], encoding)))
    assert rgb[36, 40] / (256 if rgb.itemsize == 2 else 1) == pytest.approx(RED, abs=3)


@pytest.mark.parametrize(
    ("form", "pixels"),
    [
        ("png", "bgr8"),
        ("rgb8; tiff compressed ", "rgb8"),
        ("bgr8; tiff compressed ", "bgr8"),
        ("rgb8; png compressed bgr8", "bgr8"),
        ("rgb8; png compressed rgb8", "rgb8"),
    ],
)
def test_red_is_red_in_compressed_images(form, pixels):
    data = cv2.imencode(".tiff" if "tiff" in form else ".png", ENCODED[pixels])[1]
    assert np.array_equal(message_rgb(SimpleNamespace(format=form, data=data)), RGB)


def test_compressed_depth_is_read_past_its_header():
    data = bytes(12) + cv2.imencode(".png", np.full((4, 6), 1234, np.uint16))[1].tobytes()
    message = SimpleNamespace(format="16UC1; compressedDepth png", data=data)
    assert message_depth(message).tolist() == [[1234] * 6] * 4


@pytest.mark.parametrize(
    ("change", "cause"),
    [({"encoding": "h264"}, "encoding"), ({"encoding": "16UC1"}, "depth"), ({"step": 9}, "step")],
)
def test_a_bad_message_is_refused_with_the_cause(change, cause):
    with pytest.raises(ValueError, match=cause):
        message_rgb(SimpleNamespace(**fields(RGB, "rgb8") | change))


def write_bag(path, form, depth_frame="camera", lag_ns=5000, topic="/raw", lens=0.0):
    """Raw and compressed images, depth of 1 m that lags them a little, and the calibration."""
    pytest.importorskip("rosbags")
    from rosbags import rosbag1, rosbag2
    from rosbags.typesys import Stores, get_typestore

    first = form == "ros1"
    store = get_typestore(Stores.ROS1_NOETIC if first else Stores.ROS2_HUMBLE)
    serialize = store.serialize_ros1 if first else store.serialize_cdr
    if first:
        writer = rosbag1.Writer(path := path.with_suffix(".bag"))
    else:
        writer = rosbag2.Writer(path, version=9, storage_plugin=rosbag2.StoragePlugin[form.upper()])
    matrices = {
        "d": np.array([lens, 0, 0, 0, 0]),
        "k": np.array([200.0, 0, 100, 0, 200, 60, 0, 0, 1]),
    }
    matrices |= {"r": np.eye(3).ravel(), "p": np.zeros(12)}
    info = {name.upper() if first else name: value for name, value in matrices.items()}
    info |= {
        "height": 120,
        "width": 200,
        "distortion_model": "plumb_bob",
        "binning_x": 0,
        "binning_y": 0,
    }
    info["roi"] = store.types["sensor_msgs/msg/RegionOfInterest"](0, 0, 0, 0, False)
    connections = {}

    def write(topic, kind, time_ns, values):
        kind = f"sensor_msgs/msg/{kind}"
        if topic not in connections:
            connections[topic] = writer.add_connection(topic, kind, typestore=store)
        stamp = store.types["builtin_interfaces/msg/Time"](*divmod(time_ns, 10**9))
        frame = depth_frame if topic == "/depth" else "camera"
        header = store.types["std_msgs/msg/Header"](*[0] * first, stamp, frame)
        message = store.types[kind](header=header, **values)
        writer.write(connections[topic], time_ns, serialize(message, kind))

    with writer:
        for number in range(COUNT):
            now, bgr = 10**12 + number * 40_000_000, picture(number)[..., ::-1].copy()
            jpeg = {"format": "rgb8; jpeg compressed bgr8", "data": cv2.imencode(".jpg", bgr)[1]}
            write("/info", "CameraInfo", now, info)
            write(topic, "Image", now, fields(bgr, "bgr8"))
            write("/jpeg", "CompressedImage", now, jpeg)
            write("/depth", "Image", now + lag_ns, fields(np.ones((120, 200), "f4"), "32FC1"))
    return path


@pytest.fixture(params=["ros1", "sqlite3", "mcap"])
def bag(request, tmp_path):
    return write_bag(tmp_path / "run", request.param)


@pytest.mark.parametrize("topic", ["/raw", "jpeg"])
def test_a_bag_is_watched_like_a_video(bag, topic):
    status, lines, errors = watch(bag, "--topic", topic)
    assert (status, errors) == (0, "")
    assert_follows_the_red_circle(lines)


def test_a_bag_with_depth_gives_positions(bag):
    _, lines, _ = watch(bag, "--topic", "/raw", "--depth-topic", "/depth")
    assert lines[-1]["object"]["position_m"] == pytest.approx((0.08, -0.12, 1), abs=0.005)


@pytest.mark.parametrize("options", [[], ["--topic", "/info"]])
def test_a_missing_or_wrong_topic_lists_the_image_topics(bag, options):
    status, _, errors = watch(bag, *options)
    assert status == 2
    assert "/depth, /jpeg, /raw" in errors


def test_a_cut_bag_is_told_from_the_normal_end(bag):
    file = bag if bag.is_file() else max(bag.iterdir(), key=lambda each: each.stat().st_size)
    file.write_bytes(file.read_bytes()[: file.stat().st_size // 2])
    status, _, errors = watch(bag, "--topic", "/raw")
    assert status == 2
    assert "cut short" in errors


@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        (
            {"depth_frame": "depth_optical"},
            "frame camera, but its depth or CameraInfo is in depth_optical",
        ),
        ({"lag_ns": 10**9}, "0.24 s after"),
        ({"topic": "/image", "lens": -0.3}, "--rectified or --raw"),
    ],
)
def test_depth_that_cannot_be_trusted_is_refused_with_the_cause(tmp_path, fault, cause):
    bag = write_bag(tmp_path / "run", "mcap", **fault)
    status, _, errors = watch(bag, "--topic", fault.get("topic", "/raw"), "--depth-topic", "/depth")
    assert status == 2
    assert cause in errors


@pytest.mark.parametrize(
    ("topic", "is_straight"), [("/image_rect_raw", True), ("/image_raw", False)]
)
def test_a_topics_name_says_whether_it_is_rectified(tmp_path, topic, is_straight):
    bag = write_bag(tmp_path / "run", "mcap", topic=topic, lens=-0.3)
    x = watch(bag, "--topic", topic, "--depth-topic", "/depth")[1][0]["object"]["position_m"][0]
    assert x == pytest.approx(-0.3 if is_straight else -0.311, abs=0.004)


def test_float_depth_is_restored_from_its_inverse():
    a, b, metres = 10100.0, -1009.0, np.array([[0.8, 2.5]])
    png = cv2.imencode(".png", np.append(a / metres + b, [[0]], axis=1).round().astype("u2"))[1]
    data = bytes(4) + np.array([a, b], "<f4").tobytes() + png.tobytes()
    depth = message_depth(SimpleNamespace(format="32FC1; compressedDepth png", data=data))
    assert depth[0] == pytest.approx([0.8, 2.5, 0], abs=0.001)


def test_depth_may_be_a_plain_png_but_not_rvl():
    data = cv2.imencode(".png", np.full((1, 2), 1234, np.uint16))[1].tobytes()
    assert message_depth(SimpleNamespace(format="png", data=data)).tolist() == [[1234] * 2]
    with pytest.raises(ValueError, match="RVL"):
        message_depth(SimpleNamespace(format="16UC1; compressedDepth rvl", data=bytes(40)))


def ffmpeg(*arguments):
    program = shutil.which("ffmpeg") or pytest.skip("ffmpeg is not on the PATH")
    subprocess.run([program, "-v", "error", *map(str, arguments)], check=True)
    return arguments[-1]


def test_whole_files_that_announce_more_frames_end_normally(tmp_path):
    long = ffmpeg("-i", video(tmp_path / "in.avi", 200), "-g", 250, tmp_path / "long.mp4")
    trimmed = ffmpeg("-ss", 5, "-i", long, "-c", "copy", tmp_path / "trimmed.mp4")
    sound = ffmpeg("-i", long, "-f", "lavfi", "-i", "sine=d=11", "-c:v", "copy", tmp_path / "a.mkv")
    assert [len(list(read_frames(path))) for path in (trimmed, sound)] == [75, 200]


@pytest.mark.parametrize("suffix", [".avi", ".mp4", ".mkv"])
def test_a_download_that_never_finished_is_told_from_the_normal_end(tmp_path, suffix):
    path = ffmpeg(
        "-i", video(tmp_path / "in.avi", 400), "-movflags", "faststart", tmp_path / f"a{suffix}"
    )
    data = path.read_bytes()
    path.write_bytes(data[: len(data) * 6 // 10].ljust(len(data), b"\0"))
    with pytest.raises(OSError, match="cut short or damaged"):
        list(read_frames(path))


@pytest.mark.parametrize("degrees", [0, 90])
def test_frames_are_upright_with_square_pixels(tmp_path, degrees):
    squeezed = ffmpeg(
        "-i", video(tmp_path / "in.avi"), "-vf", "scale=100:120,setsar=2", tmp_path / "a.mp4"
    )
    path = ffmpeg(
        "-i", squeezed, "-c", "copy", "-metadata:s:v", f"rotate={degrees}", tmp_path / "b.mp4"
    )
    rgb = next(read_frames(path)).rgb
    assert np.abs(rgb - np.rot90(picture(0), degrees // 90).astype(int)).mean() < 6


@pytest.mark.skipif(sys.platform == "win32", reason="limits the size of files")
@pytest.mark.parametrize("suffix", [".avi", ".mp4", ".mkv"])
def test_a_video_that_does_not_fit_on_the_disk_leaves_the_earlier_one(tmp_path, suffix):
    import resource

    source, out = video(tmp_path / "in.avi", 60), video(tmp_path / f"out{suffix}")
    earlier = out.read_bytes()
    done = subprocess.run(
        [sys.executable, "-B", "-m", "singleout", "watch", source, PHRASE, "--out", out],
        capture_output=True,
        text=True,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (20_000, 20_000)),
    )
    assert (done.returncode, out.read_bytes(), len(list(tmp_path.iterdir()))) == (2, earlier, 2)
    assert str(out) in done.stderr


@pytest.mark.parametrize("suffix", [".mkv", ".webm", ".avi", ".mp4", ".ts", ".flv"])
@pytest.mark.parametrize("filler", [bytes, np.random.default_rng(0).bytes])
def test_no_frame_is_lost_to_damage_in_silence(tmp_path, suffix, filler):
    whole = ffmpeg("-i", video(tmp_path / "in.avi", 30), "-g", 5, tmp_path / f"whole{suffix}")
    data, losses = whole.read_bytes(), 0
    assert len(list(read_frames(whole))) == 30
    for start in range(len(data) // 3, len(data) * 3 // 4, len(data) // 10):
        hole = filler(len(data) // 8)
        (path := tmp_path / f"a{suffix}").write_bytes(
            data[:start] + hole + data[start + len(hole) :]
        )
        status, lines, errors = watch(path)
        losses += len(lines) < 30
        assert len(lines) == 30 or (status == 2 and path.name in errors)
    assert losses


def test_frames_after_a_damaged_stretch_keep_their_numbers(tmp_path):
    data = (path := video(tmp_path / "in.mkv", 30)).read_bytes()
    start, lost = len(data) // 3, len(data) // 4
    path.write_bytes(data[:start] + bytes(lost) + data[start + lost :])
    status, lines, errors = watch(path)
    assert (status, lines[-1]["frame"], "damaged" in errors) == (2, 29, True)
    assert len(lines) < 30


def test_a_varying_rate_of_frames_is_no_damage(tmp_path):
    some = "-vf", r"select=lt(n\,5)+gt(n\,14)", "-fps_mode", "vfr"
    path = ffmpeg("-i", video(tmp_path / "in.avi"), *some, tmp_path / "a.mkv")
    assert [frame.number for frame in read_frames(path)] == list(range(10))


def test_a_message_is_a_picture():
    pixels = picture(0)[..., ::-1].tobytes()
    fields = {"height": 120, "width": 200, "step": 600, "is_bigendian": 0, "header": None}
    raw = SimpleNamespace(**fields, encoding="bgr8", data=array.array("B", pixels))
    png = cv2.imencode(".png", picture(0)[..., ::-1])[1].tobytes()
    compressed = SimpleNamespace(header=None, format="bgr8; png compressed bgr8", data=png)
    for scene in singleout.analyze(raw), *singleout.track([raw, compressed]):
        assert scene.resolve(PHRASE).object.centroid == pytest.approx((40.5, 36.5), abs=0.5)
