"""Assertions about screenshots, for pytest or any other test runner."""

import hashlib
import re
from collections.abc import Collection
from os import PathLike
from pathlib import Path
from typing import Any

from singleout.accessibility import color_vision
from singleout.scene.entry import find
from singleout.scene.objects import SceneObject
from singleout.scene.resolution import Resolution
from singleout.scene.scene import Scene
from singleout.scene.score import Score
from singleout.scene.targets import locate
from singleout.scene.text import printable

__all__ = ["assert_singles_out"]

MAX_LISTED = 8


def assert_singles_out(
    screenshot: Any,
    phrase: str,
    *,
    at: tuple[float, float] | None = None,
    scale: float = 1.0,
    cvd: bool | str | Collection[str] = False,
    failures: str | PathLike[str] = "singleout-failures",
    **options: Any,
) -> SceneObject:
    """Assert that an instruction means one thing on a screen, and the right one.

    Args:
        screenshot: A path, the bytes from a browser or a phone, an image, or a `Scene`.
        phrase: The instruction, such as "Tap Save".
        at: A point on the object that must be meant, in CSS pixels.
        scale: The screenshot's pixels in a CSS pixel: the device pixel ratio.
        cvd: Repeat the check for one colour-vision deficiency, several, or all (True).
        failures: The folder in which a failure saves an annotated picture.
        **options: Those of `singleout.find`.

    Returns:
        The object, whose `click_point` can be tapped.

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
    scene = found.scene
    index = found.index if at is None else locate(found, _point(at), scale=scale)
    target = None if index is None else scene.objects[index]
    findings = color_vision(scene, phrase, cvd)
    if target is None or found.object != target:
        lines = _explanation(found, target, at, avoid=("color",) if cvd else ())
    elif findings:
        rivals = sorted({index for finding in findings for index in finding.rivals})
        lines = [*map(str, findings), *_listing(found, [target.index, *rivals], target)]
    else:
        return target
    lines.append(_picture(found, target, Path(failures)))
    raise AssertionError("\n".join(map(printable, lines)))


def _point(at: tuple[float, float]) -> tuple[float, float]:
    try:
        x, y = map(float, at)
    except (TypeError, ValueError):
        raise ValueError(f"at must be a point (x, y), got {at!r}") from None
    return x, y


def _explanation(
    found: Resolution, target: SceneObject | None, at: object, avoid: tuple[str, ...]
) -> list[str]:
    faults = {
        "unique": f"singles out the wrong object, not the one at {at}",
        "ambiguous": f"is ambiguous: it fits {len(found.candidates)} objects",
        "no_match": "matches nothing (no_match)",
        "not_understood": f"is not understood: {', '.join(found.unknown_words)}",
    }
    lines = [f"{found.phrase!r} {faults[found.verdict]}", *filter(None, [found.hint])]
    shown = found.candidates or [
        index for index in found.ranking[:3] if found.degrees[index] > 0.05
    ]
    lines += _listing(found, [target.index, *shown] if target else shown, target)
    if target is not None:
        suggestion = Score(found, target.index, avoid=avoid).suggestion
        return [*lines, f"Try: {suggestion}" if suggestion else "No phrase singles out the target."]
    if at is not None:
        lines.append(f"No object was found at {at}; are the point and the scale right?")
    for index in found.candidates[:MAX_LISTED]:
        if suggestion := Score(found, index, avoid=avoid).suggestion:
            lines.append(f"Try, for object {index}: {suggestion}")
    return lines


def _listing(found: Resolution, indices: list[int], target: SceneObject | None) -> list[str]:
    objects = [found.scene.objects[index] for index in dict.fromkeys(indices)]
    lines = [
        f"  degree {found.degrees[each.index]:.2f}  {each!r}{' (the target)' * (each == target)}"
        for each in objects[:MAX_LISTED]
    ]
    return lines + [f"  and {len(objects) - MAX_LISTED} more"] * (len(objects) > MAX_LISTED)


def _picture(found: Resolution, target: SceneObject | None, folder: Path) -> str:
    """Save the annotated screenshot, and say where. Tests that differ get files that differ."""
    from singleout.plots import draw_resolution

    pixels = b"" if found.scene.image is None else found.scene.image.tobytes()
    digest = hashlib.sha256(pixels + repr((found.phrase, target)).encode()).hexdigest()[:8]
    words = "-".join(re.findall(r"[a-z0-9]+", found.phrase.lower()))[:60]
    path = folder.absolute() / f"{words}-{digest}.png"
    try:
        folder.mkdir(parents=True, exist_ok=True)
        draw_resolution(found if target is None else Score(found, target.index), path)
    except OSError as error:
        return f"The annotated picture could not be saved: {error}"
    return f"Annotated picture: {path}"
