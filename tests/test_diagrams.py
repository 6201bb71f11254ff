"""Drawn solids, and the ways in which a rival can go missing from flat art."""

import io
from pathlib import Path

import cv2
import numpy as np
import pytest
from PIL import Image, ImageDraw

import singleout
from fixtures.flat.draw import BLACK, BLUE, GREY, OUTLINES, RED, WHITE, YELLOW, Canvas
from singleout.vision.flat.kind import is_photograph

ARROW = [-1 - 0.25j, 0.2 - 0.25j, 0.2 - 0.7j, 1, 0.2 + 0.7j, 0.2 + 0.25j, -1 + 0.25j]


def seen(picture):
    scene = singleout.analyze(picture.pixels() if isinstance(picture, Canvas) else picture)
    return sorted(f"{thing.color} {thing.shape}" for thing in scene.objects)


def line(canvas, start, end, color, width):
    return canvas.add([start, end], 0, 0, 1, line=color, line_px=width)


def pair(shape):
    return Canvas(400, 200).add(shape, 100, 100, 50, RED).add(shape, 300, 100, 50, RED)


def cube(canvas, x, y, color, *, shades=(1, 1, 1), line=BLACK):
    left, right, down = -0.7 - 0.4j, 0.9 - 0.3j, 1j
    for shade, (a, b) in zip(shades, [(left, right), (right, down), (down, left)], strict=True):
        fill = tuple(int(shade * level) for level in color)
        canvas.add([0, a, a + b, b], x, y, 36, fill, line=line, line_px=1)
    return canvas


def jpeg(pixels):
    file = io.BytesIO()
    Image.fromarray(pixels).save(file, "JPEG", quality=85)
    return file.getvalue()


@pytest.mark.parametrize("style", [{}, {"shades": (1, 0.85, 0.7), "line": None}])
def test_three_faces_are_one_cube_and_a_hexagon_is_none(style):
    canvas = cube(cube(Canvas(400, 160), 70, 70, RED, **style), 200, 70, BLUE, **style)
    assert seen(canvas.add("hexagon", 330, 80, 36, RED)) == ["blue cube", "red cube", "red hexagon"]


def test_a_cube_behind_another_of_its_colour_is_still_one_cube():
    canvas = cube(cube(Canvas(240, 200), 100, 70, YELLOW), 135, 110, YELLOW)
    assert seen(canvas) == ["yellow cube"] * 2


def test_an_ellipse_on_a_wall_is_a_cylinder():
    top = OUTLINES["circle"].real + 0.35j * OUTLINES["circle"].imag
    wall = np.where(top.imag > 0, top + 1.8j, top)
    canvas = Canvas(200, 200).add(wall, 100, 60, 40, BLUE, line=BLACK, line_px=2)
    assert seen(canvas.add(top, 100, 60, 40, BLUE, line=BLACK, line_px=2)) == ["blue cylinder"]


def test_outlined_squares_in_a_stack_are_squares():
    canvas = Canvas(200, 200)
    for y in (52, 100, 148):
        canvas.add("square", 100, y, 30, YELLOW, line=BLACK, line_px=2)
    assert seen(canvas) == ["yellow square"] * 3


@pytest.mark.parametrize("shape", ["circle", "square"])
@pytest.mark.parametrize("width", [1, 3, 6, 10])
def test_shapes_joined_by_a_line_of_their_colour_are_found(shape, width):
    assert seen(line(pair(shape), 100 + 100j, 300 + 100j, RED, width)) == [f"red {shape}"] * 2


@pytest.mark.parametrize(
    ("shape", "color", "width"),
    [
        ("circle", BLACK, 2),
        ("circle", WHITE, 2),
        ("square", BLACK, 3),
        ("hexagon", BLUE, 2),
        ("star", BLACK, 2),
        ("cross", BLUE, 2),
        ("heart", WHITE, 2),
    ],
)
def test_a_shape_crossed_by_a_line_is_whole(shape, color, width):
    assert seen(line(pair(shape), 20 + 70j, 180 + 115j, color, width)) == [f"red {shape}"] * 2


def cut_and_whole(shape, color, width, rng):
    """Two alike, of which a line crosses the left one, at any angle and off its middle."""
    canvas, turn_deg = Canvas(520, 260), rng.uniform(0, 360)
    for x in (130, 390):
        if shape == "ring":
            canvas.add("circle", x, 130, 65, line=RED, line_px=8)
        else:
            canvas.add(ARROW if shape == "arrow" else shape, x, 130, 65, RED, turn_deg=turn_deg)
    along = np.exp(1j * rng.uniform(0, np.pi))
    middle = 130 + 130j + 1j * along * rng.uniform(-15, 15)
    return line(canvas, middle - 110 * along, middle + 110 * along, color, width)


