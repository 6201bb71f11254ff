"""Assertions about screenshots, for pytest or any other test runner."""

import hashlib
import re
from collections.abc import Collection
from os import PathLike
from pathlib import Path
from typing import Any

from singleout.accessibility import color_vision
from singleout.scene.analysis import analyze
from singleout.scene.objects import SceneObject
from singleout.scene.results import Resolution, Score
from singleout.scene.scene import Scene
from singleout.scene.screens import object_meant, resolve_as_needed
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
    text: bool | None = None,
    failures: str | PathLike[str] = "singleout-failures",
    **options: Any,
) -> SceneObject:
    """Assert that `phrase` means one object, the one `at` a point if that is given, and return it.

    `screenshot` is a path, the bytes from a browser or phone driver, or a Scene. `at` is in CSS
    pixels, each of which is `scale` pixels of the screenshot. `cvd` repeats the check for one
    colour-vision deficiency, several, or all (True). Text is read when the phrase needs it, unless
    `text` says otherwise. Other options go to `analyze`. A failure saves an annotated picture in
    the folder `failures`.
    """
    __tracebackhide__ = True
    if not scale > 0:
        raise ValueError(f"scale must be above 0, got {scale}")
    if isinstance(screenshot, Scene):
        found = screenshot.resolve(phrase)
    elif text is not None or {"boxes", "masks", "nouns"} & options.keys():
        found = analyze(screenshot, text=bool(text), **options).resolve(phrase)
    else:
        words = options.get("vocabulary", "english")
        found = resolve_as_needed(
            phrase, lambda text: analyze(screenshot, text=text, **options), vocabulary=words
        )
    scene = found.scene
    target = found.object if at is None else object_meant(found, _in_pixels(at, scale, scene))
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


def _in_pixels(at: tuple[float, float], scale: float, scene: Scene) -> tuple[float, float]:
    try:
        x, y = (float(value) * scale for value in at)
    except (TypeError, ValueError):
        raise ValueError(f"at must be a point (x, y), got {at!r}") from None
    width, height = scene.measurements.size if scene.measurements else (0, 0)
    if not (0 <= x < width and 0 <= y < height):
        raise ValueError(f"at={at} with scale={scale} is outside the {width} x {height} screenshot")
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
