"""From a real browser's screenshot to a click that the app registers."""

import shutil
from pathlib import Path

import pytest

from singleout.testing import assert_singles_out

sync_api = pytest.importorskip("playwright.sync_api")
pytest.importorskip("rapidocr")

APP = Path(__file__).parent.parent / "fixtures" / "screens" / "canvas.html"
STEPS = {
    "Tap the red circle": "red circle",
    "the yellow triangle": "yellow triangle",
    "the blue ring": "blue ring",
    "the purple shape": "purple L",
    "the Start button": "start",
}


@pytest.fixture(scope="module")
def browser():
    chromium = shutil.which("chromium") or pytest.skip("chromium is not on the PATH")
    with sync_api.sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.mark.parametrize("scale", [1, 3])
@pytest.mark.parametrize("theme", ["light", "dark"])
def test_the_app_registers_the_shape_that_each_phrase_means(browser, theme, scale, tmp_path):
    page = browser.new_page(
        viewport={"width": 360, "height": 320}, device_scale_factor=scale, color_scheme=theme
    )
    page.goto(APP.absolute().as_uri())
    screenshot = page.screenshot()
    for phrase in STEPS:
        target = assert_singles_out(screenshot, phrase, failures=tmp_path)
        page.mouse.click(*target.click_point(scale=scale))
    assert page.evaluate("tapped") == list(STEPS.values())
