import numpy as np
import pytest

import singleout
from fixtures.flat.draw import BLACK, BLUE, RED, Canvas


@pytest.fixture(scope="module")
def look(tmp_path_factory):
    file = tmp_path_factory.mktemp("words") / "both.toml"
    file.write_text('extends = ["english", "orientation"]')
    return lambda canvas: singleout.analyze(canvas.pixels(), vocabulary=file)


def arrow(shaft=0.25, head=0.7, neck=0.2):
    """One that points up."""
    side = np.array([-1 + shaft * 1j, neck + shaft * 1j, neck + head * 1j])
    return -1j * np.array([*side.conj(), 1, *side[::-1]])


def row(shape, turns):
    canvas = Canvas(120 * len(turns), 120)
    for index, turn_deg in enumerate(turns):
        canvas.add(shape, 60 + 120 * index, 60, 45, BLUE, turn_deg=turn_deg)
    return canvas


@pytest.mark.parametrize(
    "shape", ["triangle", "pentagon", arrow(), arrow(0.06, 0.3, 0.5), arrow(0.45, 0.9, 0)]
)
def test_a_pointed_shape_points_each_way(look, shape):
    scene = look(row(shape, [0, 90, 180, 270]))
    noun = shape if isinstance(shape, str) else "arrow"
    for index, way in enumerate(["up", "right", "down", "left"]):
        for phrase in f"the {noun} pointing {way}", f"the {way}-facing {noun}":
            assert scene.resolve(phrase).index == index, phrase


@pytest.mark.parametrize("shape", ["triangle", "heart", "star", "trapezoid"])
def test_upright_sideways_and_upside_down(look, shape):
    scene = look(row(shape, [180, 0, 90]))
    words = ["upside down", "upright", "sideways"]
    assert [scene.resolve(f"the {word} {shape}").index for word in words] == [0, 1, 2]


@pytest.mark.parametrize("shape", ["rectangle", "ellipse"])
def test_an_oblong_is_horizontal_vertical_or_tilted(look, shape):
    scene = look(row(shape, [0, 90, 40]))
    words = ["horizontal", "lying", "vertical", "upright", "tilted"]
    assert [scene.resolve(f"the {word} {shape}").index for word in words] == [0, 0, 1, 1, 2]


def test_a_square_can_be_tilted_and_a_circle_cannot(look):
    scene = look(row("square", [0, 20, 0]).add("circle", 300, 60, 55, BLUE))
    assert scene.resolve("the tilted one").index == 1
    assert scene.resolve("the one pointing left").verdict == "no_match"


def test_hollow_and_filled_are_understood_and_said(look):
    canvas = Canvas(480, 120).add("circle", 60, 60, 40, RED).add("circle", 180, 60, 38, line=RED)
    canvas.add("square", 300, 60, 40, RED, line=BLACK).add("circle", 420, 60, 40, RED)
    scene = look(canvas)
    assert scene.resolve("the hollow one").index == 1
    assert scene.resolve("the filled square").index == 2
    assert scene.describe(1).text == "the hollow circle"


def test_a_description_says_which_way_an_arrow_points(look):
    scene = look(row(arrow(), [0, 0, 270, 0, 0, 0]))
    text = scene.describe(2).text
    assert "pointing" in text
    assert scene.resolve(text).index == 2
