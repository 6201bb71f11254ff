import io
import pickle

import cv2
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image, ImageDraw, ImageFilter, ImageFont

import singleout
from fixtures.flat import draw
from fixtures.flat.draw import BLACK, BLUE, GREEN, GREY, OUTLINES, RED, WHITE, YELLOW, Canvas
from singleout.scene.kind import Kind
from singleout.vision.detections import measure_detections
from singleout.vision.flat import find_shapes
from singleout.vision.flat.plain import find_plain
from singleout.vision.reading import read_image

TRIO = ["circle", "square", "triangle"]


def look(source, kind="auto"):
    picture = read_image(source.pixels() if isinstance(source, Canvas) else source)
    found = find_shapes(picture, Kind(picture.rgb, kind).is_photo)
    return found and measure_detections(picture.rgb, boxes=found)


def names(found):
    return [found.shape(index) for index in range(len(found))]


def trio(background=WHITE, colors=(RED, BLUE, GREEN), radius=40, **style):
    canvas = Canvas(360, 160, background)
    for x, name, color in zip((60, 180, 300), TRIO, colors, strict=True):
        canvas.add(name, x, 80, radius, color, **style)
    return canvas


def jpeg(pixels, quality=75):
    buffer = io.BytesIO()
    Image.fromarray(pixels).save(buffer, "JPEG", quality=quality)
    return buffer.getvalue()


def noisy(pixels, sigma):
    grain = np.random.default_rng(0).normal(0, sigma, pixels.shape)
    return (pixels + grain).clip(0, 255).astype(np.uint8)


@pytest.mark.parametrize(
    ("file", "expected"),
    [
        ("shapes", [*TRIO, "circle", "star", "circle"]),
        ("gallery", list(OUTLINES)),
        ("layers", ["pentagon", "triangle", "square", "circle", "circle", "square", "hexagon"]),
    ],
)
def test_the_fixtures_give_their_shapes_in_reading_order(file, expected):
    assert names(look(f"fixtures/flat/{file}.png")) == expected


BACKGROUNDS = {
    "white": WHITE,
    "dark": (48, 52, 62),
    "gradient": np.linspace(WHITE, (150, 170, 200), 160)[:, None],
    "panels": np.repeat([WHITE, GREY, (200, 220, 240)], 120, axis=0),
    "letterbox": np.pad(np.full(130, 255), 15)[:, None, None],
    "border": np.pad(np.full((158, 358), 255), 1)[..., None],
    "card": np.pad(np.full((140, 330), 255), [(10,), (15,)], constant_values=60)[..., None],
    "squared paper": 255 - 50 * (np.indices((160, 360)) % 20 == 0).any(axis=0)[..., None],
}


@pytest.mark.parametrize("background", BACKGROUNDS.values(), ids=BACKGROUNDS)
def test_a_background_is_no_object(background):
    found = look(trio(background))
    assert names(found) == TRIO
    assert found.rgb == pytest.approx(np.array([RED, BLUE, GREEN]), abs=1)


DAMAGE = {
    "jpeg": lambda pixels: jpeg(pixels, 50),
    "noise": lambda pixels: noisy(pixels * np.linspace(0.9, 1, 360)[:, None], 5),
    "blur": lambda pixels: Image.fromarray(pixels).filter(ImageFilter.GaussianBlur(2)),
    "dither": lambda pixels: Image.fromarray(pixels).convert("P"),
}


@pytest.mark.parametrize("damage", DAMAGE.values(), ids=DAMAGE)
def test_damage_changes_no_shape_and_little_area(damage):
    pixels = trio((240, 240, 240)).pixels()
    found = look(damage(pixels))
    assert names(found) == TRIO
    assert found.area_px == pytest.approx(look(pixels).area_px, rel=0.05)


def test_pale_shapes_are_found():
    pale = [(255, 255, 225), (242, 242, 242), (255, 232, 232)]
    found = look(trio(colors=pale))
    assert names(found) == TRIO
    assert found.rgb == pytest.approx(np.array(pale), abs=1)


