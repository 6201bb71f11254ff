"""A live browser's screenshot, and where its elements are in it: Playwright's or Selenium's.

Neither library is imported. The DOM is asked only where an element is.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from singleout.vision.reading import read_image
from singleout.vision.region import Floats, Image

_REVEAL = """element => {
    const shown = element.getClientRects().length ? element : element.labels?.[0];
    shown?.scrollIntoView({block: "nearest", inline: "nearest", behavior: "instant"});
}"""
# The boxes that take an element's clicks, relative to its frame's view: its own and its labels'.
_BOXES = """element => [element, ...(element.labels ?? [])].map(each => {
    const box = each.getBoundingClientRect();
    return [box.left, box.top, box.right, box.bottom];
})"""
# Where the view of an element's frame starts in the top one's; null across origins.
_ORIGIN = """element => {
    let view = element.ownerDocument.defaultView, x = 0, y = 0;
    for (; view !== view.top; view = view.parent) {
        const frame = view.frameElement;
        if (!frame) return null;
        const box = frame.getBoundingClientRect(), style = view.parent.getComputedStyle(frame);
        x += box.left + frame.clientLeft + parseFloat(style.paddingLeft);
        y += box.top + frame.clientTop + parseFloat(style.paddingTop);
    }
    return [x, y, view.innerWidth];
}"""


class Shot(NamedTuple):
    """`scale` is the image's pixels in a CSS pixel. Each element's boxes are in CSS pixels."""

    image: Image
    scale: float
    elements: list[Floats]


def is_browser(thing: Any) -> bool:
    return hasattr(thing, "viewport_size") or hasattr(thing, "get_screenshot_as_png")


def is_element(thing: Any) -> bool:
    return hasattr(thing, "bounding_box") or hasattr(thing, "screenshot_as_png")


def shoot(browser: Any, elements: Sequence[Any]) -> Shot:
    """What the browser shows, once it has scrolled to the elements as a click would."""
    take = _playwright if hasattr(browser, "viewport_size") else _selenium
    png, width, boxes = take(browser, elements)
    image = read_image(png).rgb
    return Shot(image, image.shape[1] / width, boxes)


def _playwright(page: Any, locators: Sequence[Any]) -> tuple[bytes, float, list[Floats]]:
    for locator in locators:
        locator.evaluate(_REVEAL)
    png, elements = page.screenshot(animations="disabled"), []
    for locator in locators:
        boxes, own = np.array(locator.evaluate(_BOXES), float), locator.bounding_box()
        origin = np.subtract((own["x"], own["y"]), boxes[0, :2]) if own else np.zeros(2)
        elements.append(boxes + np.tile(origin, 2))
    return png, page.evaluate("innerWidth"), elements


def _selenium(driver: Any, elements: Sequence[Any]) -> tuple[bytes, float, list[Floats]]:
    def run(function: str, argument: str, *element: Any) -> Any:
        return driver.execute_script(f"return ({function})({argument})", *element)

    for element in elements:
        run(_REVEAL, "arguments[0]", element)
    if (origin := run(_ORIGIN, "document.documentElement")) is None:
        raise ValueError(
            "the driver is inside a frame from another origin, whose place it cannot tell; "
            "pass its screenshot, with a point as `at`"
        )
    *corner, width = origin
    boxes = [run(_BOXES, "arguments[0]", element) + np.tile(corner, 2) for element in elements]
    return driver.get_screenshot_as_png(), width, boxes
