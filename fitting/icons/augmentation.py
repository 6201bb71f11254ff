"""A glyph as a screen might show it, and the box that a finder might give it."""

import colorsys
import random
from functools import cache

import cv2
import numpy as np
from families import CELL_PX

SCENE_PX = 64
MIDDLE = SCENE_PX // 2
# The share of glyphs that are shown as large and sharp as a phone shows them.
CRISP = 0.15

Colour = tuple[float, ...]


def shown(cell: np.ndarray, is_plain: bool, rng: random.Random) -> tuple[np.ndarray, list[int]]:
    """A small RGB picture of an RGBA cell. A plain glyph may be of any colour."""
    ground = _colour(rng, vivid=0.15)
    scene = _filled(ground)
    has_face = rng.random() < 0.17
    scale = rng.uniform(0.55, 0.9) if has_face else rng.uniform(0.95, 1.05)
    if has_face:
        ground, box = _add_face(scene, ground, rng)
    elif rng.random() < 0.06:
        _shade(scene, ground, rng)
    ink = _apart(ground, rng)
    if rng.random() < 0.1 and not has_face:
        _add_neighbour(scene, ink, rng)
    scene, tight = _with_glyph(scene, cell, ink if is_plain else None, scale, rng)
    if not has_face or rng.random() < 0.15:
        box = tight
    if rng.random() < 0.04:
        _add_badge(scene, box, rng)
    side, least = SCENE_PX, 26 if has_face else 18
    if rng.random() > CRISP:
        side = round(least * (SCENE_PX / least) ** rng.random())
        scene = _degraded(scene, side, rng)
    slack = rng.choice([0.03, 0.06, 0.12]) * max(box[2] - box[0], box[3] - box[1])
    off = [
        edge + way * slack * rng.uniform(-0.8, 1)
        for edge, way in zip(box, (-1, -1, 1, 1), strict=True)
    ]
    return scene, [round(edge * side / SCENE_PX) for edge in off]


def _filled(colour: Colour) -> np.ndarray:
    scene = np.empty((SCENE_PX, SCENE_PX, 3), np.uint8)
    return cv2.rectangle(scene, (0, 0), (SCENE_PX, SCENE_PX), colour, cv2.FILLED)


def _colour(rng: random.Random, vivid: float) -> Colour:
    """With the chance `vivid`, a strong colour. Otherwise nearly white, nearly black or grey."""
    if rng.random() < vivid:
        saturation, value = rng.uniform(0.4, 1), rng.uniform(0.45, 1)
    else:
        value = rng.choice([1, rng.uniform(0.85, 1), rng.uniform(0, 0.25), rng.random()])
        saturation = rng.choice([0, 0.15]) * rng.random()
    return colorsys.hsv_to_rgb(rng.random(), saturation, 255 * value)


def _apart(ground: Colour, rng: random.Random) -> Colour:
    least = 3 * rng.choice([25, 70, 70, 100])
    while True:
        ink = _colour(rng, vivid=0.25)
        if abs(sum(ink) - sum(ground)) >= least:
            return ink


def _add_face(scene: np.ndarray, ground: Colour, rng: random.Random) -> tuple[Colour, list[int]]:
    """A disc, a ring or a rounded square, as buttons and apps have. Gives its colour and box."""
    half, radius = 29, rng.choice([29, 29, 29, 14, 12, 6, 2])
    face = _colour(rng, vivid=0.6)
    if rng.random() < 0.2:
        _rounded(scene, half, radius, _apart(ground, rng))
        face, half = ground, half - rng.randint(1, 4)
    _rounded(scene, half, min(radius, half), face)
    if face != ground and rng.random() < 0.25:
        shaded = _filled(face)
        _shade(shaded, face, rng)
        cv2.copyTo(shaded, _face_mask(half, min(radius, half)), scene)
    return face, [MIDDLE - 29] * 2 + [MIDDLE + 30] * 2


@cache
def _face_mask(half: int, radius: int) -> np.ndarray:
    beyond = np.abs(np.arange(SCENE_PX) - MIDDLE) - (half - radius)
    return (np.hypot(*np.meshgrid(*[beyond.clip(0)] * 2)) <= radius + 0.4).view(np.uint8)


