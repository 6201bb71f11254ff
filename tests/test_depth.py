import json

import cv2
import numpy as np
import PIL.Image
import pytest
from click.testing import CliRunner

import singleout
from singleout.cli import app

FOCAL = 500.0
K = np.array([[FOCAL, 0, 319.5], [0, FOCAL, 239.5], [0, 0, 1]])
RED, GREEN, BLUE = (220, 30, 30), (30, 160, 50), (30, 70, 220)


def render(*blocks):
    """Square blocks (x, y, z, side, colour), in metres, before a wall 3 m away."""
    image, depth = np.full((480, 640, 3), 235, np.uint8), np.full((480, 640), 3.0)
    for x, y, z, side, color in sorted(blocks, key=lambda block: -block[2]):
        left, right = (round(320 + FOCAL * (x + half) / z) for half in (-side / 2, side / 2))
        top, bottom = (round(240 + FOCAL * (y + half) / z) for half in (-side / 2, side / 2))
        image[top:bottom, left:right], depth[top:bottom, left:right] = color, z
    return image, depth


def look(image, depth, intrinsics=K):
    return singleout.analyze(image, depth=depth, intrinsics=intrinsics)


def place(found):
    assert found, found.explain()
    return pytest.approx(found.object.position_m, abs=0.003)


ONE = render((0.2, -0.1, 1.0, 0.1, RED))


@pytest.mark.parametrize("intrinsics", [K, K.ravel().tolist(), (FOCAL, FOCAL, 319.5, 239.5)])
@pytest.mark.parametrize("dtype", [np.uint16, np.int32, np.float32])
def test_every_form_of_depth_and_intrinsics_gives_the_same_position(intrinsics, dtype):
    image, depth = ONE
    scene = look(image, (depth * (1 if dtype is np.float32 else 1000)).astype(dtype), intrinsics)
    assert scene.objects[0].position_m == pytest.approx((0.2, -0.1, 1.0), abs=1e-4)
    assert scene.measurements.extent_m == pytest.approx([0.1], abs=1e-3)


def test_depth_may_be_a_16_bit_png(tmp_path):
    PIL.Image.fromarray((ONE[1] * 1000).astype(np.uint16)).save(tmp_path / "depth.png")
    assert look(ONE[0], tmp_path / "depth.png").objects[0].position_m[2] == pytest.approx(1)


@pytest.mark.parametrize("hole", [0, np.nan, np.inf, -1])
def test_holes_noise_and_misaligned_edges_do_not_move_a_position(hole):
    rng = np.random.default_rng(0)
    depth = np.roll(ONE[1], 6, axis=1) + rng.normal(0, 0.01, (480, 640))
    depth[rng.random(depth.shape) < 0.5] = hole
    assert place(look(ONE[0], depth).resolve("the red block")) == (0.2, -0.1, 1.0)


def test_a_hole_over_one_side_of_a_slanted_face_adds_no_bias():
    depth = ONE[1] + (np.arange(640) - 419.5) * 0.002
    depth[:, :416] = 0
    assert place(look(ONE[0], depth).resolve("the red block")) == (0.2, -0.1, 1.0)


@pytest.mark.parametrize("form", ["ring", "thin ring", "L", "C"])
@pytest.mark.parametrize("wall", [1.0, 3.0])
def test_the_position_is_on_the_object(form, wall):
    image = np.full((480, 640, 3), 235, np.uint8)
    if form == "L":
        image[100:300, 200:240] = image[260:300, 200:400] = RED
    else:
        cv2.ellipse(
            image,
            (320, 240),
            (60, 60),
            0,
            0,
            280 if form == "C" else 360,
            RED,
            8 if "thin" in form else 24,
        )
    x, y, z = look(image, np.where(image[..., 1] < 100, 1.0, wall)).objects[0].position_m
    column, row = round(319.5 + FOCAL * x / z), round(239.5 + FOCAL * y / z)
    assert z == pytest.approx(1)
    assert (image[row - 1 : row + 2, column - 1 : column + 2] == RED).all()