def test_shapes_of_eight_pixels_are_found_and_named():
    assert names(look(trio(radius=4.6))) == TRIO


@pytest.mark.parametrize("background", [WHITE, BACKGROUNDS["gradient"]], ids=["plain", "gradient"])
def test_area_and_centre_are_finer_than_a_pixel(background):
    canvas = Canvas(360, 160, background)
    ImageDraw.Draw(canvas.image).rectangle([401, 202, 401 + 57, 202 + 53], fill=BLUE)
    found = look(canvas)
    assert found.area_px[0] == pytest.approx(14.5 * 13.5, rel=0.005)
    assert found.centroid_xy[0] == pytest.approx([107.5, 57.25], abs=0.05)


def test_the_quick_way_agrees_with_the_thorough_one():
    pixels = draw.gallery().pixels()
    quick = find_plain(pixels)
    pixels[0, 0] = 254
    assert find_plain(pixels) is None
    thorough = look(pixels)
    assert names(quick) == names(thorough)
    assert quick.xyxy.tolist() == thorough.xyxy.tolist()
    assert quick.area_px == pytest.approx(thorough.area_px, rel=0.01)
    assert quick.centroid_xy == pytest.approx(thorough.centroid_xy, abs=0.1)
    assert quick.rgb == pytest.approx(thorough.rgb, abs=0.5)
    for found in (quick, pickle.loads(pickle.dumps(quick)), thorough):
        for (x0, y0, x1, y1), mask, area in zip(
            found.xyxy, found.masks, found.area_px, strict=True
        ):
            assert mask.shape == (y1 - y0, x1 - x0)
            assert mask.sum() == pytest.approx(area, rel=0.03)


@pytest.mark.parametrize("line_px", [1, 3, 6])
def test_an_outline_belongs_to_its_shape_whose_colour_is_the_fill(line_px):
    found = look(trio(colors=[YELLOW] * 3, line=BLACK, line_px=line_px))
    assert names(found) == TRIO
    assert found.rgb == pytest.approx(np.array([YELLOW] * 3), abs=1)
    assert found.area_px[0] == pytest.approx(np.pi * (40 + line_px / 2) ** 2, rel=0.03)


def test_a_hollow_shape_has_the_colour_of_its_line():
    found = look(trio(colors=[None] * 3, line=RED))
    assert names(found) == TRIO
    assert found.rgb == pytest.approx(np.array([RED] * 3), abs=12)


def test_a_steep_gradient_does_not_break_up_a_shape():
    pixels = np.full((60, 60, 3), 255, np.uint8)
    pixels[18:42, 18:42] = np.linspace((255, 140, 0), (165, 90, 0), 24)[:, None]
    assert names(look(pixels)) == ["square"]


@pytest.mark.parametrize(("outer", "inner"), [(BLUE, WHITE), ((255, 0, 0), (0, 129, 0))])
def test_a_nested_shape_is_found_even_in_the_colour_or_lightness_around_it(outer, inner):
    found = look(
        Canvas(240, 240).add("square", 120, 120, 90, outer).add("circle", 120, 120, 6, inner)
    )
    assert names(found) == ["square", "circle"]
    assert found.rgb == pytest.approx(np.array([outer, inner]), abs=1)


def test_two_colours_equally_far_from_the_ground_are_two_objects():
    pixels = np.zeros((100, 200, 3), np.uint8)
    pixels[30:70, 40:80], pixels[30:70, 80:120] = (197, 0, 0), (0, 100, 0)
    assert names(look(pixels)) == ["square", "square"]


def test_squares_one_pixel_apart_are_separate():
    pixels = np.full((100, 100, 3), 211, np.uint8)
    for top in (38, 59, 80):
        pixels[top : top + 20, 40:60] = BLUE
    found = look(pixels)
    assert names(found) == ["square"] * 3
    assert found.area_px == pytest.approx([400] * 3, abs=2)


