"""Reading the lines of text on a screen."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import compress

import cv2
import numpy as np

from singleout.vision import color
from singleout.vision.boxes import areas, enclosing, grown, overlap_sides, shared_area, window
from singleout.vision.region import Box, Image, Mask, Region
from singleout.vision.screen import ink, ocr
from singleout.vision.screen.labels import Text, cut_labels
from singleout.vision.screen.widget_map import WidgetMap

# rapidocr's finder is slow, so it sees about this many pixels: a copy of the widget network's,
# within these limits. From `LEGIBLE_ZOOM` up, as on a phone, it is the better of the two.
FINDER_PIXELS, FINDER_ZOOMS, LEGIBLE_ZOOM = 260_000, (0.4, 1.2), 0.75
# In the widget network's pixels: the height of a loose box around type larger than it knows well.
DISPLAY_TYPE_PX = 44
# The tallest ink that it knows well; and a square that is a photograph if this share of it varies.
MAX_KNOWN_TYPE_PX, GRAIN_PX, GRAINY = 32, 64, 0.7
# With less of it accounted for, a loose box holds something that the widget network missed.
MAX_KNOWN = 0.15
# In heights of a line: how far its ink may run past its box, and past either end.
SLACK, END_SLACK = 0.25, 0.7
# A box of rapidocr's that is taller than this many lines holds more than one.
MAX_LOOSENESS = 2.6
# In its heights: how nearly a character's top, foot and side meet those of the text before it.
IN_LINE = 0.15
MIN_UNREAD_LENGTH = 2.0
SURELY_TEXT = 0.8

MIN_CONFIDENCE = 0.6
# Capitals or digits amid small letters, as in "CoxpaHnTb", are believed only if read surely.
JUMBLE, JUMBLE_CONFIDENCE = re.compile(r"[a-z][A-Z\d]|[A-Z]{2}[a-z]"), 0.93
# With this share of its ink running into something else, a line is tried in other ways.
MIN_TANGLE = 0.15
# Fewer letters than this, gained by another way, are likelier an icon misread.
MIN_REGAINED_LETTERS = 2
# The shortest word, with its spaces, takes this many heights.
WORD_ROOM = 1.5


def read_lines(
    image_rgb: Image, widget_map: WidgetMap, steps: Image, pictures: Sequence[Box]
) -> list[Text]:
    """Every line of two characters or more, apart from the `pictures` beside it.

    The widget network finds the text of an interface. rapidocr's finder, on a small copy, adds what
    that has not learned: display type, and writing on photographs. Lone characters are left to be
    found as marks.
    """
    seen = widget_map.texts()
    pictures = [box for box in pictures if not _ends_a_line(box, seen)]
    pixels = image_rgb.shape[0] * image_rgb.shape[1] * widget_map.zoom**2
    share = float(np.clip((FINDER_PIXELS / pixels) ** 0.5, *FINDER_ZOOMS))
    others = []
    if share >= LEGIBLE_ZOOM or _may_hide_text(widget_map, seen, steps):
        others = ocr.find_lines(image_rgb, share * widget_map.zoom)
    large = [box for box in others if (box[3] - box[1]) * widget_map.zoom > DISPLAY_TYPE_PX]
    large = [box for box in large if _is_one_line(box, seen)]
    if share >= LEGIBLE_ZOOM:
        large = [_without(pictures, box) for box in sorted(others, key=lambda b: b[0] - b[2])]
        large = [box for box in large if box[0] < box[2]]
    known = np.reshape([*seen, *pictures], (-1, 4))
    missed = [box for box in others if shared_area(known, box).sum() < MAX_KNOWN * areas(box)]
    loosened = _joined([_loosened(box, others, pictures, image_rgb.shape) for box in seen])
    taken = np.zeros(image_rgb.shape[:2], bool)
    lines = []
    for loose in [*large, *loosened, *missed]:
        if loose in loosened and _is_read(loose, seen, taken):
            continue
        for text in _line(image_rgb, loose, taken):
            if text.words or (loose in loosened and _is_writing(text, widget_map)):
                taken[window(text.region.xyxy)] = True
                lines.append(text)
    return lines


def _may_hide_text(widget_map: WidgetMap, seen: Sequence[Box], steps: Image) -> bool:
    """Whether the screen has display type, or a stretch as grainy as a photograph."""
    if any((box[3] - box[1]) * widget_map.zoom > MAX_KNOWN_TYPE_PX for box in seen):
        return True
    side = round(GRAIN_PX / widget_map.zoom)
    return bool(cv2.blur((steps > 0) * np.uint8(255), (side, side)).max() > 255 * GRAINY)


def _ends_a_line(box: Box, seen: Sequence[Box]) -> bool:
    """Whether it runs on from a text at just its height, as a last digit does and no icon."""
    lines, slack = np.reshape(seen, (-1, 4)), IN_LINE * (box[3] - box[1])
    is_level = (np.abs(lines[:, 1::2] - box[1::2]) <= slack).all(axis=1)
    return bool((is_level & (lines[:, 0] < box[0]) & (box[0] < lines[:, 2] + slack)).any())


def _is_read(loose: Box, seen: Sequence[Box], taken: Mask) -> bool:
    inside = _mostly_in(loose, seen)
    return all(taken[window(box)].mean() > MAX_KNOWN for box in inside)


def _mostly_in(loose: Box, seen: Sequence[Box]) -> list[Box]:
    boxes = np.reshape(seen, (-1, 4))
    return list(compress(seen, shared_area(boxes, loose) > areas(boxes) / 2))


def _without(pictures: Sequence[Box], loose: Box) -> Box:
    """The box, cut short of a picture at either end."""
    left, top, right, foot = loose
    height = foot - top
    for x0, y0, x1, y1 in pictures:
        if top < (y0 + y1) / 2 < foot and right - left > 2 * height:
            if x0 < left + height / 2 and x1 > left:
                left = x1
            elif x1 > right - height / 2 and x0 < right:
                right = x0
    return left, top, right, foot


def _is_one_line(loose: Box, seen: Sequence[Box]) -> bool:
    """Whether the box holds no smaller type, as one drawn around a whole paragraph does."""
    inside = _mostly_in(loose, seen)
    return all(box[3] - box[1] > (loose[3] - loose[1]) / 2 for box in inside)


def _loosened(
    box: Box, others: Sequence[Box], pictures: Sequence[Box], shape: Sequence[int]
) -> Box:
    """The box with room for a letter more, or as far as the other finder's, but for `pictures`."""
    height = box[3] - box[1]
    _, top, _, foot = grown(box, max(2, round(SLACK * height)), shape)
    longer = [each for each in _level_with(box, others) if shared_area(each, box) > 0]
    longer = [each for each in longer if each[3] - each[1] < MAX_LOOSENESS * height]
    left, _, right, _ = enclosing([grown(box, round(END_SLACK * height), shape), *longer])
    for x0, _, x1, _ in _level_with(box, pictures):
        if x0 < box[0] and x1 < box[0] + height / 2:
            left = max(left, min(x1, box[0]))
        elif x1 > box[2] and x0 > box[2] - height / 2:
            right = min(right, max(x0, box[2]))
    return left, top, right, foot


