"""Reading the runs of text that were found."""

import re
from collections.abc import Sequence
from itertools import groupby, pairwise
from typing import NamedTuple

import cv2
import numpy as np

from singleout.vision import color
from singleout.vision.boxes import enclosing, grown, overlap_sides, shared_area, window
from singleout.vision.measure import reading_order
from singleout.vision.region import Box, Image, Ints
from singleout.vision.screen import ocr
from singleout.vision.screen.characters import may_be_character, read_characters
from singleout.vision.screen.ink import core
from singleout.vision.screen.regions import Ink, ink_in

MIN_CONFIDENCE = 0.6
# Capitals or digits amid small letters, as in "CoxpaHnTb", are believed only if read surely.
# So is a lone character, once its outline has failed to show it to be one.
JUMBLE, JUMBLE_CONFIDENCE = re.compile(r"[a-z][A-Z\d]|[A-Z]{2}[a-z]"), 0.93
# In heights of a line: the least space between words, and the most between pieces read as one.
SPACE, WORD_GAP = 0.24, 0.8
# Between the channels of an accent colour, such as a link's, in levels of 255.
MIN_ACCENT = 70
SHORT_LINE = 3
SEPARATOR = re.compile(r"(?<=\D) ?[/|>\u00b7\u00bb\u2022\u203a] ?(?=\D)")


class Run(NamedTuple):
    """Words on one line, or None for what could not be read."""

    ink: Ink
    words: str | None

    @property
    def box(self) -> Box:
        return self.ink.region.xyxy


def read_runs(image_rgb: Image, texts: Sequence[Sequence[Box]], slack_px: int) -> list[list[Run]]:
    """For each element's boxes of text, its runs in reading order."""
    every = np.reshape([box for boxes in texts for box in boxes], (-1, 4))
    lines = [(at, box) for at, boxes in enumerate(texts) for box in _lines(boxes, every)]
    inks = [ink_in(image_rgb, box, slack_px) for _, box in lines]
    lone = [at for at, each in enumerate(inks) if may_be_character(each)]
    characters = dict(zip(lone, read_characters([inks[at] for at in lone]), strict=True))
    unread = [at for at in range(len(lines)) if not characters.get(at)]
    boxes = [enclosing([lines[at][1], inks[at].region.xyxy]) for at in unread]
    words = characters | dict(
        zip(unread, _words(image_rgb, boxes, [inks[at] for at in unread]), strict=True)
    )
    runs: list[list[Run]] = [[] for _ in texts]
    for at, (owner, _) in enumerate(lines):
        runs[owner].append(Run(inks[at], words[at]))
    return runs


def links_in(image_rgb: Image, run: Run) -> list[Run]:
    """The stretches of a line that an accent colour or a separator sets off from the rest."""
    (x0, y0, _, y1), region = run.box, run.ink.region
    ends = np.flatnonzero(np.diff(region.mask.any(axis=0), prepend=False, append=False))
    is_space = ends[2::2] - ends[1:-1:2] > SPACE * (y1 - y0)
    spans = np.reshape([ends[0], *ends[1:-1][is_space.repeat(2)], ends[-1]], (-1, 2)).tolist()
    if len(spans) == 1:
        return []
    crop, contrast = image_rgb[window(run.box)], run.ink.contrast * region.mask
    tints = [
        np.ptp(color.typical(crop[:, a:b], core(contrast[:, a:b], region.mask[:, a:b])))
        for a, b in spans
    ]
    is_link = np.subtract(tints, min(tints)) > MIN_ACCENT
    words = SEPARATOR.sub(" | ", run.words or "").split()
    if "|" in words and len(words) == len(spans):
        is_link = np.not_equal(words, "|")
    stretches = (
        [*own] for is_set_off, own in groupby(range(len(spans)), is_link.__getitem__) if is_set_off
    )
    boxes = [(x0 + spans[own[0]][0], y0, x0 + spans[own[-1]][1], y1) for own in stretches]
    inks = [ink_in(image_rgb, box, 0) for box in boxes]
    links = map(Run, inks, _words(image_rgb, [ink.region.xyxy for ink in inks], inks))
    return [each for each in links if len(each.words or "") > 1]


def _lines(boxes: Sequence[Box], every: Ints) -> list[Box]:
    """A line runs on through another element's text, as a sentence does through its link."""
    lines: list[Box] = []
    for box in (boxes[at] for at in reading_order(boxes)):
        if lines:
            height, (across, down) = box[3] - box[1], overlap_sides(box, lines[-1])
            gap = min(lines[-1][2], box[0]), box[1], box[0], box[3]
            filled = shared_area(every, gap).sum() / height
            if -across - filled < WORD_GAP * height + filled / 2 and down > height / 2:
                box = enclosing([box, lines.pop()])
        lines.append(box)
    return lines


def paragraphs(runs: Sequence[Run]) -> list[list[Run]]:
    """A short line is not continued by one that starts afresh, with a capital or a figure."""
    found = [[*runs[:1]]]
    for before, run in pairwise(runs):
        is_short = len((before.words or "").split()) <= SHORT_LINE
        found += [[]] * (is_short and not (run.words or " ")[0].islower())
        found[-1].append(run)
    return found


def _words(image_rgb: Image, boxes: list[Box], inks: list[Ink]) -> list[str | None]:
    cards = [_card(image_rgb, box, ink) for box, ink in zip(boxes, inks, strict=True)]
    return [words if _is_believed(words, chance) else None for words, chance in ocr.read(cards)]


def _card(image_rgb: Image, box: Box, ink: Ink) -> Image:
    """A clean margin of its own ground keeps its neighbours out."""
    crop = image_rgb[window(grown(box, 1, image_rgb.shape))]
    margins, ground = (len(crop) // 3,) * 4, tuple(ink.ground_rgb)
    return np.asarray(cv2.copyMakeBorder(crop, *margins, cv2.BORDER_CONSTANT, value=ground))


def _is_believed(words: str, confidence: float) -> bool:
    """The reader takes an alphabet that it lacks for a jumble of the letters that it has."""
    needed = JUMBLE_CONFIDENCE if len(words) == 1 or JUMBLE.search(words) else MIN_CONFIDENCE
    return confidence >= needed and any(map(str.isalnum, words))
