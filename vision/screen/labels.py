"""Cutting the loose box around a line into labels: each to its ink, without borders."""

from dataclasses import dataclass
from itertools import pairwise

import cv2
import numpy as np

from singleout.vision import color
from singleout.vision.boxes import enclosing, grown, window
from singleout.vision.region import Box, Floats, Image, Mask, Region
from singleout.vision.screen import ink

# Gaps, in heights of the line. A space is about 0.35 of it, and 0.9 in a typewriter face.
WORD_GAP = 0.24
LABEL_GAP = 1.25
ICON_GAP = 0.33
# Characters of a word follow each other more closely than this, in heights of the taller.
LONE_PITCH = 1.22
# No stroke of a letter is this thick, in heights of the loose box around its line.
MAX_STROKE = 0.3
# Writing inks less of its box than this. The face of a button, around its caption, inks more.
MAX_INKED = 0.78
# No one character is wider than this beside its height.
MAX_GLYPH_ASPECT = 1.7
# A loose box is widened by its height over this, to take in the tails of letters.
MARGINS_PER_HEIGHT = 6
# Ink starts a little below Otsu's level, so that thin strokes stay whole.
INK_LEVEL = 0.8
# In heights of the line, a mark lower than this is a rule or a dot, and a taller one may be a
# frame.
LOW_MARK, TALL_MARK = 0.2, 0.7
# A frame inks less than this of its box, or is this tall and holds letters this tall.
FRAME_FILL, HOLDER_HEIGHT, HELD_HEIGHT = 0.15, 0.6, 0.25
# A line's own marks have this share inside its box, and are under this many usual letters tall.
OWN_SHARE, TALLEST_LETTER = 0.7, 1.8
# A border crosses this share of the line's rows.
BORDER_ROWS = 0.9
# An icon is at least this wide beside its height, and this tall beside the words.
ICON_ASPECT, ICON_HEIGHT = 0.9, 1.1
# A mark lower than this beside its neighbour is a dash or a dot.
SLIGHT = 0.4


@dataclass(frozen=True)
class Text:
    """Some writing. Its region is solid, with the strokes as paint; `height` is one line's.

    An `excerpt` is part of a longer text, set off by its colour or by a line break.
    Its `words` are empty if it could not be read.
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
    def lone(self) -> bool:
        """Whether it may be one character."""
        return self.pieces == 1 and self.box[2] - self.box[0] < MAX_GLYPH_ASPECT * self.height


def cut_labels(image_rgb: Image, loose: Box, *, uneven: bool = False) -> tuple[list[Text], float]:
    """The labels and their excerpts, still unread, and the share of the ink that is not theirs.

    An `uneven` ground may shade or change colour along the line.
    """
    x0, y0, x1, y1 = loose
    box = grown(loose, max(2, (y1 - y0) // MARGINS_PER_HEIGHT), image_rgb.shape)
    crop = image_rgb[window(box)]
    inner = np.zeros(crop.shape[:2], bool)
    inner[y0 - box[1] : y1 - box[1], x0 - box[0] : x1 - box[0]] = True
    ground = _ground(crop, inner)
    grounds = np.broadcast_to(ground.round().astype(np.uint8), crop.shape)
    if uneven:
        grounds = np.asarray(cv2.medianBlur(crop, min(255, (y1 - y0) * 3 // 4) | 1))
    contrast = color.strongest(np.asarray(cv2.absdiff(crop, grounds)))
    level, _ = cv2.threshold(contrast[inner], 0, 1, cv2.THRESH_OTSU)
    inked = contrast > max(INK_LEVEL * level, ink.MIN_CONTRAST / 2)
    strokes, walls = _strokes(inked, inner)

    def unread(run: list[_Word], excerpt: bool) -> Text:
        tight = enclosing([word.box for word in run])
        part = window(tight)
        paint = ink.core(contrast[part], strokes[part])
        xyxy = box[0] + tight[0], box[1] + tight[1], box[0] + tight[2], box[1] + tight[3]
        colors = color.typical(crop[part], paint), color.typical(grounds[part], paint)
        return Text(Region(xyxy, np.ones_like(paint), paint), "", *colors, len(paint), excerpt)

    labels = []
    for run in _runs(_words(crop, contrast, strokes, ground), walls, ground):
        if strokes[window(enclosing([word.box for word in run]))].mean() > MAX_INKED:
            continue
        spans = _split(run, [_recolored(a, b, ground) for a, b in pairwise(run)])
        excerpts = [unread(span, True) for span in spans if len(spans) > 1]
        if len(spans) > 2:  # A sentence with links in it, not a label and its value.
            excerpts = [text for text in excerpts if np.ptp(text.rgb) > ink.MIN_ACCENT]
        labels += [unread(run, False), *excerpts]
    return labels, 1 - strokes[inner].sum() / max(1, inked[inner].sum())


def _ground(crop: Image, inner: Mask) -> Floats:
    """The commonest colour: in bold type the median can be the ink's."""
    cells = (crop >> 5).astype(np.intp) @ np.array([64, 8, 1])
    return color.typical(crop, inner & (cells == np.bincount(cells[inner]).argmax()))