def _level_with(box: Box, others: Sequence[Box]) -> list[Box]:
    shared = overlap_sides(np.reshape(others, (-1, 4)), box)[:, 1]
    return list(compress(others, shared > (box[3] - box[1]) / 2))


def _joined(boxes: Sequence[Box]) -> list[Box]:
    """One box for each set that runs together on a line."""
    joined: list[Box] = []
    for box in sorted(boxes):
        before = [each for each in _level_with(box, joined) if each[2] > box[0]]
        before = [each for each in before if _level_with(each, [box])]
        joined = [each for each in joined if each not in before] + [enclosing([box, *before])]
    return joined


def _is_writing(text: Text, widget_map: WidgetMap) -> bool:
    """Whether something that could not be read is surely words all the same."""
    long = text.region.mask.shape[1] > MIN_UNREAD_LENGTH * text.height
    return long and not text.excerpt and widget_map.ink(text.region.xyxy)["text"] > SURELY_TEXT


def _line(image_rgb: Image, loose: Box, taken: Mask) -> list[Text]:
    """The texts in a loose box, cut from a plain ground, or else an uneven one, or else uncut."""
    labels, tangle = cut_labels(image_rgb, loose)
    texts = _read(image_rgb, labels, taken)
    if tangle < MIN_TANGLE or _span(texts, loose):
        return texts
    if texts:  # The rest may lie on another ground, as the next button's caption does.
        x0, _, x1, _ = enclosing([text.region.xyxy for text in texts])
        for left, right in (loose[0], x0 - 2), (x1 + 2, loose[2]):
            if right - left > loose[3] - loose[1]:
                rest, _ = cut_labels(image_rgb, (left, loose[1], right, loose[3]))
                texts += _read(image_rgb, rest, taken)
    if not _span(texts, loose):
        uneven, _ = cut_labels(image_rgb, loose, uneven=True)
        texts = _fuller(texts, _read(image_rgb, uneven, taken))
    if not _span(texts, loose):
        texts = _fuller(texts, _read(image_rgb, [_uncut(image_rgb, loose)], taken))
    return texts


