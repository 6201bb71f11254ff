"""Reading characters that stand alone, with no neighbours to give their size or case."""

from collections.abc import Sequence

import cv2
import numpy as np

from singleout.vision import masks
from singleout.vision.region import Image, Mask
from singleout.vision.screen import ocr
from singleout.vision.screen.regions import Ink

MIN_HEIGHT_PX = 6
# No one character is wider than this beside its height.
MAX_ASPECT = 1.7
MIN_CONFIDENCE = 0.7
# The reader divides its confidence between characters that look alike.
LOOKALIKES = "0Oo9qg1lIJjeCcSsUuVvWwXxZzPpKk"
SIGNS = "+-=?!%&#@$*/<>\u00d7\u00f7"
# Later scripts have characters that look like any icon: three bars are the Chinese 3.
LAST_ALPHABET = "\u052f"

# The thickest place, over the height. Between the two a mark is a bold letter, a star or an arrow.
THICK = 0.34
MAX_THICKNESS = 0.5
THICK_CONFIDENCE = 0.93

# These look the same in both cases, but the small letter has the capital's stroke at three
# quarters of its height. In a regular face that makes its weight 0.13 to 0.15, against 0.11.
TWINS = "COSUVWXZ"
PLAIN_CAPITALS = "ABDEFGHKMNPRTY2345689"
SMALL_OVER_CAPITAL = 1.1
REGULAR_CAPITAL = 0.112
BOLD_CAPITAL = 0.155

# Width over height: a zero is narrower than an O, and an O is narrower than a ring.
MAX_ZERO_ASPECT = 0.76
MAX_O_ASPECT = 0.985
MAX_BAR_ASPECT = 0.3
# This share of a cross stays put when it is turned half way round.
CROSS_SYMMETRY = 0.65
# The sides of an O are this much thicker than its top, and a ring's are not.
STRESS = 1.15
# A bar's stem inks this share of its box. An l is lighter than this beside a capital.
STEM_FILL, LOWER_CASE_WEIGHT = 0.75, 0.94
# Within one face, the weights of letters differ by this share.
WEIGHT_SPREAD = 0.15
# A stroke is measured at this height, where pixels no longer matter.
MEASURING_HEIGHT_PX = 128
# A sign's bar inks this share of its row or column, and leaves under this share of ink elsewhere.
BAR_FILL, STRAY_INK = 0.85, 0.1
# Widths over heights: of a minus at least, and of a slash.
MINUS_ASPECT, MIN_SLASH_ASPECT, MAX_SLASH_ASPECT = 2.4, 0.2, 0.7
# A slash's ink is this correlated, and this thin beside its height.
STRAIGHT, SLASH_WEIGHT = 0.85, 0.2
# The bars of a plus are this thin beside their length, and an equals sign at least this tall.
PLUS_WEIGHT, EQUALS_HEIGHT = 0.25, 0.25


def read_characters(marks: Sequence[Ink]) -> list[str | None]:
    """The character that each mark is, if it is one."""
    readings = ocr.read(list(map(_card, marks)))
    glyphs = {index: _believed(*readings[index], mark) for index, mark in enumerate(marks)}
    bars = [index for index, mark in enumerate(marks) if _upright_bar(mark.region.mask)]
    # Among letters a bar is one too; among shapes it is a shape.
    lettered = any((glyph or "").isalnum() for index, glyph in glyphs.items() if index not in bars)
    glyphs |= {index: _bar_letter(marks[index], lettered) for index in bars}
    glyphs |= _cased({index: (glyph, marks[index]) for index, glyph in glyphs.items() if glyph})
    return [_sign(mark) or glyphs.get(index) for index, mark in enumerate(marks)]


def may_be_character(mark: Ink) -> bool:
    height, width = mark.region.mask.shape
    return (
        height >= MIN_HEIGHT_PX
        and width < MAX_ASPECT * height
        and len(masks.contours(mark.region.mask)) <= 3
        and masks.thickness(mark.region.mask) < MAX_THICKNESS * height
    )


