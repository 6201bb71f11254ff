"""Assertions about screenshots, for pytest or any other test runner."""

import hashlib
import re
from collections.abc import Collection
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np

from singleout.accessibility import color_vision
from singleout.scene.entry import find
from singleout.scene.resolution import Resolution
from singleout.scene.scene import Scene
from singleout.scene.score import Score
from singleout.scene.targets import locate
from singleout.scene.text import printable

__all__ = ["assert_singles_out"]

MAX_LISTED = 8
# An object with a lower degree than this explains nothing.
NEAR_MISS = 0.05


def assert_singles_out(
    screenshot: Any,
    phrase: str,
    *,
    at: Any = None,
    scale: float = 1.0,
    cvd: bool | str | Collection[str] = False,
    failures: str | PathLike[str] = "singleout-failures",
    **options: Any,
) -> Any:
    """Assert that an instruction means one thing on a screen, and the right one.

    Args:
        screenshot: A path, the bytes from a browser or a phone, an image, or a `Scene`.
        phrase: The instruction, such as "Tap Save".
        at: A point on the object that must be meant, in CSS pixels; for a group, a list.
        scale: The screenshot's pixels in a CSS pixel: the device pixel ratio.
        cvd: Repeat the check for one colour-vision deficiency, several, or all (True).
        failures: The folder in which a failure saves an annotated picture.
        **options: Those of `singleout.find`.

    Returns:
        The `SceneObject`, whose `click_point` can be tapped; for a group, a tuple of them.

    Raises:
        AssertionError: The phrase is not unique, or means something else. The message lists the
            rivals and a phrase that works.

    >>> import numpy as np
    >>> image = np.full((40, 90, 3), 255, np.uint8)
    >>> image[10:30, 10:30], image[10:30, 60:80] = (220, 30, 30), (30, 60, 220)
    >>> assert_singles_out(image, "Tap the red square", at=(20, 20)).color
    'red'
    """
    __tracebackhide__ = True
    if not scale > 0:
        raise ValueError(f"scale must be above 0, got {scale}")
    if not isinstance(screenshot, Scene):
        found = find(screenshot, phrase, **options)
    elif options:
        raise ValueError(f"{min(options)} says how to look at a picture, but this is a Scene")
    else:
        found = screenshot.resolve(phrase)
    located = found.indices if at is None else [locate(found, p, scale=scale) for p in _places(at)]
    targets = tuple(sorted({index for index in located if index is not None}))
    findings, goal = color_vision(found.scene, phrase, cvd), found.destination
    if not targets or None in located or found.indices != targets:
        lines = _explanation(found, targets, at, avoid=("color",) if cvd else ())
    elif goal is not None and not goal.indices:
        lines = ["The destination fails:", *_explanation(goal, (), None, avoid=())]
    elif findings:
        rivals = sorted({index for finding in findings for index in finding.rivals})
        lines = [*map(str, findings), *_listing(found, rivals, targets)]
    else:
        meant = tuple(found.scene.objects[index] for index in targets)
        return meant[0] if found else meant
    lines.append(_picture(found, targets, Path(failures)))
    raise AssertionError("\n".join(map(printable, lines)))


def _places(at: Any) -> list[tuple[float, ...]]:
    try:
        points = np.atleast_2d(np.array(at, float))
    except (TypeError, ValueError):
        points = np.zeros((0, 0))
    if points.shape[1:] != (2,) or not points.size:
        raise ValueError(f"at must be a point (x, y), or a list of them for a group; got {at!r}")
    return list(map(tuple, points.tolist()))


def _explanation(
    found: Resolution, targets: tuple[int, ...], at: object, avoid: tuple[str, ...]
) -> list[str]:
    faults = {
        "unique": f"singles out the wrong object, not the one at {at}",
        "group": f"means a group of {len(found.indices)}, which is not what is at {at}",
        "ambiguous": f"is ambiguous: it fits {len(found.candidates)} objects",
        "no_match": "matches nothing (no_match)",
        "not_understood": f"is not understood: {', '.join(found.unknown_words)}",
    }
    lines = [f"{found.phrase!r} {faults[found.verdict]}", *filter(None, [found.hint])]
    near_misses = [index for index in found.ranking[:3] if found.degrees[index] > NEAR_MISS]
    lines += _listing(found, found.candidates or near_misses, targets)
    if targets:
        suggestion = Score(found, found.scene.target_of(targets), avoid=avoid).suggestion
        return [*lines, f"Try: {suggestion}" if suggestion else "No phrase singles out the target."]
    if at is not None:
        lines.append(f"No object was found at {at}; are the point and the scale right?")
    for index in found.candidates[:MAX_LISTED]:
        if suggestion := Score(found, index, avoid=avoid).suggestion:
            lines.append(f"Try, for object {index}: {suggestion}")
    return lines


def _listing(found: Resolution, others: list[int], targets: tuple[int, ...]) -> list[str]:
    indices = list(dict.fromkeys([*targets, *others]))
    lines = []
    for index in indices[:MAX_LISTED]:
        mark = " (the target)" if index in targets else ""
        lines.append(f"  degree {found.degrees[index]:.2f}  {found.scene.objects[index]!r}{mark}")
    if len(indices) > MAX_LISTED:
        lines.append(f"  and {len(indices) - MAX_LISTED} more")
    return lines


def _picture(found: Resolution, targets: tuple[int, ...], folder: Path) -> str:
    """Save the annotated screenshot, and say where. Tests that differ get files that differ."""
    from singleout.plots import draw_resolution

    pixels = b"" if found.scene.image is None else found.scene.image.tobytes()
    digest = hashlib.sha256(pixels + repr((found.phrase, targets)).encode()).hexdigest()[:8]
    words = "-".join(re.findall(r"[a-z0-9]+", found.phrase.lower()))[:60]
    path = folder.absolute() / f"{words}-{digest}.png"
    try:
        folder.mkdir(parents=True, exist_ok=True)
        draw_resolution(Score(found, found.scene.target_of(targets)) if targets else found, path)
    except OSError as error:
        return f"The annotated picture could not be saved: {error}"
    return f"Annotated picture: {path}"