def _strokes(inked: Mask, inner: Mask) -> tuple[Mask, Mask]:
    """The ink that belongs to this line, and the columns where a border crosses it."""
    count, labels, stats, _ = cv2.connectedComponentsWithStats(inked.view(np.uint8))
    inside = np.bincount(labels[inner], minlength=count) / np.maximum(stats[:, 4], 1)
    line_height = inner.any(axis=1).sum()
    width, height, area = stats[:, 2:].T
    rule = (width > 3 * line_height) & (height < LOW_MARK * line_height)
    frame = (
        (width > line_height)
        & (height > TALL_MARK * line_height)
        & (area < FRAME_FILL * width * height)
    )
    for label in np.flatnonzero((width > line_height) & (height > HOLDER_HEIGHT * line_height)):
        near, far = stats[label, :2], stats[label, :2] + stats[label, 2:4]
        within = ((stats[:, :2] > near) & (stats[:, :2] + stats[:, 2:4] < far)).all(axis=1)
        frame[label] |= (height[within] > HELD_HEIGHT * line_height).sum() > 1
    depth = cv2.distanceTransform(inked.view(np.uint8), cv2.DIST_L2, 3)
    blot = np.bincount(labels[depth > max(3, MAX_STROKE / 2 * line_height)], minlength=count) > 0
    own = (inside > OWN_SHARE) & ~rule & ~frame & ~blot
    letters = height[1:][own[1:] & (height[1:] > LOW_MARK * line_height)]
    if len(letters) > 3:  # The side of a border is far taller than they are.
        own &= (height < TALLEST_LETTER * np.percentile(letters, 60)) | (
            height < TALL_MARK * line_height
        )
    outer_rim = ~inner
    outer_rim[1:-1, 1:-1] = False
    # What runs out of the crop belongs to something else, unless the picture ends there.
    own[0] = own[labels[outer_rim]] = False
    strokes = own[labels]
    rows = strokes.any(axis=1)
    return strokes, (inked & ~strokes)[rows].sum(axis=0) > BORDER_ROWS * rows.sum()


def _words(crop: Image, contrast: Image, strokes: Mask, ground: Floats) -> list[_Word]:
    columns = np.flatnonzero(np.diff(strokes.any(axis=0), prepend=False, append=False))
    starts, ends = columns[::2], columns[1::2]
    if not len(starts):
        return []

    def word(first: int, last: int) -> _Word:
        x0, x1 = int(starts[first]), int(ends[last - 1])
        rows = np.flatnonzero(strokes[:, x0:x1].any(axis=1))
        box = x0, int(rows[0]), x1, int(rows[-1]) + 1
        part = window(box)
        rgb = crop[part][ink.core(contrast[part], strokes[part])].mean(axis=0)
        return _Word(box, last - first, rgb)

    height = strokes.any(axis=1).sum()
    breaks = starts[1:] - ends[:-1] > WORD_GAP * height
    return [word(a, b) for a, b in pairwise([0, *np.flatnonzero(breaks) + 1, len(starts)])]


def _runs(words: list[_Word], walls: Mask, ground: Floats) -> list[list[_Word]]:
    """Group words into labels."""
    height = max((word.height for word in words), default=0)
    breaks = []
    for a, b in pairwise(words):
        gap = (b.box[0] - a.box[2]) / height
        recolored = _recolored(a, b, ground) and ((a.lone and b.lone) or gap > LABEL_GAP / 2)
        breaks.append(gap > LABEL_GAP or recolored or bool(walls[a.box[2] : b.box[0]].any()))
    return [_without_icon(run) for run in _split(words, breaks) if not _scattered(run)]


def _without_icon(run: list[_Word]) -> list[_Word]:
    """Drop an icon that the network missed: one broad piece in front, taller than the words."""
    if len(run) < 2 or not run[0].lone:
        return run
    (x0, _, x1, _), (left, top, _, foot) = run[0].box, enclosing([word.box for word in run[1:]])
    broad, taller = (
        x1 - x0 >= ICON_ASPECT * run[0].height,
        run[0].height > ICON_HEIGHT * (foot - top),
    )
    if broad and taller and left - x1 > ICON_GAP * (foot - top):
        return run[1:]
    return run


def _split(words: list[_Word], breaks: list[bool]) -> list[list[_Word]]:
    return [words[a:b] for a, b in pairwise([0, *np.flatnonzero(breaks) + 1, len(words)])]


def _recolored(a: _Word, b: _Word, ground: Floats) -> bool:
    """A dash or a dot is too slight to show its colour."""
    slight = min(a.height, b.height) < SLIGHT * max(a.height, b.height)
    return not slight and not ink.same_ink(a.rgb, b.rgb, ground)


def _scattered(run: list[_Word]) -> bool:
    """Whether these are separate characters, as on a keypad."""
    return all(word.lone for word in run) and all(
        (b.box[0] + b.box[2] - a.box[0] - a.box[2]) / 2 > LONE_PITCH * max(a.height, b.height)
        for a, b in pairwise(run)
    )