POINT = np.array([0.35, 0.20, 0.80])
LENS = np.array([-0.2, 0.05, 0.002, -0.001, 0])
P = np.array([[420.0, 0, 330, 0], [0, 420, 236, 0], [0, 0, 1, 0]])


def camera_info(d=0 * LENS, p=0 * P, roi=(0, 0, 0, 0), binning=0, model="plumb_bob"):
    typesys = pytest.importorskip("rosbags.typesys")
    types = typesys.get_typestore(typesys.Stores.ROS2_HUMBLE).types
    header = types["std_msgs/msg/Header"](types["builtin_interfaces/msg/Time"](0, 0), "color")
    x, y, width, height = roi
    region = types["sensor_msgs/msg/RegionOfInterest"](x, y, height, width, False)
    matrices = d, K.ravel(), np.eye(3).ravel(), p.ravel()
    return types["sensor_msgs/msg/CameraInfo"](
        header, 480, 640, model, *matrices, binning, binning, region
    )


def spot(xy):
    image = np.full((480, 640, 3), 235, np.uint8)
    return cv2.circle(
        image, np.rint(16 * np.ravel(xy)).astype(int).tolist(), 16 * 12, RED, -1, cv2.LINE_AA, 4
    )


def seen(d):
    return spot(cv2.projectPoints(POINT[None], np.zeros(3), np.zeros(3), K, d)[0])


FISHEYE = cv2.fisheye.projectPoints(POINT[None, None], np.zeros(3), np.zeros(3), K, LENS[:4])[0]
STEREO = P + np.array([[0, 0, 0, -42], [0] * 4, [0] * 4])


@pytest.mark.parametrize(
    ("image", "info", "rectified"),
    [
        (spot(P[:2] @ [*POINT, 1] / 0.8), {"d": LENS, "p": P}, True),
        (spot(STEREO[:2] @ [*POINT, 1] / 0.8), {"p": STEREO}, None),
        (seen(LENS), {"d": LENS, "p": P}, False),
        (spot(FISHEYE), {"d": LENS[:4], "model": "equidistant"}, False),
        (seen(None)[100:460, 200:620], {"roi": (200, 100, 420, 360)}, None),
        (cv2.resize(seen(None), (320, 240), interpolation=cv2.INTER_AREA), {"binning": 2}, None),
        (
            seen(LENS)[100:460:2, 200:620:2],
            {"d": LENS, "roi": (200, 100, 420, 360), "binning": 2},
            False,
        ),
    ],
    ids=["rectified", "stereo", "raw", "fisheye", "roi", "binned", "all"],
)
def test_a_camera_info_places_a_point_within_millimetres(image, info, rectified):
    depth = np.full(image.shape[:2], 800, np.uint16)
    scene = singleout.analyze(
        image, depth=depth, intrinsics=camera_info(**info), rectified=rectified
    )
    assert scene.objects[0].position_m == pytest.approx(POINT, abs=0.003)


@pytest.mark.parametrize(
    ("info", "cause"),
    [({"d": LENS}, "rectified=True or False"), ({"binning": 2}, "320 x 240 picture")],
)
def test_a_camera_info_that_does_not_settle_the_rays_is_refused(info, cause):
    with pytest.raises(ValueError, match=cause):
        look(*ONE, camera_info(**info))


@pytest.mark.parametrize(("dtype", "unit"), [(np.uint16, 0.00025), (np.float32, 0.001)])
def test_depth_may_be_in_other_units(dtype, unit):
    scene = singleout.analyze(
        ONE[0], depth=(ONE[1] / unit).astype(dtype), intrinsics=K, depth_unit=unit
    )
    assert scene.objects[0].position_m == pytest.approx((0.2, -0.1, 1.0), abs=1e-3)


