"""Generated video of things on a table, with sensor noise, shadows and drifting light."""

import math
from dataclasses import dataclass
from functools import cache

import cv2
import numpy as np

COLORS = {
    "red": (205, 35, 35),
    "green": (40, 150, 60),
    "blue": (35, 70, 200),
    "yellow": (230, 200, 30),
    "purple": (125, 45, 165),
    "orange": (235, 125, 25),
}
# Paper shapes lie on a plain table, and shaded solids on a grained one.
SHAPES = {"paper": ("circle", "square", "triangle"), "solids": ("ball", "cube")}
SUPERSAMPLING = 4


@dataclass(frozen=True)
class Thing:
    shape: str
    rgb: tuple[int, int, int]
    radius: int


@cache
def sprite(thing):
    """Colour, cover and shadow, on a square with the thing's centroid in its middle."""
    half = 2 * thing.radius * SUPERSAMPLING
    y, x = (np.mgrid[-half:half, -half:half].astype(np.float32) + 0.5) / (half / 2)
    sides = {"square": 4, "triangle": 3, "cube": 6}.get(thing.shape)
    angle, reach = np.arctan2(x, y), np.hypot(x, y)
    if sides:
        turned = angle + (thing.shape != "cube") * math.pi / sides
        reach *= np.cos(turned % (2 * math.pi / sides) - math.pi / sides)
        reach /= {3: 0.62, 4: 0.87, 6: 0.92}[sides]
    shade = np.ones_like(x)
    if thing.shape == "ball":
        facing = np.sqrt(np.maximum(1 - reach**2, 0))
        shade = 0.5 + 0.55 * np.maximum(0.75 * facing - 0.4 * x - 0.5 * y, 0)
    elif thing.shape == "cube":
        shade = np.where(np.abs(angle) > 2 * math.pi / 3, 1.05, np.where(x < 0, 0.85, 0.65))
    size = (4 * thing.radius,) * 2
    cover, shade = (
        cv2.resize(np.float32(plane), size, interpolation=cv2.INTER_AREA)
        for plane in (reach < 1, shade)
    )
    cover = cv2.GaussianBlur(cover, (0, 0), 0.6)
    fall = round(0.2 * thing.radius)
    shadow = cv2.GaussianBlur(np.roll(cover, (fall, fall), (0, 1)), (0, 0), 0.15 * thing.radius)
    return shade[..., None] * np.float32(thing.rgb), cover, 1 - 0.3 * shadow


class Camera:
    """The light drifts by 15% and in colour, and a wide soft shadow sweeps to and fro."""

    def __init__(self, rng, style, size):
        self.rng, self.size = rng, size
        width, height = size
        table = np.ones((height, width, 1)) * rng.uniform(170, 205) * rng.uniform(0.96, 1.04, 3)
        if style == "solids":
            grain = cv2.resize(rng.normal(0, 0.035, (height // 5, width // 90)), size)
            table *= (1 + grain[..., None]) * (1.05, 0.97, 0.87)
        self.table = (table * np.linspace(0.88, 1, width)[:, None]).astype(np.uint8)
        self.phases = rng.uniform(0, 2 * math.pi, 5)
        self.noise = rng.normal(0, rng.uniform(2, 5), (height + 64, width + 64, 3))
        self.noise = self.noise.round().astype(np.int8)

    def shoot(self, number, placed, pillar=None):
        """Frame `number`, of (thing, (x, y)) from back to front, behind a `pillar` (x0, x1)."""
        width, height = self.size
        image = self.table.copy()
        for thing, (x, y) in placed:
            color, cover, shadow = sprite(thing)
            left, top = round(x) - 2 * thing.radius, round(y) - 2 * thing.radius
            window = image[max(top, 0) : top + len(cover), max(left, 0) : left + len(cover)]
            part = np.s_[max(-top, 0) : height - top, max(-left, 0) : width - left]
            under = window * (shadow * (1 - cover))[part][..., None]
            window[:] = (under + color[part] * cover[part][..., None]).clip(0, 255)
        if pillar:
            image[:, slice(*pillar)] = (95, 90, 85)
        drift = np.sin(self.phases + number / np.array([37, 61, 53, 71, 45]))
        sweep = np.exp(-(((np.linspace(-1, 1, width) - drift[4]) / 0.25) ** 2))
        light = (1 + 0.15 * drift[0]) * (1 + 0.03 * drift[1:4]) * (1 - 0.2 * sweep[:, None])
        lit = cv2.multiply(image, cv2.repeat(np.float32(light[None]), height, 1), dtype=cv2.CV_8U)
        x, y = self.rng.integers(0, 64, 2)
        return cv2.add(lit, self.noise[y : y + height, x : x + width], dtype=cv2.CV_8U)


def random_thing(rng, style, radii):
    color = list(COLORS.values())[rng.integers(len(COLORS))]
    return Thing(str(rng.choice(SHAPES[style])), color, int(rng.integers(*radii)))


def scatter(rng, count, size, spacing):
    """Places that are well apart."""
    cells = [(x, y) for x in range(size[0] // spacing) for y in range(size[1] // spacing)]
    return (rng.permutation(cells)[:count] + rng.uniform(0.4, 0.6, (count, 2))) * spacing