def _card(mark: Ink) -> Image:
    """The mark in black on white, which is read better than yellow on white."""
    height = len(mark.contrast)
    dark = np.pad(mark.contrast / mark.contrast.max(), [(height // 3,) * 2, (height // 2,) * 2])
    return np.dstack([(255 - 255 * dark).astype(np.uint8)] * 3)


def _believed(text: str, confidence: float, mark: Ink) -> str | None:
    """The reading if it is sure enough, with what the reader cannot settle told by the outline."""
    mask = mark.region.mask
    needed = MIN_CONFIDENCE / 2 if text in LOOKALIKES else MIN_CONFIDENCE
    if masks.thickness(mask) > THICK * len(mask) and text not in ("0", "O", "o"):
        needed = THICK_CONFIDENCE
    if len(text) > 1 and text.isdigit() and confidence > THICK_CONFIDENCE:
        return text  # A short number, which neither finder took for a line.
    if len(text) != 1 or confidence < needed:
        return None
    if (
        text in "xX"
        and (mask & mask[::-1, ::-1]).sum() < CROSS_SYMMETRY * mask.sum()
        and needed == THICK_CONFIDENCE
    ):
        return None  # A star: an x looks the same upside down.
    if text in "0Oo":
        return _round_letter(mask)
    if text in "1J" and len(masks.contours(mask)) == 2:
        return "j"
    return text if text in SIGNS or (text.isalnum() and text <= LAST_ALPHABET) else None


def _round_letter(mask: Mask) -> str | None:
    """A zero, an O, or None for a ring, which is as wide as it is tall and evenly thick."""
    height, width = mask.shape
    if width < MAX_ZERO_ASPECT * height:
        return "0"
    stressed = mask[height // 2].sum() > STRESS * mask[:, width // 2].sum() + 1
    return "O" if width < MAX_O_ASPECT * height or stressed else None


def _upright_bar(mask: Mask) -> bool:
    stem = mask[len(mask) // 3 : -1]
    narrow = mask.shape[1] < MAX_BAR_ASPECT * len(mask)
    return bool(narrow and stem.any(axis=1).all() and stem.mean() > STEM_FILL)


def _bar_letter(mark: Ink, lettered: bool) -> str | None:
    if len(masks.contours(mark.region.mask)) == 2:
        return "i"
    if not lettered:
        return None
    return "l" if _weight(mark) < REGULAR_CAPITAL * LOWER_CASE_WEIGHT else "I"


def _cased(glyphs: dict[int, tuple[str, Ink]]) -> dict[int, str]:
    """The letters that look the same in both cases, in the case that their weight suggests."""
    capitals = [_weight(mark) for glyph, mark in glyphs.values() if glyph in PLAIN_CAPITALS]
    usual = float(np.median(capitals)) if capitals else REGULAR_CAPITAL
    if abs(usual / REGULAR_CAPITAL - 1) < WEIGHT_SPREAD:
        usual = REGULAR_CAPITAL
    cased = {}
    for index, (glyph, mark) in glyphs.items():
        if glyph.upper() in TWINS:
            weight = _weight(mark)
            small = weight > SMALL_OVER_CAPITAL * usual and (capitals or weight < BOLD_CAPITAL)
            cased[index] = glyph.lower() if small else glyph.upper()
    return cased


def _weight(mark: Ink) -> float:
    """Mean stroke width over height: a stroke's area is its width times half its perimeter."""
    height = MEASURING_HEIGHT_PX
    zoom = height / len(mark.contrast)
    large = cv2.resize(np.pad(mark.contrast, 2), None, fx=zoom, fy=zoom)
    strokes = (large > mark.contrast.max() / 2).view(np.uint8)
    contours, _ = cv2.findContours(strokes, cv2.RETR_LIST, cv2.CHAIN_APPROX_NONE)
    perimeter = sum(cv2.arcLength(contour, True) for contour in contours)
    return 2 * int(np.count_nonzero(strokes)) / max(perimeter, 1) / height


def _sign(mark: Ink) -> str | None:
    """The signs of a keypad, which the reader takes for digits or for Chinese numerals."""
    mask = mark.region.mask
    height, width = mask.shape
    if width > 8 * height:
        return None
    rows, columns = mask.mean(axis=1) > BAR_FILL, mask.mean(axis=0) > BAR_FILL
    if rows.all():
        return "-" if width > MINUS_ASPECT * height else None
    if mask[~rows][:, ~columns].sum() > STRAY_INK * mask.sum():
        ys, xs = np.nonzero(mask)
        slanted = (
            MIN_SLASH_ASPECT * height < width < MAX_SLASH_ASPECT * height
            and np.corrcoef(xs, ys)[0, 1] < -STRAIGHT
        )
        return "/" if slanted and masks.thickness(mask) < SLASH_WEIGHT * height else None
    if rows[height // 2] and columns[width // 2] and max(rows.mean(), columns.mean()) < PLUS_WEIGHT:
        return "+"
    bars = len(masks.contours(mask)) == 2 and not columns.any()
    return "=" if bars and EQUALS_HEIGHT * width < height < width else None
