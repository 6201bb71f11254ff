"""Small drawn scenes for the language tests."""

import cv2
import numpy as np

import singleout

RED, GREEN, BLUE, YELLOW = (220, 30, 30), (30, 160, 50), (30, 70, 220), (245, 210, 20)
BLACK, GRAY = (20, 20, 20), (130, 130, 130)
CORNERS = {"triangle": 3, "square": 4, "circle": 64}


def picture(*things, size=(600, 400)):
    """Each thing is (shape, rgb, x, y) or (shape, rgb, x, y, radius)."""
    image = np.full((size[1], size[0], 3), 255, np.uint8)
    for shape, rgb, x, y, *radius in things:
        angles = (np.arange(CORNERS[shape]) + 0.5) * 2 * np.pi / CORNERS[shape]
        points = (x, y) + (radius or [30])[0] * np.column_stack([np.sin(angles), np.cos(angles)])
        cv2.fillPoly(image, [np.int32(points * 16)], rgb, cv2.LINE_AA, shift=4)
    return image


def scene(*things, size=(600, 400), **options):
    return singleout.analyze(picture(*things, size=size), **options)


def row(*rgbs):
    """Equal circles of these colours, numbered from the left."""
    return scene(*(("circle", rgb, 80 + 110 * i, 200) for i, rgb in enumerate(rgbs)))


def grid(side):
    spots = [(50 + 70 * x, 50 + 70 * y) for y in range(side) for x in range(side)]
    return scene(*(("circle", BLACK, x, y, 15) for x, y in spots), size=(30 + 70 * side,) * 2)


def meant(found, phrase):
    """Where the one object that `phrase` means is, to the nearest 10 px; or else the verdict."""
    result = found.resolve(phrase)
    return tuple(round(v, -1) for v in result.object.centroid) if result else result.verdict
