import numpy as np
import pytest

from singleout.vision.click import click_point

Y, X = np.mgrid[:61, :61]
RADIUS = np.hypot(X - 30, Y - 30)


@pytest.mark.parametrize("mask", [(RADIUS > 20) & (RADIUS <= 30), (X < 11) | (Y >= 50)])
def test_the_click_lies_well_inside_a_ring_and_an_l(mask):
    x, y = click_point((100, 200, 161, 261), mask)
    column, row = int(x - 100), int(y - 200)
    assert mask[row - 2 : row + 3, column - 2 : column + 3].sum() == 25


def test_a_bar_is_clicked_in_its_middle():
    assert click_point((0, 0, 101, 11), np.ones((11, 101), bool)) == (50.5, 5.5)


@pytest.mark.parametrize(("rgb", "on_line"), [((200, 0, 0), True), ((255, 255, 255), False)])
def test_a_filled_mask_is_clicked_where_the_object_has_its_colour(rgb, on_line):
    image = np.full((61, 61, 3), 255, np.uint8)
    image[(RADIUS > 24) & (RADIUS <= 30)] = 200, 0, 0
    x, y = click_point((0, 0, 61, 61), RADIUS <= 30, image, rgb)
    assert (RADIUS[int(y), int(x)] > 24) == on_line
