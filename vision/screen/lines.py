"""Lines of text, cut to their ink and split where they hold more than one label."""

from dataclasses import dataclass, replace
from itertools import pairwise

import cv2
import numpy as np

from singleout.vision.region import Box, Floats, Image, Mask, Region
from singleout.vision.screen import ink, ocr

# Gaps, in heights of the line. A space is about 0.35 of it, and 0.9 in a typewriter face.
WORD_GAP = 0.24
LABEL_GAP = 1.25
ICON_GAP = 0.45
# Characters of a word follow each other more closely than this, in heights of the taller.
LONE_PITCH = 1.22
# No stroke of a letter is this thick, in heights of the loose box around its line.
MAX_STROKE = 0.3
# With this share of its ink running into something else, a line is also read uncut.
MIN_TANGLE = 0.15
MIN_REGAINED_LETTERS = 3
MIN_CONFIDENCE = 0.6


@dataclass(frozen=True)
class Text:
    """Some writing. Its region is solid, with the strokes as paint; `height` is one line's.

    An `excerpt` is part of a longer text, set off by its colour or by a line break.
    """

    region: Region
    words: str
    rgb: Floats
    ground_rgb: Floats
    height: float
    excerpt: bool = False


@dataclass(frozen=True)
class _Word:
    box: Box
    pieces: int
    rgb: Floats

    @property
    def height(self) -> int:
        return self.box[3] - self.box[1]

    @property
    def squat(self) -> bool:
        """Whether it has the proportions of an icon."""
        return self.box[2] - self.box[0] < 1.7 * self.height

    @property
    def lone(self) -> bool:
        """Whether it may be one character."""
        return self.pieces == 1 and self.squat


def read_lines(image_rgb: Image) -> list[Text]:
    """Every line of two characters or more. Lone characters are left to be found as marks."""
    taken = np.zeros(image_rgb.shape[:2], bool)
    lines = []
    for loose in sorted(ocr.find_lines(image_rgb), key=lambda box: box[0] - box[2]):
        labels, tangled = _labels(image_rgb, loose)
        labels = [text for text in labels if taken[ink.window(text.region.xyxy)].mean() < 0.5]
        texts = _read(labels, [_card(image_rgb, t.region.xyxy, t.ground_rgb) for t in labels])
        if tangled and taken[ink.window(loose)].mean() < 0.5:
            whole = _read([_uncut(image_rgb, loose)], [image_rgb[ink.window(loose)]])
            if _letters(whole) >= _letters(texts) + MIN_REGAINED_LETTERS:
                texts = whole
        for text in texts:
            taken[ink.window(text.region.xyxy)] = True
        lines += texts
    return lines


def _read(unread: list[Text], crops: list[Image]) -> list[Text]:
    return [
        replace(text, words=words)
        for text, (words, confidence) in zip(unread, ocr.read(crops), strict=True)
        if confidence >= MIN_CONFIDENCE and len(words) > 1 and any(map(str.isalnum, words))
    ]


def _letters(texts: list[Text]) -> int:
    """How many characters the words hold, not counting those that stand alone."""
    words = (word for text in texts if not text.excerpt for word in text.words.split())
    return sum(len(word) for word in words if len(word) > 1)


