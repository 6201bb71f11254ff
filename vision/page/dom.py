"""The visible elements of a Playwright page or a Selenium driver. Neither library is imported."""

import asyncio
import inspect
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from importlib.resources import files
from typing import Any

import msgspec

from singleout.vision.page.element import Element

# The loop that an async page lives in, while its assertion runs on another thread.
LOOP: ContextVar[asyncio.AbstractEventLoop | None] = ContextVar("LOOP", default=None)
SOURCE = "\n".join(
    files(__package__).joinpath(f"{name}.js").read_text("utf-8")
    for name in ("visibility", "roles", "icons", "texts", "controls", "containers", "elements")
)
_SCRIPT = f"argument => {{ {SOURCE}; return readFrame(...argument); }}"
_OWN_INDEX = """
    if (window === top) return null;
    for (let index = 0; index < parent.length; index++) if (parent[index] === window) return index;
    return -1"""
_OWNER_AT = """
    const owners = [...document.querySelectorAll("iframe, frame")];
    return owners.find(owner => owner.contentWindow === window[arguments[0]])"""


class _Frame(msgspec.Struct):
    """`place` tells the script where the frame is, and what hides it."""

    place: dict[str, Any]
    parent: int | None


class _Reading(msgspec.Struct):
    """Its indices count from the `first` that the script was given."""

    elements: list[Element]
    frames: list[_Frame]


def elements_of(page: Any) -> list[Element]:
    """What a person sees in the window, with its frames and open shadow trees."""
    found: list[Element] = []
    if hasattr(page, "main_frame"):
        _read_playwright(page.main_frame, None, found)
    else:
        with _at_top(page):
            _read_selenium(page, None, found)
    return found


def awaited(result: Any) -> Any:
    """What a call to Playwright gives, by either of its APIs."""
    if not inspect.iscoroutine(result):
        return result
    if (loop := LOOP.get()) is None:
        result.close()
        raise TypeError("the page is async, so use: await assert_singles_out_async(page, ...)")
    return asyncio.run_coroutine_threadsafe(result, loop).result()


def _read_playwright(frame: Any, within: _Frame | None, found: list[Element]) -> None:
    children = [child for child in frame.child_frames if not child.is_detached()]
    owners = [awaited(child.frame_element()) for child in children]
    arguments = [msgspec.to_builtins(within), len(found), owners]
    text, shown = awaited(frame.evaluate(_SCRIPT, arguments))
    for owner in owners:
        awaited(owner.dispose())
    reading = msgspec.json.decode(text, type=_Reading)
    found += reading.elements
    for index, inner in zip(shown, reading.frames, strict=True):
        # A frame that has not begun to load has no address, and would be waited for.
        if index >= 0 and children[index].url:
            _read_playwright(children[index], inner, found)


def _read_selenium(driver: Any, within: _Frame | None, found: list[Element]) -> None:
    call = f"return ({_SCRIPT})(arguments)"
    text, owners = driver.execute_script(call, msgspec.to_builtins(within), len(found))
    reading = msgspec.json.decode(text, type=_Reading)
    found += reading.elements
    for owner, inner in zip(owners, reading.frames, strict=True):
        driver.switch_to.frame(owner)
        try:
            _read_selenium(driver, inner, found)
        finally:
            driver.switch_to.parent_frame()


@contextmanager
def _at_top(driver: Any) -> Iterator[None]:
    """Leave the frames that the driver is in, and go back into them afterwards."""
    owners = []
    try:
        while (index := driver.execute_script(_OWN_INDEX)) is not None:
            if index < 0:
                raise ValueError(
                    "the driver is in a shadow tree's frame, to which it could not return; "
                    "call driver.switch_to.default_content() first"
                )
            driver.switch_to.parent_frame()
            owners.append(driver.execute_script(_OWNER_AT, index))
        yield
    finally:
        for owner in reversed(owners):
            driver.switch_to.frame(owner)
