"""Joining the lines of wrapped text."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np

from singleout.vision.boxes import enclosing
from singleout.vision.region import Region
from singleout.vision.screen import ink
from singleout.vision.screen.labels import Text

# In ems. Wrapped lines are set closer than the items of a menu.
MAX_PITCH = 1.65
MAX_INDENT = 0.5
# The parts of a line's height in a usual face, in ems.
X_HEIGHT, ASCENT, DESCENT = 0.53, 0.21, 0.21
# A line of this many words that runs on in lower case is prose, not an item of a list.
PROSE_WORDS = 3
# The lines of a paragraph are this many ems apart at least, and their sizes this alike.
MIN_PITCH, SAME_SIZE = 0.8, 0.82


def stacks(lines: Sequence[Text]) -> list[list[Text]]:
    """The lines, grouped where each may be the continuation of the one above."""
    groups: list[list[Text]] = []
    for line in sorted(lines, key=lambda line: line.region.xyxy[1]):
        if line.excerpt or not line.words:
            continue
        above = next((group for group in reversed(groups) if _continues(group[-1], line)), None)
        if above is None:
            groups.append([line])
        else:
            above.append(line)
    return groups


def readings(stack: Sequence[Text]) -> list[Text]:
    """The texts in a stack: the whole, and each part too where it may be a list after all."""
    parts = [[stack[0]]]
    for line in stack[1:]:
        if len(parts[-1][-1].words.split()) >= PROSE_WORDS and line.words[0].islower():
            parts[-1].append(line)
        else:
            parts.append([line])
    if len(parts) == 1:
        return [joined(stack)]
    texts = [joined(stack), joined(parts[0])]
    for before, part in pairwise(parts):
        words = before[-1].words
        runs_on = len(words.split()) > PROSE_WORDS and words[-1] not in ".!?"
        texts.append(replace(joined(part), excerpt=runs_on))
    return texts


def joined(lines: Sequence[Text]) -> Text:
    """One text made of several."""
    x0, y0, x1, y1 = box = enclosing([line.region.xyxy for line in lines])
    paint = np.zeros((y1 - y0, x1 - x0), bool)
    for line in lines:
        left, top, right, foot = line.region.xyxy
        paint[top - y0 : foot - y0, left - x0 : right - x0] = line.region.paint
    words = " ".join(line.words for line in lines)
    height = max(line.height for line in lines)
    return Text(
        Region(box, np.ones_like(paint), paint), words, lines[0].rgb, lines[0].ground_rgb, height
    )


def _continues(above: Text, line: Text) -> bool:
    (a0, _, a1, _), (b0, _, b1, _) = above.region.xyxy, line.region.xyxy
    (em, upper), (other_em, lower) = _type(above), _type(line)
    return (
        MIN_PITCH * em < lower - upper < MAX_PITCH * em
        and min(em, other_em) > SAME_SIZE * max(em, other_em)
        and min(abs(a0 - b0), abs(a0 + a1 - b0 - b1) / 2) < MAX_INDENT * em
        and ink.same_ink(above.rgb, line.rgb, above.ground_rgb)
    )


def type_size(words: str, height: float) -> float:
    """The size of one line's type, from the letters that its ink spans."""
    ascends = bool(set(words) - set("acegmnopqrsuvwxyz .,:;-"))
    return height / (X_HEIGHT + ASCENT * ascends + DESCENT * _descends(words))


def _type(line: Text) -> tuple[float, float]:
    """The size of the type and the height of its baseline."""
    em = type_size(line.words, line.height)
    return em, line.region.xyxy[3] - DESCENT * _descends(line.words) * em


def _descends(words: str) -> bool:
    return not set(words).isdisjoint("gjpqy()[]")