@pytest.mark.parametrize("name", ["circle", "square", "triangle", "hexagon", "star", "ellipse"])
def test_a_partly_hidden_shape_keeps_its_name(name):
    canvas = Canvas(240, 160).add(name, 90, 80, 50, RED, turn_deg=20)
    assert names(look(canvas.add("circle", 150, 80, 40, BLUE))) == [name, "circle"]


@pytest.mark.parametrize("name", ["circle", "square", "pentagon", "cross"])
def test_a_shape_cut_by_the_frame_keeps_its_name(name):
    assert names(look(Canvas(240, 200).add(name, 20, 100, 50, RED, turn_deg=25))) == [name]


def test_a_circle_that_fills_the_picture_is_an_object():
    assert names(look(Canvas(200, 200).add("circle", 100, 100, 100, RED))) == ["circle"]


@pytest.mark.parametrize("apart", [50, 70, 80])
def test_shapes_of_one_colour_are_parted_where_they_meet(apart):
    canvas = Canvas(320, 160)
    for index in range(3):
        canvas.add("circle", 70 + apart * index, 80, 40, RED)
    assert names(look(canvas)) == ["circle"] * 3


def test_rings_that_cross_are_two_circles():
    canvas = Canvas(300, 200).add("circle", 110, 100, 65, line=RED)
    found = look(canvas.add("circle", 190, 100, 65, line=BLUE))
    assert names(found) == ["circle"] * 2
    assert found.rgb == pytest.approx(np.array([RED, BLUE]), abs=25)


def test_arrows_in_a_row_are_neither_cut_up_nor_taken_for_text():
    arrow = [-1 - 0.25j, 0.2 - 0.25j, 0.2 - 0.7j, 1, 0.2 + 0.7j, 0.2 + 0.25j, -1 + 0.25j]
    canvas = Canvas(360, 300)
    for x, color in ((80, RED), (180, BLUE), (280, GREEN)):
        canvas.add(arrow, x, 150, 45, color)
    assert names(look(canvas)) == ["arrow"] * 3


@pytest.mark.parametrize("size", [12, 22, 44])
def test_text_and_rules_are_no_objects(size):
    page = Image.new("RGB", (560, 320), "white")
    page.paste(Image.fromarray(trio().pixels()), (0, 150))
    pen = ImageDraw.Draw(page)
    pen.text((20, 20), "Look for a good shape", "black", ImageFont.load_default(size))
    pen.line([20, 120, 500, 120], "black", 2)
    assert names(look(page)) == TRIO


def test_white_shapes_show_on_a_transparent_background():
    alpha = trio((0, 0, 0), [WHITE] * 3).pixels()[..., 0]
    found = look(np.dstack([np.full((160, 360, 3), 255, np.uint8), alpha]))
    assert names(found) == TRIO
    assert found.rgb == pytest.approx(np.full((3, 3), 255))


def test_bare_panels_are_themselves_the_objects():
    found = look(np.repeat([RED, GREEN, BLUE], 100, axis=0)[None].repeat(100, axis=0))
    assert names(found) == ["square"] * 3


def test_saturated_corners_leave_no_chips_in_a_jpeg():
    for shift in range(16):
        pixels = np.full((200, 200, 3), 255, np.uint8)
        pixels[20 + shift : 140 + shift, 22 + shift : 142 + shift] = (0, 72, 219)
        assert names(look(jpeg(pixels))) == ["square"]


def lit_ball():
    y, x = np.indices((320, 480))
    floor = (
        150 - 60 * np.exp(-((x - 290) ** 2 / 6000 + (y - 210) ** 2 / 1200)) - np.hypot(x, y) / 12
    )
    height = np.sqrt(np.maximum(1 - ((x - 240) ** 2 + (y - 160) ** 2) / 50**2, 0))
    ball = (0.3 + 0.7 * height)[..., None] * RED
    return np.where(height[..., None] > 0, ball, floor[..., None]).astype(np.uint8)


def test_shading_and_shadow_mark_a_photograph_unless_flat_is_forced():
    assert look(lit_ball()) is None
    assert "circle" in names(look(lit_ball(), kind="flat"))