@pytest.mark.parametrize("width", [1, 2, 5, 12, 24])
@pytest.mark.parametrize(
    "shape", ["star", "cross", "heart", "arrow", "ring", "triangle", "circle", "hexagon"]
)
def test_a_shape_that_a_line_or_a_band_cuts_keeps_its_twin_from_being_unique(shape, width):
    rng, name = np.random.default_rng(width), shape.replace("ring", "circle")
    for color in (BLACK, BLUE, YELLOW, GREY):
        scene = singleout.analyze(cut_and_whole(shape, color, width, rng).pixels())
        assert scene.resolve(f"the {name}").verdict != "unique"


@pytest.mark.parametrize("shape", ["circle", "square", "triangle"])
@pytest.mark.parametrize("shift", [12 + 8j, 20 + 20j, 24, 40 + 40j])
def test_an_overlapping_pair_keeps_a_third_from_being_unique(shape, shift):
    canvas = pair(shape).add(shape, 100 + shift.real, 100 + shift.imag, 50, RED)
    if shape == "square" and not shift.imag:
        assert seen(canvas) == ["red rectangle", "red square"]  # as anyone would see it
    else:
        assert singleout.analyze(canvas.pixels()).resolve(f"the {shape}").verdict == "ambiguous"


def test_a_clump_that_cannot_be_parted_is_a_rival_for_what_it_shows():
    canvas = pair("circle").add("circle", 140, 100, 50, RED).add("circle", 120, 135, 50, RED)
    scene = singleout.analyze(canvas.add("square", 220, 30, 25, RED).pixels())
    assert scene.resolve("the circle").verdict == "ambiguous"
    assert scene.resolve("the square").verdict == "unique"


@pytest.mark.parametrize("loss", [0.7, 1])
def test_a_shape_that_fades_into_the_page_keeps_its_colour(loss):
    pixels = pair("circle").pixels().astype(float)
    share = loss * np.linspace(0, 1, 100)[:, None]
    pixels[:, 50:150] += share * (255 - pixels[:, 50:150])
    assert seen(pixels.round().astype(np.uint8)) == ["red circle"] * 2


def test_a_soft_shadow_is_no_fading_shape():
    shadow = cv2.GaussianBlur(Canvas(200, 200).add("square", 106, 106, 50, BLACK).pixels(), None, 9)
    assert seen(Canvas(200, 200, 170 + shadow // 3).add("square", 100, 100, 50, RED)) == [
        "red square"
    ]


@pytest.mark.parametrize(("width", "dash_deg"), [(2, 9), (4, 16)])
def test_a_dashed_ring_is_a_circle(width, dash_deg):
    canvas = Canvas(200, 200)
    for start in range(0, 360, 24):
        ImageDraw.Draw(canvas.image).arc(
            [200, 200, 600, 600], start, start + dash_deg, RED, 4 * width
        )
    assert seen(canvas) == ["red circle"]


def test_a_large_square_that_holds_a_dot_is_an_object():
    canvas = Canvas(300, 200).add("square", 110, 100, 105, BLUE).add("circle", 110, 100, 12, RED)
    assert seen(canvas) == ["blue square", "red circle"]


def test_a_dense_grid_of_dots_in_a_jpeg_is_flat_art():
    cell = Canvas(24, 24).add("circle", 12, 12, 8, RED).pixels()
    assert (
        seen(jpeg(np.pad(np.tile(cell, (12, 12, 1)), [(5,), (5,), (0,)], "edge")))
        == ["red circle"] * 144
    )


def test_too_many_dots_to_see_in_a_thumbnail_are_refused():
    cell = cv2.circle(np.full((12, 12, 3), 255, np.uint8), (6, 6), 3, RED, -1)
    with pytest.raises(ValueError, match="more than 10,000 objects"):
        singleout.analyze(np.tile(cell, (150, 150, 1)))


def test_a_camera_frame_of_an_even_table_is_a_photograph():
    drawing = cube(Canvas(480, 360, (200, 195, 185)), 240, 170, RED, shades=(1, 0.8, 0.6)).pixels()
    noise = np.random.default_rng(0).normal(0, 2.5, drawing.shape)
    frame = (cv2.GaussianBlur(drawing, None, 1) + noise).clip(0, 255).astype(np.uint8)
    assert is_photograph(frame)
    assert not is_photograph(drawing)


def test_a_noun_for_a_shapes_job_holds_in_a_drawing_but_not_in_a_photograph():
    fixtures = Path(__file__).parent.parent / "fixtures"
    drawing = singleout.analyze(fixtures / "flat" / "shapes.png")
    assert drawing.resolve("the small red node").index == 5
    assert drawing.resolve("the red counters").verdict == "group"
    for noun in "sign", "signs", "marker", "node":
        assert singleout.analyze(fixtures / "table.jpg").resolve(
            f"the red {noun}"
        ).unknown_words == [noun]