def _uncut(image_rgb: Image, loose: Box) -> Text:
    """A line whose ink runs into a photograph or a stroke: its ink is what stands out most."""
    box = ink.grown(loose, -(min(loose[2] - loose[0], loose[3] - loose[1]) // 8), image_rgb.shape)
    crop = image_rgb[ink.window(box)]
    solid = np.ones(crop.shape[:2], bool)
    ground = ink.typical(crop, solid)
    paint = ink.core(ink.distance(crop, ground), solid)
    return Text(Region(box, solid, paint), "", ink.typical(crop, paint), ground, len(crop))


def _card(image_rgb: Image, box: Box, ground: Floats) -> Image:
    """The text on a clean margin of its own ground, which keeps its neighbours out."""
    crop = image_rgb[ink.window(ink.grown(box, 1, image_rgb.shape))]
    margins = (len(crop) // 3,) * 4
    return np.asarray(cv2.copyMakeBorder(crop, *margins, cv2.BORDER_CONSTANT, value=tuple(ground)))


def _labels(image_rgb: Image, loose: Box) -> tuple[list[Text], bool]:
    """The separate labels in a loose box and their excerpts, unread, and if much ink is left."""
    box = ink.grown(loose, max(2, (loose[3] - loose[1]) // 6), image_rgb.shape)
    crop = image_rgb[ink.window(box)]
    inner = np.zeros(crop.shape[:2], bool)
    inner[
        ink.window((loose[0] - box[0], loose[1] - box[1], loose[2] - box[0], loose[3] - box[1]))
    ] = 1
    ground = _ground(crop, inner)
    contrast = ink.distance(crop, ground)
    level, _ = cv2.threshold(contrast[inner], 0, 1, cv2.THRESH_OTSU)
    inked = contrast > max(0.8 * level, ink.MIN_CONTRAST / 2)
    strokes, walls = _strokes(inked, inner)

    def unread(run: list[_Word], excerpt: bool) -> Text:
        tight = ink.around([word.box for word in run])
        paint = ink.core(contrast[ink.window(tight)], strokes[ink.window(tight)])
        xyxy = box[0] + tight[0], box[1] + tight[1], box[0] + tight[2], box[1] + tight[3]
        rgb = ink.typical(crop[ink.window(tight)], paint)
        return Text(Region(xyxy, np.ones_like(paint), paint), "", rgb, ground, len(paint), excerpt)

    labels = []
    for run in _runs(_words(crop, contrast, strokes, ground), walls, ground):
        spans = _split(run, [_recolored(a, b, ground) for a, b in pairwise(run)])
        excerpts = [unread(span, True) for span in spans if len(spans) > 1]
        if len(spans) > 2:  # A sentence with links in it, not a label and its value.
            excerpts = [text for text in excerpts if np.ptp(text.rgb) > ink.MIN_ACCENT]
        labels += [unread(run, False), *excerpts]
    return labels, bool((inked & inner & ~strokes).sum() > MIN_TANGLE * (inked & inner).sum())


def _ground(crop: Image, inner: Mask) -> Floats:
    """The commonest colour: in bold type the median can be the ink's."""
    cells = (crop >> 5).astype(np.intp) @ np.array([64, 8, 1])
    return ink.typical(crop, inner & (cells == np.bincount(cells[inner]).argmax()))


def _strokes(inked: Mask, inner: Mask) -> tuple[Mask, Mask]:
    """The ink that belongs to this line, and the columns where a border crosses it."""
    count, labels, stats, _ = cv2.connectedComponentsWithStats(inked.view(np.uint8))
    inside = np.bincount(labels[inner], minlength=count) / np.maximum(stats[:, 4], 1)
    line_height = inner.any(axis=1).sum()
    width, height, area = stats[:, 2:].T
    rule = (width > 3 * line_height) & (height < 0.2 * line_height)
    frame = (width > line_height) & (height > 0.7 * line_height) & (area < 0.15 * width * height)
    depth = cv2.distanceTransform(inked.view(np.uint8), cv2.DIST_L2, 3)
    blot = np.bincount(labels[depth > max(3, MAX_STROKE / 2 * line_height)], minlength=count) > 0
    own = (inside > 0.7) & ~rule & ~frame & ~blot
    outer_rim = ~inner
    outer_rim[1:-1, 1:-1] = False
    # What runs out of the crop belongs to something else, unless the picture ends there.
    own[0] = own[labels[outer_rim]] = False
    strokes = own[labels]
    rows = strokes.any(axis=1)
    return strokes, (inked & ~strokes)[rows].sum(axis=0) > 0.9 * rows.sum()


def _words(crop: Image, contrast: Image, strokes: Mask, ground: Floats) -> list[_Word]:
    columns = np.flatnonzero(np.diff(strokes.any(axis=0), prepend=False, append=False))
    starts, ends = columns[::2], columns[1::2]
    if not len(starts):
        return []

    def word(first: int, last: int) -> _Word:
        x0, x1 = int(starts[first]), int(ends[last - 1])
        rows = np.flatnonzero(strokes[:, x0:x1].any(axis=1))
        box = x0, int(rows[0]), x1, int(rows[-1]) + 1
        part = ink.window(box)
        rgb = crop[part][ink.core(contrast[part], strokes[part])].mean(axis=0)
        return _Word(box, last - first, rgb)

    height = strokes.any(axis=1).sum()
    breaks = starts[1:] - ends[:-1] > WORD_GAP * height
    if len(starts) > 1 and ends[0] - starts[0] > height:  # An icon may be set closer than a word.
        breaks[0] |= _recolored(word(0, 1), word(1, len(starts)), ground)
    return [word(a, b) for a, b in pairwise([0, *np.flatnonzero(breaks) + 1, len(starts)])]


def _runs(words: list[_Word], walls: Mask, ground: Floats) -> list[list[_Word]]:
    """Group words into labels, without the icons beside them."""
    height = max((word.height for word in words), default=0)
    breaks = []
    for a, b in pairwise(words):
        gap = (b.box[0] - a.box[2]) / height
        foreign = (a.squat and a is words[0]) or (b.squat and b is words[-1]) or (a.lone and b.lone)
        recolored = _recolored(a, b, ground) and (foreign or gap > LABEL_GAP / 2)
        breaks.append(gap > LABEL_GAP or recolored or bool(walls[a.box[2] : b.box[0]].any()))
    return [_without_icons(run) for run in _split(words, breaks) if not _scattered(run)]


def _split(words: list[_Word], breaks: list[bool]) -> list[list[_Word]]:
    return [words[a:b] for a, b in pairwise([0, *np.flatnonzero(breaks) + 1, len(words)])]


def _recolored(a: _Word, b: _Word, ground: Floats) -> bool:
    """A dash or a dot is too slight to show its colour."""
    slight = min(a.height, b.height) < 0.4 * max(a.height, b.height)
    return not slight and not ink.same_ink(a.rgb, b.rgb, ground)


def _scattered(run: list[_Word]) -> bool:
    """Whether these are separate characters, as on a keypad."""
    return all(word.lone for word in run) and all(
        (b.box[0] + b.box[2] - a.box[0] - a.box[2]) / 2 > LONE_PITCH * max(a.height, b.height)
        for a, b in pairwise(run)
    )


def _without_icons(run: list[_Word]) -> list[_Word]:
    """Drop a picture at either end: one broad piece, as tall as the words and set off from them."""
    for end, rest in (0, slice(1, None)), (-1, slice(None, -1)):
        if len(run) < 2:
            break
        (x0, y0, x1, y1), (left, top, right, foot) = (
            run[end].box,
            ink.around([w.box for w in run[rest]]),
        )
        gap, height = max(left - x1, x0 - right), foot - top
        broad = 0.85 * (y1 - y0) <= x1 - x0 < 1.5 * (y1 - y0)
        apart = gap > 2 * ICON_GAP * height or (gap > ICON_GAP * height and y1 - y0 > height)
        if (
            broad and apart and (run[end].lone or y1 - y0 > height)
        ) or y1 - y0 > 1.5 * height > 0.4 * (x1 - x0):
            run = run[rest]
    return run