def test_paper_shapes_on_an_unevenly_lit_table_are_flat_art():
    y, x = np.indices((360, 480))
    canvas = Canvas(480, 360, (40 + 10 * np.sin(x / 18) * np.cos(y / 22))[..., None])
    for index, name in enumerate(TRIO * 2):
        canvas.add(name, 90 + 150 * (index % 3), 90 + 180 * (index // 3), 50, YELLOW)
    assert names(look(noisy(canvas.pixels(), 2))) == TRIO * 2


@pytest.mark.parametrize("size", [(1, 1), (1, 20000), (20000, 1), (2, 3), (300, 400)])
def test_a_blank_picture_of_any_size_is_an_empty_scene(size):
    found = look(np.full((*size, 3), 200, np.uint8))
    assert len(found) == 0
    assert found.size == size[::-1]
    assert found.fits["circle"].shape == (0,)


def test_a_framed_checkerboard_is_one_patch_and_not_millions():
    board = np.uint8(255 * (np.indices((1500, 2000)).sum(axis=0) % 2))
    assert len(singleout.analyze(np.pad(board, 8)).objects) <= 1


def test_ten_thousand_dots_are_measured_and_more_are_refused():
    cell = cv2.circle(np.full((14, 14, 3), 255, np.uint8), (7, 7), 4, RED, -1)
    assert len(look(np.tile(cell, (100, 100, 1)))) == 10_000
    with pytest.raises(ValueError, match="more than 10,000 objects"):
        look(np.tile(cell, (101, 100, 1)))


def test_a_picture_searched_at_lower_resolution_is_measured_in_its_own_pixels():
    pixels = np.full((4100, 4000, 3), 250, np.uint8)
    pixels[0, 0], pixels[1000:1600, 2000:2600] = 249, BLUE
    found = look(pixels)
    assert found.xyxy.tolist() == [[2000, 1000, 2600, 1600]]
    assert found.area_px[0] == pytest.approx(600 * 600, rel=0.001)
    assert names(found) == ["square"]


@settings(max_examples=25, deadline=None, derandomize=True)
@given(st.integers(1, 40), st.integers(1, 40), st.integers(1, 8), st.integers(0, 2**32))
def test_any_mosaic_gives_boxes_inside_the_picture(height, width, block, seed):
    rng = np.random.default_rng(seed)
    palette = rng.integers(0, 256, (3, 3), np.uint8)
    tiles = rng.choice(3, (height, width), p=[0.7, 0.2, 0.1])
    found = look(palette[tiles].repeat(block, 0).repeat(block, 1)[:90, :90], kind="flat")
    assert (found.xyxy >= 0).all()
    assert (found.xyxy[:, 2:] <= found.size).all()
    assert np.isfinite(found.best_fits).all()


SHAPE = st.tuples(
    st.sampled_from(sorted(set(OUTLINES) - {"square"})),
    st.integers(24, 45),
    st.sampled_from([RED, GREEN, BLUE, YELLOW, BLACK, GREY]),
    st.integers(0, 359),
)


@settings(max_examples=20, deadline=None, derandomize=True)
@given(st.lists(SHAPE, min_size=1, max_size=3))
def test_mirroring_doubling_and_jpeg_change_no_shape(shapes):
    canvas = Canvas(360, 130)
    for index, (name, radius, color, turn_deg) in enumerate(shapes):
        canvas.add(name, 60 + 120 * index, 65, radius, color, turn_deg=turn_deg)
    pixels, expected = canvas.pixels(), [shape[0] for shape in shapes]
    found, mirrored = look(pixels), look(pixels[:, ::-1])
    doubled = look(Image.fromarray(pixels).resize((720, 260)))
    assert names(found) == names(mirrored)[::-1] == names(doubled) == expected
    assert names(look(jpeg(pixels))) == expected
    assert 360 - mirrored.centroid_xy[::-1, 0] == pytest.approx(found.centroid_xy[:, 0], abs=0.05)
    assert doubled.area_px == pytest.approx(4 * found.area_px, rel=0.03)
