import pickle
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays

from fixtures.flat.draw import BLUE, OUTLINES, RED, Canvas
from singleout.vision.measure import measure, reading_order
from singleout.vision.region import Region
from singleout.vision.shapes import SHAPES

KIN = [{"square", "rectangle", "diamond"}]


def region_of(mask):
    rows, columns = np.nonzero(mask)
    x0, y0, x1, y1 = columns.min(), rows.min(), columns.max() + 1, rows.max() + 1
    return Region((x0, y0, x1, y1), mask[y0:y1, x0:x1])


def measured(shape, radius=40, turn_deg=0):
    side = 3 * radius
    image = (
        Canvas(side, side).add(shape, side / 2, side / 2, radius, RED, turn_deg=turn_deg).pixels()
    )
    return measure(image, [region_of(image[..., 1] < 143)])


def test_a_ten_pixel_square_has_its_exact_area_centre_and_colour():
    image = np.zeros((40, 60, 3), np.uint8)
    image[5:15, 20:30] = BLUE
    found = measure(image, [region_of(image.any(axis=2))])
    assert found.size == (60, 40)
    assert found.area_px.tolist() == [100]
    assert found.centroid_xy.tolist() == [[25, 10]]
    assert found.rgb.round(6).tolist() == [list(BLUE)]
    assert found.shape(0) == "square"


def test_colour_leaves_out_the_blended_edge():
    assert measured("circle", radius=8).rgb[0] == pytest.approx(RED, abs=1)


def test_colour_comes_from_the_paint_where_there_is_some():
    image, paint = np.zeros((20, 20, 3), np.uint8), np.zeros((20, 20), bool)
    image[0], paint[0] = RED, True
    found = measure(image, [Region((0, 0, 20, 20), np.ones((20, 20), bool), paint)])
    assert found.rgb[0] == pytest.approx(RED)


@pytest.mark.parametrize("name", OUTLINES)
@pytest.mark.parametrize("turn_deg", [0, 17, 100, 253])
def test_a_shape_fits_its_own_name_at_any_turn_and_no_other(name, turn_deg):
    found = measured(name, turn_deg=turn_deg)
    assert found.shape(0) == name
    assert found.fits[name][0] > 0.9
    others = [other for other in SHAPES if other != name and not {name, other} <= KIN[0]]
    assert max(found.fits[other][0] for other in others) < 0.3


def test_a_square_is_a_rectangle_less_well_but_a_rectangle_is_no_square():
    assert 0.5 < measured("square").fits["rectangle"][0] < 0.7
    assert measured("rectangle").fits["square"][0] == 0


def test_a_square_is_a_diamond_only_when_it_stands_on_a_corner():
    assert measured("square").fits["diamond"][0] == 0
    assert measured("square", turn_deg=45).fits["diamond"][0] > 0.8


def test_roundness_falls_by_degrees_as_a_circle_is_squashed():
    circle = OUTLINES["circle"]
    fits = [measured(circle.real + 1j * circle.imag * k).fits["circle"][0] for k in (1, 0.87, 0.7)]
    assert fits[0] == 1
    assert 0.2 < fits[1] < 0.8
    assert fits[2] == 0


@pytest.mark.parametrize(
    ("corners", "name"),
    [
        ([-1 + 1j, 1 + 1j, -1 - 0.6j], "triangle"),
        ([-1 + 0.2j, -0.7 - 0.9j, 0.9 - 0.7j, 1.1 + 0.1j, 0.2 + 0.9j], "pentagon"),
        ([-1 - 1j, -0.3 - 1j, -0.3 + 0.3j, 1 + 0.3j, 1 + 1j, -1 + 1j], "object"),
        ([-1.2 + 0.4j, 0.7 + 0.4j, 1.2 - 0.4j, -0.7 - 0.4j], "object"),
        ([-0.6 - 0.6j, *(1.6 * np.exp(1j * np.linspace(0, np.pi / 2)) - 0.6 - 0.6j)], "object"),
    ],
    ids=["right triangle", "uneven pentagon", "L", "parallelogram", "quarter circle"],
)
def test_irregular_outlines_are_named_only_where_people_would(corners, name):
    assert measured(corners).shape(0) == name


def test_a_fit_does_not_depend_on_the_other_objects():
    image = (
        Canvas(700, 640).add("star", 320, 320, 300, RED).add("circle", 680, 20, 7, BLUE).pixels()
    )
    regions = [region_of(image[..., 2] < 143), region_of(image[..., 0] < 143)]
    for order in (regions, regions[::-1]):
        together = measure(image, order)
        for index, region in enumerate(order):
            alone = measure(image, [region])
            for name in SHAPES:
                assert together.fits[name][index] == pytest.approx(alone.fits[name][0], abs=1e-3)


@settings(max_examples=60, deadline=None, derandomize=True)
@given(st.lists(arrays(bool, array_shapes(min_dims=2, max_dims=2, max_side=14)), max_size=3))
def test_any_masks_get_finite_measures_and_fits_from_0_to_1(masks):
    regions = [Region((0, 0, mask.shape[1], mask.shape[0]), mask) for mask in masks]
    found = measure(np.zeros((16, 16, 3), np.uint8), regions)
    assert np.isfinite(np.column_stack([found.centroid_xy, found.area_px, found.rgb])).all()
    fits = np.array(list(found.fits.values()))
    assert fits.shape == (len(SHAPES), len(masks))
    assert ((fits >= 0) & (fits <= 1)).all()


def test_fits_can_be_pickled_unread_and_read_from_many_threads():
    found = pickle.loads(pickle.dumps(measured("heart")))
    with ThreadPoolExecutor(8) as pool:
        assert set(pool.map(found.shape, [0] * 16)) == {"heart"}


def test_reading_order_goes_by_rows_though_they_are_ragged():
    boxes = [(60, 52, 70, 62), (30, 3, 50, 23), (0, 50, 10, 60), (60, 0, 70, 20), (0, 8, 10, 18)]
    assert reading_order(boxes) == [4, 1, 3, 2, 0]
    assert reading_order([]) == []
