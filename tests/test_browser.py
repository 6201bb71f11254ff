"""From a real browser's screenshot to a click that the app registers."""

import shutil
from pathlib import Path

import pytest
from PIL import Image, ImageColor

from singleout.scene.drawing import CHOSEN, RIVAL
from singleout.testing import assert_singles_out
from singleout.testing.browsers import shoot

pytest.importorskip("rapidocr")

APP = Path(__file__).parent.parent / "fixtures" / "screens" / "canvas.html"
STEPS = {
    "Tap the red circle": "red circle",
    "the yellow triangle": "yellow triangle",
    "the blue ring": "blue ring",
    "the purple shape": "purple L",
    "the Start button": "start",
}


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


@pytest.fixture(scope="module")
def driver():
    webdriver = pytest.importorskip("selenium.webdriver")
    path = shutil.which("chromedriver") or pytest.skip("chromedriver is not on the PATH")
    options = webdriver.ChromeOptions()
    for flag in (
        "--headless",
        "--no-sandbox",
        "--force-device-scale-factor=2",
        "--window-size=520,560",
    ):
        options.add_argument(flag)
    with webdriver.Chrome(options, webdriver.ChromeService(path)) as driver:
        yield driver


@pytest.fixture(params=["playwright", "selenium"])
def live(request):
    """A browser on the long page, and a way to get an element by its id."""
    url = APP.with_name("long.html").absolute().as_uri()
    if request.param == "playwright":
        page = request.getfixturevalue("browser").new_page(
            viewport={"width": 400, "height": 420}, device_scale_factor=1.5
        )
        page.goto(url)
        return page, lambda name, framed=False: (
            page.frame_locator("iframe") if framed else page
        ).locator(f"#{name}")
    driver = request.getfixturevalue("driver")
    driver.get(url)

    def element(name, framed=False):
        if framed:
            driver.switch_to.frame(0)
        return driver.find_element("id", name)

    return driver, element


def test_an_element_is_found_whatever_the_scale_and_the_scroll(live, tmp_path):
    browser, element = live
    assert_singles_out(browser, "Tick Send me news", at=element("news"), failures=tmp_path)
    found = assert_singles_out(browser, "Tap Publish", at=element("publish"), failures=tmp_path)
    assert found.text == "Publish"
    assert_singles_out(browser, "Tap Pay now", at=element("pay", framed=True), failures=tmp_path)


def test_another_element_fails_with_both_marked_at_full_size(live, tmp_path):
    browser, element = live
    with pytest.raises(AssertionError, match=r'(?s)wrong object.*Try: the "Archive" button'):
        assert_singles_out(browser, "Tap Publish", at=element("archive"), failures=tmp_path)
    (path,) = tmp_path.iterdir()
    with Image.open(path) as picture:
        assert picture.size[::-1] == shoot(browser, []).image.shape[:2]
        colors = {color for _, color in picture.getcolors(1 << 24)}
    assert {ImageColor.getrgb(CHOSEN), ImageColor.getrgb(RIVAL)} <= colors


def test_an_element_needs_its_browser(live):
    with pytest.raises(ValueError, match="pass its page or driver"):
        assert_singles_out(APP.with_name("form-light.png"), "Tap Start", at=live[1]("start"))
