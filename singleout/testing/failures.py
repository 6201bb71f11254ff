"""What a failed assertion says, and the picture that it leaves."""

import hashlib
import re
from collections.abc import Collection
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from singleout.files.writing import replacing
from singleout.scene.resolution import Resolution
from singleout.scene.score import Score

MAX_LISTED = 8
# An object with a lower degree than this explains nothing, and nor do more than a few.
NEAR_MISS, NEAR_MISSES = 0.05, 3
# Marks grow with the picture: a line is one pixel thick for each so many of its width.
PIXELS_PER_LINE = 500
LINES_PER_LETTER = 6
MAX_NAME = 60


class UnsureError(AssertionError):
    """singleout could not tell what the instruction means, which may be no fault of the app's.

    A suite that would rather skip such a test can catch this.
    """


def explanation(
    found: Resolution, targets: tuple[int, ...], at: object, avoid: tuple[str, ...]
) -> list[str]:
    faults = {
        "unique": f"singles out the wrong object, not the one at {at}",
        "group": f"means a group of {len(found.indices)}, which is not what is at {at}",
        "ambiguous": f"is ambiguous: it fits {len(found.candidates)} objects",
        "no_match": "matches nothing (no_match)",
        "unsure": "may be fine, but singleout saw too little on this screen to tell (unsure)",
        "not_understood": f"is not understood: {', '.join(found.unknown_words)}",
    }
    lines = [f"{found.phrase!r} {faults[found.verdict]}", *filter(None, [found.hint])]
    near_misses = [
        index for index in found.ranking[:NEAR_MISSES] if found.degrees[index] > NEAR_MISS
    ]
    lines += listing(found, found.candidates or near_misses, targets)
    if found.verdict == "unsure":
        return lines
    if targets:
        suggestion = Score(found, found.scene.target_of(targets), avoid=avoid).suggestion
        return [*lines, f"Try: {suggestion}" if suggestion else "No phrase singles out the target."]
    if at is not None:
        lines.append(f"No object was found at {at}. Is that the right place, and can it be seen?")
    for index in found.candidates[:MAX_LISTED]:
        if suggestion := Score(found, index, avoid=avoid).suggestion:
            lines.append(f"Try, for object {index}: {suggestion}")
    return lines


def listing(found: Resolution, others: list[int], targets: tuple[int, ...]) -> list[str]:
    indices = list(dict.fromkeys([*targets, *others]))
    lines = []
    for index in indices[:MAX_LISTED]:
        mark = " (the target)" if index in targets else ""
        lines.append(f"  degree {found.degrees[index]:.2f}  {found.scene.objects[index]!r}{mark}")
    if len(indices) > MAX_LISTED:
        lines.append(f"  and {len(indices) - MAX_LISTED} more")
    return lines


def save_picture(
    found: Resolution, targets: tuple[int, ...], confused: Collection[int], folder: Path
) -> str:
    """Save the marked screenshot, and say where. Tests that differ get files that differ."""
    if found.scene.measurements is None:
        return ""
    picture = _marked(found, targets, confused)
    digest = hashlib.sha256(picture.tobytes() + found.phrase.encode(errors="replace")).hexdigest()
    words = "-".join(re.findall(r"[a-z0-9]+", found.phrase.lower()))[:MAX_NAME]
    path = folder.absolute() / f"{words}-{digest[:8]}.png"
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with replacing(path) as file:
            picture.save(file, "png")
    except OSError as error:
        return f"The annotated picture could not be saved: {error}"
    return f"Annotated picture: {path}"


def _marked(found: Resolution, targets: tuple[int, ...], confused: Collection[int]) -> Image.Image:
    """The picture at its own size, with the targets and every rival boxed and numbered."""
    from singleout.scene.drawing import CHOSEN, GOAL, RIVAL  # Matplotlib is slow to import

    scene, goal = found.scene, found.destination
    assert scene.measurements is not None
    size = scene.measurements.size
    picture = (
        Image.new("RGB", size, "white") if scene.image is None else Image.fromarray(scene.image)
    )
    marks = dict.fromkeys(() if goal is None else goal.candidates, (GOAL, "destination"))
    marks |= dict.fromkeys([*found.candidates, *confused], (RIVAL, "rival"))
    marks |= dict.fromkeys(targets, (CHOSEN, "target"))
    line = 1 + size[0] // PIXELS_PER_LINE
    pen, font = ImageDraw.Draw(picture), ImageFont.load_default(max(LINES_PER_LETTER * line, 12))
    for index, (color, role) in marks.items():
        x0, y0, x1, y1 = np.add(scene.objects[index].xyxy, np.array([-2, -2, 2, 2]) * line)
        pen.rectangle((x0 - 1, y0 - 1, x1 + 1, y1 + 1), outline="white", width=line + 2)
        pen.rectangle((x0, y0, x1, y1), outline=color, width=line)
        name = f"{index} {role}"
        *_, width, height = pen.textbbox((0, 0), name, font)
        left, top = max(0, min(x0, size[0] - width)), y0 - height if y0 >= height else y1
        pen.rectangle((left, top, left + width, top + height), fill=color)
        pen.text((left, top), name, "white", font)
    return picture
