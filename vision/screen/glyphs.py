"""Reading characters that stand alone, with no neighbours to give their size or case."""

from collections.abc import Sequence

import cv2
import numpy as np

from singleout.vision.region import Image, Mask
from singleout.vision.screen import ink, ocr
from singleout.vision.screen.marks import Mark

MIN_HEIGHT_PX = 6
MIN_CONFIDENCE = 0.7
# The reader divides its confidence between characters that look alike.
LOOKALIKES = "0Oo9qg1lIJjCcSsUuVvWwXxZzPpKk"
# Over the height, where the strokes of a bold face meet. A star or an arrow is thicker.
MAX_THICKNESS = 0.34
# These look the same in both cases, but the small letter has the capital's stroke at three
# quarters of its height. In a regular face that makes its weight 0.13 to 0.15, against 0.11.
TWINS = "COSUVWXZ"
SMALL_OVER_CAPITAL = 1.1
REGULAR_CAPITAL = 0.112
BOLD_CAPITAL = 0.155
# Width over height: a zero is narrower than an O, and an O is narrower than a ring.
MAX_ZERO_ASPECT = 0.76
MAX_O_ASPECT = 0.985
SIGNS = "+-=?!%&#@$*/<>\u00d7\u00f7"


def read_glyphs(marks: Sequence[Mark]) -> list[str | None]:
    """The character that each mark is, if it is one."""
    likely = [index for index, mark in enumerate(marks) if _may_be_glyph(mark)]
    glyphs: list[str | None] = [None] * len(marks)
    for index, (text, confidence) in zip(
        likely, ocr.read([_card(marks[i]) for i in likely]), strict=True
    ):
        glyphs[index] = _by_outline(text if confidence >= _needed(text) else "", marks[index])
    glyphs = [_sign(mark) or glyph for mark, glyph in zip(marks, glyphs, strict=True)]
    weights = {index: _weight(marks[index]) for index in likely if glyphs[index]}
    capitals = [w for i, w in weights.items() if (glyphs[i] or "") in "ABDEFGHKMNPRTY2345689"]
    usual = float(np.median(capitals)) if capitals else REGULAR_CAPITAL
    if abs(usual / REGULAR_CAPITAL - 1) < 0.15:  # Letters differ by this much within one face.
        usual = REGULAR_CAPITAL
    for index, weight in weights.items():
        if (capital := (glyphs[index] or "").upper()) in TWINS:
            small = weight > SMALL_OVER_CAPITAL * usual and (capitals or weight < BOLD_CAPITAL)
            glyphs[index] = capital.lower() if small else capital
    return glyphs


def _needed(text: str) -> float:
    return MIN_CONFIDENCE / 2 if text in LOOKALIKES else MIN_CONFIDENCE


def _may_be_glyph(mark: Mark) -> bool:
    height, width = mark.region.mask.shape
    return (
        mark.plain
        and height >= MIN_HEIGHT_PX
        and width < 1.7 * height
        and len(ink.outlines(mark.region.mask)) <= 3
        and ink.thickness(mark.region.mask) < MAX_THICKNESS * height
    )


def _weight(mark: Mark) -> float:
    """Mean stroke width over height: a stroke's area is its width times half its perimeter."""
    zoom = 128 / len(mark.contrast)
    large = cv2.resize(np.pad(mark.contrast, 2), None, fx=zoom, fy=zoom)
    strokes = (large > mark.contrast.max() / 2).view(np.uint8)
    contours, _ = cv2.findContours(strokes, cv2.RETR_LIST, cv2.CHAIN_APPROX_NONE)
    perimeter = sum(cv2.arcLength(contour, True) for contour in contours)
    return 2 * np.count_nonzero(strokes) / max(perimeter, 1) / 128


def _card(mark: Mark) -> Image:
    """The mark in black on white, which is read better than yellow on white."""
    height = len(mark.contrast)
    dark = np.pad(mark.contrast / mark.contrast.max(), [(height // 3,) * 2, (height // 2,) * 2])
    return np.dstack([(255 - 255 * dark).astype(np.uint8)] * 3)


def _by_outline(text: str, mark: Mark) -> str | None:
    """Settle what the reader cannot without a word around it: rings and upright bars."""
    mask = mark.region.mask
    height, width = mask.shape
    if width < 0.25 * height and _bar(mask):
        return {1: "l" if _weight(mark) < 0.105 else "I", 2: "i"}.get(len(ink.outlines(mask)))
    if text in {"0", "O", "o"}:
        aspect = width / height
        return "0" if aspect < MAX_ZERO_ASPECT else "O" if aspect < MAX_O_ASPECT else None
    if text in {"1", "J"} and len(ink.outlines(mask)) == 2:
        return "j"
    known = len(text) == 1 and (text in SIGNS or (text.isalnum() and text < "\u0530"))
    return text if known else None


def _sign(mark: Mark) -> str | None:
    """The signs of a keypad, which the reader takes for digits or for Chinese numerals."""
    mask = mark.region.mask
    height, width = mask.shape
    if not mark.plain or width > 8 * height:
        return None
    rows, columns = mask.mean(axis=1) > 0.85, mask.mean(axis=0) > 0.85
    if rows.all():
        return "-" if width > 2.4 * height else None
    if mask[~rows][:, ~columns].sum() > 0.1 * mask.sum():
        ys, xs = np.nonzero(mask)
        slanted = 0.2 * height < width < 0.7 * height and np.corrcoef(xs, ys)[0, 1] < -0.85
        return "/" if slanted and ink.thickness(mask) < 0.2 * height else None
    if rows[height // 2] and columns[width // 2] and max(rows.mean(), columns.mean()) < 0.25:
        return "+"
    return (
        "="
        if len(ink.outlines(mask)) == 2 and width > height > 0.25 * width and not columns.any()
        else None
    )


def _bar(mask: Mask) -> bool:
    """Whether the lower part is one upright stroke."""
    stem = mask[len(mask) // 3 : -1]
    return bool(stem.any(axis=1).all() and stem.mean() > 0.65)