def _span(texts: list[Text], loose: Box) -> bool:
    """Whether the texts leave no room in the box for another word."""
    covered = sum(text.region.mask.shape[1] for text in texts if not text.excerpt)
    height = max((text.height for text in texts), default=0)
    return loose[2] - loose[0] - covered < WORD_ROOM * height


def _fuller(texts: list[Text], others: list[Text]) -> list[Text]:
    return others if _letters(others) >= _letters(texts) + MIN_REGAINED_LETTERS else texts


def _read(image_rgb: Image, labels: list[Text], taken: Mask) -> list[Text]:
    labels = [text for text in labels if taken[window(text.region.xyxy)].mean() < MAX_KNOWN]
    readings = ocr.read([_card(image_rgb, text) for text in labels])
    return [
        replace(text, words=words * _is_believed(words, confidence))
        for text, (words, confidence) in zip(labels, readings, strict=True)
        if confidence < MIN_CONFIDENCE or (len(words) > 1 and any(map(str.isalnum, words)))
    ]


def _is_believed(words: str, confidence: float) -> bool:
    """The reader takes an alphabet that it lacks for a jumble of the letters that it has."""
    needed = JUMBLE_CONFIDENCE if JUMBLE.search(words) else MIN_CONFIDENCE
    return confidence >= needed and len(words) > 1 and any(map(str.isalnum, words))


def _letters(texts: list[Text]) -> int:
    """How many characters the words hold, not counting those that stand alone."""
    words = (word for text in texts if not text.excerpt for word in text.words.split())
    return sum(sum(map(str.isalnum, word)) for word in words if len(word) > 1)


def _uncut(image_rgb: Image, loose: Box) -> Text:
    """A line whose ink runs into a photograph or a stroke: its ink is what stands out most."""
    box = grown(loose, -(min(loose[2] - loose[0], loose[3] - loose[1]) // 8), image_rgb.shape)
    crop = image_rgb[window(box)]
    solid = np.ones(crop.shape[:2], bool)
    ground = color.typical(crop, solid)
    paint = ink.core(color.distance(crop, ground), solid)
    return Text(Region(box, solid, paint), "", color.typical(crop, paint), ground, len(crop))


def _card(image_rgb: Image, text: Text) -> Image:
    """The text on a clean margin of its own ground, which keeps its neighbours out."""
    crop = image_rgb[window(grown(text.region.xyxy, 1, image_rgb.shape))]
    margins, ground = (len(crop) // 3,) * 4, tuple(text.ground_rgb)
    return np.asarray(cv2.copyMakeBorder(crop, *margins, cv2.BORDER_CONSTANT, value=ground))