@pytest.mark.parametrize(
    "command", [["find", "the red one"], ["score", "it", "--target", "0"], ["describe"]]
)
def test_the_commands_take_depth(command, tmp_path):
    PIL.Image.fromarray(ONE[0]).save(image := tmp_path / "a.png")
    PIL.Image.fromarray((ONE[1] * 4000).astype(np.uint16)).save(depth := tmp_path / "d.png")
    metric = [
        "--depth",
        str(depth),
        "--intrinsics",
        "500,500,319.5,239.5",
        "--depth-unit",
        "0.00025",
    ]
    result = CliRunner().invoke(app, [command[0], str(image), *command[1:], *metric, "--json"])
    assert json.loads(result.stdout)["objects"][0]["position_m"] == pytest.approx(
        (0.2, -0.1, 1), abs=1e-3
    )


def test_an_object_with_only_stray_readings_has_no_position():
    depth = np.where(cv2.erode((ONE[1] == 1).view(np.uint8), np.ones((5, 5))), 0, 3.0)
    depth[190, 420] = 3.0
    assert look(ONE[0], depth).objects[0].position_m is None


def test_an_empty_scene_takes_depth():
    assert look(*render()).resolve("the nearest block").verdict == "no_match"


@pytest.mark.parametrize(
    ("depth", "intrinsics", "cause"),
    [
        (ONE[1][::2, ::2], K, "aligned"),
        (ONE[1] * 1000, K, "depth_unit=0.001"),
        (ONE[0], K, "IMREAD_UNCHANGED"),
        (ONE[1].astype(np.uint8), K, "16-bit"),
        (ONE[1], K.T, "transposed"),
        (ONE[1], np.zeros(9), "calibrated"),
        (ONE[1], K[:2], "shape"),
        (ONE[1], {"fx": 1}, "got a dict"),
        (ONE[1], (1500, 1500, 960, 540), "this resolution"),
        (ONE[1], (0.8, 0.8, 0.5, 0.5), "in pixels"),
    ],
)
def test_bad_depth_or_intrinsics_are_refused_with_the_cause(depth, intrinsics, cause):
    with pytest.raises(ValueError, match=cause):
        look(ONE[0], depth, intrinsics)


# The big block is farthest away, so the small one looks larger.
SMALL, BIG, MIDDLE = (-0.25, 0.1, 0.6), (0.5, -0.3, 2.5), (0.0, 0.3, 1.2)
THREE = render((*SMALL, 0.06, RED), (*BIG, 0.2, RED), (*MIDDLE, 0.1, BLUE))


@pytest.mark.parametrize(
    ("phrase", "position"),
    [
        ("the big block", BIG),
        ("the smallest block", SMALL),
        ("the nearest block", SMALL),
        ("the second nearest block", MIDDLE),
        ("the farthest block", BIG),
        ("the red block in front of the blue block", SMALL),
        ("the block behind the blue one", BIG),
    ],
)
def test_words_for_size_and_distance_go_by_metres(phrase, position):
    assert place(look(*THREE).resolve(phrase)) == position


def test_a_hole_stops_only_the_phrases_and_questions_that_hinge_on_it():
    scene = look(THREE[0], np.where(THREE[1] == BIG[2], 0, THREE[1]))
    for phrase in ("the big block", "the nearest block", "the red block behind the blue one"):
        assert scene.resolve(phrase).needs == {"depth"}
    assert place(scene.resolve("the nearest blue block")) == MIDDLE
    assert scene.resolve("the red block").question == "The left one or the right one?"


def test_lookalikes_one_behind_the_other_are_told_apart_by_distance():
    found = look(*render((0, 0.06, 0.6, 0.1, RED), (0, -0.06, 1.5, 0.1, RED))).resolve("the block")
    assert found.question == "The front one or the back one?"
    assert place(found.answer("the back one")) == (0, -0.06, 1.5)
