"""Render household objects on a table, with exact masks, in a few hundredths of a second.

Objects stand, lie, touch, hide and rest on one another. Some are glass. The table may end within
the picture, and may carry a mat. Everything is made from the seed: no data is read.

    python fitting/household.py SHEET.jpg
"""

import sys
from dataclasses import dataclass

import cv2
import numpy as np
import textures
from household_objects import KINDS, make

_INDEX_BITS = 24
_EMPTY = np.iinfo(np.int64).max


@dataclass(frozen=True)
class Camera:
    """`axes` are right, down and forward. The table's origin shows in the middle, at full size."""

    size: tuple[int, int]
    axes: np.ndarray
    focal: float

    @classmethod
    def random(cls, rng, size):
        tilt = np.radians(90 + min(rng.uniform(25, 100), 90))
        roll = cv2.Rodrigues(np.array([0, 0, rng.normal(0, 0.08)]))[0]
        axes = roll @ cv2.Rodrigues(np.array([tilt, 0, 0]))[0]
        return cls(size, np.float32(axes), max(size) * rng.uniform(1.3, 2.5))

    @property
    def matrix(self):
        """From a point to its column and row, each times its depth, and its depth."""
        width, height = self.size
        lens = [[self.focal, 0, width / 2], [0, self.focal, height / 2], [0, 0, 1]]
        return lens @ np.c_[self.axes, [0, 0, self.focal]]

    def project(self, points, shear=None):
        """Each point's pixel as a flat index, or one past the last if unseen, and its depth."""
        matrix = self.matrix if shear is None else self.matrix @ shear
        x, y, depth = cv2.split(cv2.transform(points[None], matrix))
        x, y, (width, height) = (x / depth)[0], (y / depth)[0], self.size
        seen = (x >= 0) & (x < width) & (y >= 0) & (y < height)
        return np.where(seen, y.astype(int) * width + x.astype(int), width * height), depth[0]


def _pose(sheets, kind, rng):
    """The sheets stood up or laid down at the origin, and how far they reach across and up."""
    if kind not in ("cutout", "bowl", "banana") and rng.random() < 0.3:
        sheets = [sheet.moved((np.pi / 2, 0, 0)) for sheet in sheets]
    turn = rng.uniform(0, 2 * np.pi)
    sheets = [sheet.moved((0, 0, turn)) for sheet in sheets]
    sample = np.concatenate([sheet.points[::4, ::4].reshape(-1, 3) for sheet in sheets])
    low, high = sample.min(axis=0), sample.max(axis=0)
    return sheets, -np.append((low + high)[:2] / 2, low[2]), np.mean((high - low)[:2]) / 2, high[2]


def _arrange(rng, side):
    """Each object's sheets, in place on the table."""
    usual = side * rng.triangular(0.03, 0.11, 0.23)
    count = rng.integers(3, 5 + min(1.4 * side / usual, 26))
    shares = np.divide(list(KINDS.values()), sum(KINDS.values()))
    alike, crowding = rng.random() < 0.15, rng.uniform(0, 0.9)
    things, spots = [], []
    for _ in range(count):
        if not things or not alike:
            kind = str(rng.choice(list(KINDS), p=shares))
        if not things or rng.random() < 0.85:
            base = textures.color(rng)
        size = usual * rng.uniform(0.6, 1.35)
        sheets, origin, reach, top = _pose(make(kind, size, base, rng), kind, rng)
        for _ in range(8):
            place = np.append(side * rng.uniform([-0.4, -0.5], [0.4, 0.35]), 0)
            if spots and rng.random() < crowding:
                beside, its_reach, its_top = spots[rng.integers(len(spots))]
                turn = rng.uniform(0, 2 * np.pi)
                heading = np.array([np.cos(turn), np.sin(turn), 0])
                place = beside * [1, 1, 0] + heading * (reach + its_reach) * rng.uniform(0.8, 1.1)
                if rng.random() < 0.08 and its_top < 2 * usual:
                    place = (beside + place) / 2 * [1, 1, 0] + [0, 0, its_top]
                    break
            if all(np.hypot(*(place - at)[:2]) > 0.78 * (reach + far) for at, far, _ in spots):
                break
        else:
            continue
        things.append([sheet.moved(shift=origin + place) for sheet in sheets])
        spots.append((place, reach, top + origin[2] + place[2]))
    return things


def _table(rng, camera):
    """The picture without its objects, and where the table shows in it."""
    side = max(camera.size)
    to_picture = camera.matrix[:, [0, 1, 3]]

    def laid(texture):
        turn = rng.choice([0, 90, rng.uniform(0, 180)])
        place = cv2.getRotationMatrix2D((0, 0), turn, side / 256 * rng.uniform(0.8, 1.8))
        place[:, 2] = rng.uniform(-side, side, 2)
        warp = to_picture @ np.r_[place, [[0, 0, 1]]]
        return cv2.warpPerspective(texture, warp, camera.size, borderMode=cv2.BORDER_REFLECT)

    def rectangle(reaches):
        left, near, right, far = side * reaches
        corners = np.array([[[-left, -near], [right, -near], [right, far], [-left, far]]])
        corners = cv2.transform(corners, cv2.getRotationMatrix2D((0, 0), rng.normal(0, 12), 1))
        outline = cv2.perspectiveTransform(corners, to_picture).astype(np.int32)
        return cv2.fillPoly(np.zeros(camera.size[::-1], np.uint8), outline, 1) > 0

    picture, table = laid(textures.surface(rng)), np.ones(camera.size[::-1], bool)
    if rng.random() < 0.12:
        mat = rectangle(rng.uniform(0.28, 0.5, 4))
        picture[mat] = laid(textures.surface(rng))[mat]
    if rng.random() < 0.6:
        table = rectangle(rng.uniform([0.35, 0.45, 0.35, 0.25], [0.9, 0.9, 0.9, 0.7]))
        picture[~table] = cv2.resize(textures.room(rng), camera.size)[~table]
    return picture, table