def _rounded(scene: np.ndarray, half: int, radius: int, colour: Colour) -> None:
    cv2.copyTo(_filled(colour), _face_mask(half, radius), scene)


def _shade(scene: np.ndarray, colour: Colour, rng: random.Random) -> None:
    """A gradient, or the blotches of a blurred wallpaper."""
    across, reach = rng.choice([1, 2, 3]), rng.uniform(8, 35)
    steps = np.array([rng.uniform(-reach, reach) for _ in range(3 * across)]).reshape(3, across, 1)
    cv2.resize((steps + colour).clip(0, 255).astype(np.uint8), scene.shape[:2], scene)


def _add_neighbour(scene: np.ndarray, ink: Colour, rng: random.Random) -> None:
    """The edge of a caption, a caret or a rule."""
    near, start = rng.choice([rng.randint(0, 6), rng.randint(57, 63)]), rng.randint(-20, 35)
    ends = [(near, start), (near, start + rng.choice([8, 20, 90]))]
    way = rng.choice([1, -1])
    cv2.line(scene, ends[0][::way], ends[1][::way], ink, rng.randint(1, 4))


def _add_badge(scene: np.ndarray, box: list[int], rng: random.Random) -> None:
    x, y, radius = box[2] - rng.randint(0, 7), box[1] + rng.randint(0, 7), rng.randint(6, 13)
    cv2.circle(scene, (x, y), radius, rng.choice([(235, 60, 50), _colour(rng, 1)]), cv2.FILLED)
    if radius > 8:
        digit = str(rng.randint(1, 9))
        cv2.putText(scene, digit, (x - 4, y + 5), cv2.FONT_HERSHEY_SIMPLEX, 0.5, (255,) * 3)


def _with_glyph(
    scene: np.ndarray, cell: np.ndarray, ink: Colour | None, scale: float, rng: random.Random
) -> tuple[np.ndarray, list[int]]:
    """The scene with the glyph on it, bolder or thinner and a little stretched, and its box."""
    layer = cell if ink is None else _reweighted(cv2.extractChannel(cell, 3), rng)
    width, height = (round(CELL_PX * scale * rng.uniform(0.88, 1.06)) for _ in range(2))
    layer = cv2.resize(layer, (width, height))
    left, top = ((SCENE_PX - side) // 2 + rng.randint(-1, 1) for side in (width, height))
    if ink is None:
        alpha, paint = cv2.extractChannel(layer, 3), cv2.cvtColor(layer, cv2.COLOR_RGBA2RGB)
    else:
        alpha, paint = layer, _filled(ink)[:height, :width]
    under, cover = scene[top : top + height, left : left + width], alpha * np.float32(1 / 255)
    under[:] = cv2.blendLinear(paint, under, cover, 1 - cover)
    x, y, width, height = cv2.boundingRect(alpha)
    return scene, [left + x, top + y, left + x + width, top + y + height]


def _reweighted(alpha: np.ndarray, rng: random.Random) -> np.ndarray:
    chance = rng.random()
    if chance < 0.12:
        return cv2.dilate(alpha, np.ones((rng.randint(2, 3),) * 2, np.uint8))
    if chance < 0.35:
        thinner = cv2.erode(alpha, np.ones((rng.randint(2, 3),) * 2, np.uint8))
        return thinner if cv2.sumElems(thinner)[0] > 0.35 * cv2.sumElems(alpha)[0] else alpha
    return alpha


def _degraded(scene: np.ndarray, side: int, rng: random.Random) -> np.ndarray:
    """Made small, and perhaps blurred or compressed."""
    blur = SCENE_PX / side * rng.choice([0.8, 1, 1, 1.6])
    if blur > 1.5:
        scene = cv2.blur(scene, (round(blur),) * 2)
    scene = cv2.resize(scene, (side, side))
    if rng.random() < 0.15:
        _, packed = cv2.imencode(".jpg", scene, [cv2.IMWRITE_JPEG_QUALITY, rng.randint(40, 90)])
        scene = cv2.imdecode(packed, cv2.IMREAD_COLOR)
    return scene
