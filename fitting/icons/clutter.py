"""What is taken for an icon and is none: scribbles, scraps of text and patches of photographs."""

import random
import string
from pathlib import Path

import cv2
import matplotlib
import numpy as np
from families import CELL_PX
from PIL import Image, ImageDraw, ImageFont
from skimage import data

# All are in the public domain or under CC0.
PHOTOS = [data.astronaut, data.chelsea, data.coffee, data.rocket, data.hubble_deep_field]
FONTS = ["DejaVuSans", "DejaVuSans-Bold", "DejaVuSerif", "DejaVuSansMono", "STIXGeneral", "cmss10"]
# Alone, these are the icons for bold, font, close and the like.
ICON_LETTERS = set("ABHIOSTUXilox0")


def clutter(count: int, rng: random.Random) -> np.ndarray:
    """Cells as `families.drawn` gives them, `count` of each kind."""
    photos = [read() for read in PHOTOS]
    folder = Path(matplotlib.get_data_path()) / "fonts" / "ttf"
    fonts = [ImageFont.truetype(folder / f"{name}.ttf", 32) for name in FONTS]
    cells = [_patch(rng.choice(photos), rng) for _ in range(count)]
    inks = [_scribble(rng) for _ in range(count)] + [
        _scrap(rng.choice(fonts), rng) for _ in range(count)
    ]
    return np.stack(cells + [np.dstack([0 * ink] * 3 + [ink]) for ink in inks])


def _patch(photo: np.ndarray, rng: random.Random) -> np.ndarray:
    side = rng.randint(CELL_PX, 280)
    y, x = (rng.randint(0, length - side) for length in photo.shape[:2])
    patch = cv2.resize(photo[y : y + side, x : x + side], (CELL_PX, CELL_PX))
    disc = cv2.circle(
        np.zeros(patch.shape[:2], np.uint8), (CELL_PX // 2,) * 2, CELL_PX // 2 - 1, 255, -1
    )
    order = rng.choice([[0, 1, 2], rng.sample(range(3), 3)])
    return np.dstack([patch[..., order], disc | np.uint8(rng.choice([0, 255]))])


def _scribble(rng: random.Random) -> np.ndarray:
    points = np.array(
        [[rng.uniform(3, CELL_PX - 3) for _ in "xy"] for _ in range(rng.randint(6, 12))]
    )
    if rng.random() < 0.5:
        points = cv2.resize(points, (2, 80), interpolation=cv2.INTER_CUBIC)
    ink = np.zeros((CELL_PX, CELL_PX), np.uint8)
    return cv2.polylines(ink, [points.astype(np.int32)], False, 255, rng.randint(1, 4), cv2.LINE_AA)


def _scrap(font: ImageFont.FreeTypeFont, rng: random.Random) -> np.ndarray:
    alphabet = rng.choice([string.ascii_lowercase, string.ascii_uppercase, string.digits])
    text = "".join(rng.choices(alphabet, k=rng.choice([1, 2, 2, 3, 3, 4, 5])))
    if text in ICON_LETTERS:
        return _scrap(font, rng)
    left, top, right, bottom = font.getbbox(text := rng.choice([text, text, text.title()]))
    side = max(right - left, bottom - top) + 4
    image = Image.new("L", (side, side))
    ImageDraw.Draw(image).text(
        ((side - left - right) / 2, (side - top - bottom) / 2), text, 255, font
    )
    return np.asarray(image.resize((CELL_PX, CELL_PX), Image.Resampling.BILINEAR))
