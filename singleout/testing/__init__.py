"""Assertions about screenshots, for pytest or any other test runner."""

import asyncio
from collections.abc import Collection
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np

from singleout.accessibility import color_vision
from singleout.scene.resolution import Resolution
from singleout.scene.scene import Scene
from singleout.scene.targets import boxes_of, locate, locate_boxes, spelled, with_members
from singleout.scene.text import printable
from singleout.testing.failures import UnsureError, explanation, listing, save_picture
from singleout.testing.memory import Memory
from singleout.vision.boxes import areas
from singleout.vision.page import browsers
from singleout.vision.page.dom import LOOP
from singleout.vision.region import Floats

__all__ = ["UnsureError", "assert_singles_out", "assert_singles_out_async"]

# None cannot say that no target was given: it is what a search for a missing element returns.
ANYWHERE = object()
_MEMORY = Memory()


def assert_singles_out(
    screenshot: Any,
    phrase: str,
    *,
    at: Any = ANYWHERE,
    scale: float = 1.0,
    timeout: float = 5.0,
    cvd: bool | str | Collection[str] = False,
    failures: str | PathLike[str] = "singleout-failures",
    **options: Any,
) -> Any:
    """Assert that an instruction means one thing on a screen, and the right one.

    Args:
        screenshot: Playwright's page, Selenium's or Appium's driver, a path, bytes, an image, or a
            `Scene`.
        phrase: The instruction, such as "Tap Save".
        at: What must be meant: the page's locator, the driver's element, or a point or a box
            in CSS pixels; for a group, a list. Leave it out to accept any object.
        scale: The screenshot's pixels in a CSS pixel. A page or a driver knows its own.
        timeout: How many seconds to wait for an element to be visible.
        cvd: Repeat the check for one colour-vision deficiency, several, or all (True).
        failures: The folder in which a failure saves an annotated picture.
        **options: Those of `singleout.find`.

    Returns:
        The `SceneObject`, whose `click_point` can be tapped; for a group, a tuple of them.

    Raises:
        AssertionError: The phrase is not unique, or means something else. The message lists the
            rivals and a phrase that works.
        UnsureError: An `AssertionError` for the verdict "unsure", which is singleout's failing.

    >>> import numpy as np
    >>> image = np.full((40, 90, 3), 255, np.uint8)
    >>> image[10:30, 10:30], image[10:30, 60:80] = (220, 30, 30), (30, 60, 220)
    >>> assert_singles_out(image, "Tap the red square", at=(20, 20)).color
    'red'
    """
    __tracebackhide__ = True
    if not scale > 0:
        raise ValueError(f"scale must be above 0, got {scale}")
    elements, points = _targets(at)
    boxes: list[Floats] = []
    if browsers.is_browser(screenshot):
        screenshot = browsers.shoot(screenshot, elements, timeout)
        scale, boxes = screenshot.scale, screenshot.targets
    elif elements:
        raise ValueError("at is an element, so pass its page or driver in place of a screenshot")
    found = _resolved(screenshot, phrase, options)
    aimed = [
        *((locate_boxes(found, each * scale), each * scale) for each in boxes),
        *((locate(found, point, scale=scale), boxes_of(point, scale)) for point in points),
    ]
    located = [with_members(found, index, held) for index, held in aimed if index is not None]
    targets = tuple(sorted(set().union(*located))) if aimed else found.indices
    places = [*(tuple(each[areas(each).argmax()].round()) for each in boxes), *points]
    is_right = bool(targets) and len(located) == len(aimed) and found.indices == targets
    _check(found, targets, is_right, ", ".join(map(spelled, places)), cvd, Path(failures))
    meant = tuple(found.scene.objects[index] for index in targets)
    return meant[0] if found else meant


def _resolved(screenshot: Any, phrase: str, options: dict[str, Any]) -> Resolution[Scene]:
    if not isinstance(screenshot, Scene):
        return _MEMORY.scene_of(screenshot, options).resolve(phrase)
    if options:
        raise ValueError(f"{min(options)} says how to look at a picture, but this is a Scene")
    return screenshot.resolve(phrase)


def _check(
    found: Resolution[Scene],
    targets: tuple[int, ...],
    is_right: bool,
    at: str,
    cvd: bool | str | Collection[str],
    folder: Path,
) -> None:
    """Raise, with a picture saved, unless the phrase and its destination work for everyone."""
    __tracebackhide__ = True
    findings, goal = color_vision(found.scene, found.phrase, cvd), found.destination
    confused = sorted({index for finding in findings for index in finding.rivals})
    failing = found
    if not is_right:
        lines = explanation(found, targets, at or None, avoid=("color",) if cvd else ())
    elif goal is not None and not goal.indices:
        failing, lines = goal, ["The destination fails:", *explanation(goal, (), None, avoid=())]
    elif findings:
        lines = [*map(str, findings), *listing(found, confused, targets)]
    else:
        return
    lines.append(save_picture(found, targets, confused, folder))
    error = UnsureError if failing.verdict == "unsure" else AssertionError
    raise error("\n".join(map(printable, filter(None, lines))))


async def assert_singles_out_async(page: Any, phrase: str, **arguments: Any) -> Any:
    """`assert_singles_out`, with the same arguments, for a page of Playwright's async API."""
    __tracebackhide__ = True
    LOOP.set(asyncio.get_running_loop())
    try:
        return await asyncio.to_thread(assert_singles_out, page, phrase, **arguments)
    finally:
        LOOP.set(None)


def _targets(at: Any) -> tuple[list[Any], list[tuple[float, ...]]]:
    """The elements, and the points and boxes, that `at` lists."""
    if at is ANYWHERE:
        return [], []
    is_list = isinstance(at, list | tuple | np.ndarray) and not all(map(np.isscalar, at))
    listed = list(at) if is_list else [at]
    if any(each is None for each in listed):
        raise ValueError(
            "at is None, as a search for a missing element gives; leave at out to accept any object"
        )
    elements = list(filter(browsers.is_element, listed))
    return elements, [_point(each) for each in listed if not browsers.is_element(each)]


def _point(at: Any) -> tuple[float, ...]:
    try:
        place = np.array(at, float)
    except (TypeError, ValueError):
        place = np.zeros(0)
    if place.shape == (2,) or (place.shape == (4,) and (place[:2] < place[2:]).all()):
        return tuple(place.tolist())
    raise ValueError(
        "at must be a point (x, y), a box (x0, y0, x1, y1) or an element, or a list of them for a"
        f" group; got {at!r}"
    )
