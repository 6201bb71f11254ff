"""A live screenshot, and the elements in it: Playwright's, Selenium's or Appium's.

None of those libraries is imported.
"""

import time
from collections.abc import Callable, Sequence
from importlib.resources import files
from typing import Any, NamedTuple

import numpy as np

from singleout.vision.page.dom import awaited, elements_of
from singleout.vision.page.element import Element
from singleout.vision.page.native import elements_in
from singleout.vision.reading import read_image
from singleout.vision.region import Floats, Image

POLL_S = 0.05
_SCRIPT = files(__package__).joinpath("targets.js").read_text("utf-8")


class Shot(NamedTuple):
    """`scale` is the image's pixels in a CSS pixel. Each target's boxes are in CSS pixels.

    `list_elements` asks the page for all that it shows.
    """

    image: Image
    scale: float
    targets: list[Floats]
    list_elements: Callable[[], list[Element]]


def is_browser(thing: Any) -> bool:
    return hasattr(thing, "viewport_size") or hasattr(thing, "get_screenshot_as_png")


def is_element(thing: Any) -> bool:
    # Asking a Selenium element itself would take its screenshot.
    return hasattr(type(thing), "bounding_box") or hasattr(type(thing), "screenshot_as_png")


def shoot(page: Any, elements: Sequence[Any] = (), timeout_s: float = 0.0) -> Shot:
    """What the browser shows, once it has waited for the elements and scrolled as a click would."""
    browser, deadline = _browser_of(page), time.monotonic() + timeout_s
    for element in elements:
        while not browser.is_shown(element):
            if time.monotonic() > deadline:
                raise AssertionError(f"the target is not visible after {timeout_s:g} s: {element}")
            time.sleep(POLL_S)
        browser.reveal(element)
    png, width = browser.screenshot()
    image = read_image(png).rgb
    boxes = [np.array(browser.boxes(element), float) for element in elements]
    return Shot(image, image.shape[1] / width, boxes, browser.elements)


def _browser_of(page: Any) -> "_Playwright | _Selenium | _Native":
    if hasattr(page, "viewport_size"):
        return _Playwright(page)
    has_dom = page.capabilities.get("browserName") or _is_in_web_view(page)
    return _Selenium(page) if has_dom else _Native(page)


def _is_in_web_view(driver: Any) -> bool:
    is_mobile = str(driver.capabilities.get("platformName")).lower() in ("android", "ios")
    return is_mobile and getattr(driver, "current_context", "").startswith("WEBVIEW")


def _function(name: str) -> str:
    """The source of one of the script's functions, with all that it calls."""
    return f"argument => {{ {_SCRIPT}; return {name}(argument); }}"


class _Playwright(NamedTuple):
    page: Any

    def is_shown(self, element: Any) -> bool:
        is_absent = hasattr(element, "count") and not awaited(element.count())
        return not is_absent and bool(awaited(element.evaluate(_function("isShown"))))

    def reveal(self, element: Any) -> None:
        awaited(element.evaluate(_function("reveal")))

    def screenshot(self) -> tuple[bytes, float]:
        """A PNG, and its width in CSS pixels."""
        png = awaited(self.page.screenshot(animations="disabled"))
        return png, awaited(self.page.evaluate(_function("viewWidth")))

    def boxes(self, element: Any) -> list[list[float]]:
        """Those that take its clicks: its own and its labels', even in another origin's frame."""
        parts = awaited(element.evaluate_handle(_function("partsOf")))
        found = [awaited(p.bounding_box()) for p in awaited(parts.get_properties()).values()]
        return [_corners(box) for box in found if box]

    def elements(self) -> list[Element]:
        return elements_of(self.page)


class _Selenium(NamedTuple):
    driver: Any

    def is_shown(self, element: Any) -> bool:
        return bool(self._run("isShown", element))

    def reveal(self, element: Any) -> None:
        self._run("reveal", element)

    def screenshot(self) -> tuple[bytes, float]:
        if (width := self._run("viewWidth")) is None:
            raise ValueError(
                "the driver is inside a frame from another origin, whose place it cannot tell; "
                "pass its screenshot, with a point as `at`"
            )
        return self.driver.get_screenshot_as_png(), width

    def boxes(self, element: Any) -> list[list[float]]:
        return list(self._run("boxesOf", element))

    def elements(self) -> list[Element]:
        return elements_of(self.driver)

    def _run(self, name: str, *element: Any) -> Any:
        return self.driver.execute_script(f"return ({_function(name)})(arguments[0])", *element)


class _Native(NamedTuple):
    """An app under Appium, which runs no JavaScript, and whose clicks do not scroll."""

    driver: Any

    def is_shown(self, element: Any) -> bool:
        return bool(element.is_displayed())

    def reveal(self, element: Any) -> None:
        pass

    def screenshot(self) -> tuple[bytes, float]:
        return self.driver.get_screenshot_as_png(), self.driver.get_window_size()["width"]

    def boxes(self, element: Any) -> list[list[float]]:
        return [_corners(element.rect)]

    def elements(self) -> list[Element]:
        return elements_in(self.driver.page_source)


def _corners(box: dict[str, float]) -> list[float]:
    return [box["x"], box["y"], box["x"] + box["width"], box["y"] + box["height"]]
