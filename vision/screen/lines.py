"""Reading the lines of text on a screen."""

from dataclasses import replace

import cv2
import numpy as np

from singleout.vision import color
from singleout.vision.boxes import enclosing, grown, window
from singleout.vision.region import Box, Image, Mask, Region
from singleout.vision.screen import ink, ocr
from singleout.vision.screen.labels import Text, cut_labels

MIN_CONFIDENCE = 0.6
# With this share of its ink running into something else, a line is tried in other ways.
MIN_TANGLE = 0.15
# Fewer letters than this, gained by another way, are likelier an icon misread.
MIN_REGAINED_LETTERS = 2


def read_lines(image_rgb: Image) -> list[Text]:
    """Every line of two characters or more. Lone characters are left to be found as marks."""
    taken = np.zeros(image_rgb.shape[:2], bool)
    lines = []
    for loose in sorted(ocr.find_lines(image_rgb), key=lambda box: box[0] - box[2]):
        for text in _line(image_rgb, loose, taken):
            taken[window(text.region.xyxy)] = True
            lines.append(text)
    return lines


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
    return loose[2] - loose[0] - covered < 1.5 * height


def _fuller(texts: list[Text], others: list[Text]) -> list[Text]:
    return others if _letters(others) >= _letters(texts) + MIN_REGAINED_LETTERS else texts


def _read(image_rgb: Image, labels: list[Text], taken: Mask) -> list[Text]:
    labels = [text for text in labels if taken[window(text.region.xyxy)].mean() < 0.5]
    readings = ocr.read([_card(image_rgb, text) for text in labels])
    return [
        replace(text, words=words)
        for text, (words, confidence) in zip(labels, readings, strict=True)
        if confidence >= MIN_CONFIDENCE and len(words) > 1 and any(map(str.isalnum, words))
    ]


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
