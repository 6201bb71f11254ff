"""Renders, photographs and screens of any size, drawn from a seed."""

import cv2
import numpy as np
from footage import COLORS, Camera, random_thing, scatter
from PIL import Image, ImageDraw, ImageFont

CAPTIONS = ["Open", "Share", "Delete", "Settings", "Profile", "Search", "Cancel", "Help", "Upload"]


def render(rng, size, count):
    """Anti-aliased triangles, squares and circles on a plain ground."""
    image = np.full((*size[::-1], 3), 245, np.uint8)
    cell = int((size[0] * size[1] / count / 2) ** 0.5)
    cells = np.argwhere(np.ones((size[0] // cell, size[1] // cell)))
    for place in rng.permutation(cells)[:count]:
        corners = rng.choice([3, 4, 60])
        angles = (np.arange(corners) + 0.5) * 2 * np.pi / corners
        outline = rng.uniform(0.15, 0.4) * np.column_stack([np.sin(angles), np.cos(angles)])
        points = np.int32(16 * cell * (place + 0.5 + outline))
        cv2.fillPoly(image, [points], rng.choice([*COLORS.values()]).tolist(), cv2.LINE_AA, 4)
    return image


def photo(rng, size, count=8):
    """Shaded solids on a grained table, with sensor noise at full size."""
    things = [random_thing(rng, "solids", (30, 50)) for _ in range(count)]
    placed = zip(things, scatter(rng, count, (1280, 960), 200), strict=True)
    image = cv2.resize(Camera(rng, "solids", (1280, 960)).shoot(0, placed), size)
    return cv2.add(image, rng.integers(0, 6, image.shape, np.uint8))


def table(rng, size, pitch=(120, 24)):
    """A dense table of words and figures, no two cells alike."""
    image = Image.new("RGB", size, "white")
    pen, font = ImageDraw.Draw(image), ImageFont.load_default(13)
    for y in range(4, size[1] - pitch[1], pitch[1]):
        pen.line((0, y, size[0], y), "#dddddd")
        for x in range(8, size[0] - pitch[0], pitch[0]):
            pen.text((x, y + 5), f"{rng.choice(CAPTIONS)} {rng.integers(9999)}", "#222222", font)
    return np.array(image)


def screen(rng, size, count):
    """A column of captioned buttons, of which one says Save."""
    image = Image.new("RGB", size, "white")
    pen, pitch = ImageDraw.Draw(image), size[1] // count
    font = ImageFont.load_default(min(pitch // 3, 44))
    for row, caption in enumerate(rng.permutation(["Save", *rng.choice(CAPTIONS, count - 1)])):
        box = size[0] * 0.2, (row + 0.15) * pitch, size[0] * 0.8, (row + 0.85) * pitch
        pen.rounded_rectangle(box, 8, COLORS[rng.choice(["blue", "green", "purple"])])
        pen.text((size[0] / 2, (row + 0.5) * pitch), caption, "white", font, "mm")
    return np.array(image)