def _shadows(rng, camera, points, lights):
    """The share of the light that reaches the table at each pixel."""
    width, height = camera.size
    lit = np.ones((height, width), np.float32)
    for light, depth in zip([*lights, np.array([0, 0, 1])], (0.55, 0.25, 0.5), strict=True):
        shear = np.eye(4)
        shear[:3, 2] -= light / light[2]
        shade = np.zeros(width * height + 1, np.float32)
        shade[camera.project(points, shear)[0]] = 1
        shade = cv2.dilate(shade[:-1].reshape(height, width), np.ones((2, 2)))
        softness = width * np.exp(rng.uniform(-5.5, -3.3))
        lit *= 1 - rng.uniform(0, depth) * cv2.GaussianBlur(shade, (0, 0), softness)
    return lit[..., None]


def _unit(vectors):
    return vectors / (np.linalg.norm(vectors, axis=-1, keepdims=True) + 1e-9)


def _seen_points(camera, sheets, points):
    """The pixels that show an object, and at each the sheet, the normal and the colour."""
    pixels, depth = camera.project(points)
    nearest = np.full(np.prod(camera.size) + 1, _EMPTY)
    np.minimum.at(nearest, pixels, (16 * depth).astype(int) << _INDEX_BITS | np.arange(len(depth)))
    shown = np.flatnonzero(nearest[:-1] < _EMPTY)
    index = nearest[shown] & (1 << _INDEX_BITS) - 1
    rows, columns = np.array([sheet.points.shape[:2] for sheet in sheets]).T
    starts = np.cumsum(rows * columns) - rows * columns
    which = np.searchsorted(starts, index, side="right") - 1
    rows, columns = rows[which], columns[which]
    row, column = np.divmod(index - starts[which], columns)
    index = index - (column == columns - 1) - columns * (row == rows - 1)
    normals = np.cross(points[index + 1] - points[index], points[index + columns] - points[index])
    atlas = np.array([cv2.resize(sheet.texture, (64, 64)) for sheet in sheets])
    return shown, which, _unit(normals), atlas[which, 64 * row // rows, 64 * column // columns]


def render(seed, size=(200, 200)):
    """An sRGB picture, and each pixel's object, counted from 1 with 0 for none."""
    rng = np.random.default_rng(seed)
    camera, things = Camera.random(rng, size), _arrange(rng, min(size))
    sheets = [sheet for thing in things for sheet in thing]
    points = np.concatenate([sheet.points.reshape(-1, 3) for sheet in sheets])
    lights = _unit(np.c_[rng.normal([0, -0.2], 0.6, (2, 2)), [1, 1]])
    picture, table = _table(rng, camera)
    picture *= np.where(table[..., None], _shadows(rng, camera, points[::3].copy(), lights), 1)
    sheen = cv2.resize(textures.noise(rng, 3, side=32), size).clip(min=0)
    picture += rng.choice([0, 0.05, 0.15]) * sheen[..., None]

    shown, which, normals, albedo = _seen_points(camera, sheets, points)
    owner = np.repeat(np.arange(len(things)), [len(thing) for thing in things])[which]
    facing = normals @ camera.axes[2]
    normals *= -np.sign(facing)[:, None]
    ambient = rng.uniform(0.15, 0.6)
    light = ambient + (1 - ambient) * np.maximum(normals @ lights.T, 0) @ [0.8, 0.4]
    shine = np.maximum(normals @ _unit(lights[0] - camera.axes[2]), 0) ** rng.uniform(20, 150)
    gloss = rng.choice([0, 0.15, 0.6], len(things))[owner]
    colors = albedo * light[:, None] ** 0.6 + (gloss * shine)[:, None]
    flat = picture.reshape(-1, 3)
    glass = (rng.random(len(things)) < 0.06)[owner]
    glints = 0.12 + 0.6 * (1 - np.abs(facing)) ** 2 + 0.5 * shine
    opacity = (glints * rng.uniform(0.4, 1.2)).clip(0, 1)[glass, None]
    colors[glass] = flat[shown[glass]] * (1 - opacity) + opacity * albedo[glass, :1].clip(0) ** 0.5
    flat[shown] = colors
    owners = np.zeros(size[::-1], np.uint8)
    owners.flat[shown] = owner + 1
    return _developed(rng, picture), cv2.medianBlur(owners, 3)


def _developed(rng, picture):
    """Uneven and tinted light, a soft lens and a noisy sensor."""
    height, width = picture.shape[:2]
    uneven = cv2.resize(textures.noise(rng, 2, side=16), (width, height))[..., None]
    gain = np.float32(255 * rng.uniform(0.75, 1.2) * np.exp(rng.normal(0, 0.04, 3)))
    picture = cv2.GaussianBlur(picture * gain * (1 + 0.08 * uneven), (0, 0), rng.uniform(0.3, 0.8))
    picture += rng.uniform(0, 3) * rng.standard_normal((height, width, 1), np.float32)
    return picture.clip(0, 255).astype(np.uint8)


if __name__ == "__main__":
    rows = [np.hstack([render(8 * row + k)[0] for k in range(8)]) for row in range(5)]
    cv2.imwrite(sys.argv[1], np.vstack(rows)[..., ::-1])
