"""From a real browser's screenshot to a click that the app registers."""

import asyncio
import base64
import json
import shutil
import threading
from concurrent.futures import ThreadPoolExecutor
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import pytest
from PIL import Image, ImageColor

import singleout
from singleout.scene.drawing import CHOSEN, RIVAL
from singleout.testing import assert_singles_out, assert_singles_out_async
from singleout.vision.page.browsers import shoot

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
    """A browser on the long page, or the one marked, and a way to get an element by its id."""
    mark = request.node.get_closest_marker("page")
    url = APP.with_name(mark.args[0] if mark else "long.html").absolute().as_uri()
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
    with pytest.raises(AssertionError, match=r'(?s)wrong object.*Try: Tap the "Archive" button'):
        assert_singles_out(browser, "Tap Publish", at=element("archive"), failures=tmp_path)
    (path,) = tmp_path.iterdir()
    with Image.open(path) as picture:
        assert picture.size[::-1] == shoot(browser, []).image.shape[:2]
        colors = {color for _, color in picture.getcolors(1 << 24)}
    assert {ImageColor.getrgb(CHOSEN), ImageColor.getrgb(RIVAL)} <= colors


def test_an_element_needs_its_browser(live):
    with pytest.raises(ValueError, match="pass its page or driver"):
        assert_singles_out(APP.with_name("form-light.png"), "Tap Start", at=live[1]("start"))


def script(browser, source):
    (getattr(browser, "evaluate", None) or browser.execute_script)(source)


@pytest.mark.page("awkward.html")
@pytest.mark.parametrize("start", [0, 2000])
def test_an_element_is_scrolled_clear_of_a_fixed_bar(live, start, tmp_path):
    browser, element = live
    script(browser, f"scrollTo(0, {start})")
    assert_singles_out(browser, "Tap Publish", at=element("publish"), failures=tmp_path)


@pytest.mark.page("awkward.html")
def test_an_element_in_a_scaled_frame_is_placed_rightly(live, tmp_path):
    browser, element = live
    pay = element("pay", framed=True)
    assert assert_singles_out(browser, "Tap Pay now", at=pay, failures=tmp_path).text == "Pay now"
    with pytest.raises(AssertionError, match="wrong object"):
        assert_singles_out(browser, "Tap Back", at=pay, failures=tmp_path)


@pytest.mark.page("awkward.html")
def test_an_element_is_waited_for_but_not_for_ever(live, tmp_path):
    browser, element = live
    with pytest.raises(AssertionError, match=r"not visible after 0\.2 s"):
        assert_singles_out(browser, "Tap Continue", at=element("later"), timeout=0.2)
    script(browser, "void setTimeout(() => (later.hidden = false), 1000)")
    assert_singles_out(browser, "Tap Continue", at=element("later"), failures=tmp_path)


@pytest.mark.parametrize("margin", [0, 520])
def test_a_phones_page_may_be_wider_than_its_window(browser, margin, tmp_path):
    size = {"width": 360, "height": 640}
    page = browser.new_page(viewport=size, device_scale_factor=2, is_mobile=True)
    page.goto(APP.with_name("awkward.html").absolute().as_uri())
    page.evaluate(f"wide.style.width = '900px'; archive.style.marginLeft = '{margin}px'")
    found = assert_singles_out(page, "Tap Publish", at=page.locator("#publish"), failures=tmp_path)
    assert found.text == "Publish"


def test_a_missing_element_does_not_turn_the_check_off(browser):
    page = browser.new_page()
    page.goto(APP.with_name("long.html").absolute().as_uri())
    for at in page.query_selector("#missing"), [page.locator("#start"), None]:
        with pytest.raises(ValueError, match="at is None"):
            assert_singles_out(page, "Tap Start", at=at)


@pytest.mark.page("awkward.html")
def test_a_point_beside_an_element_counts(live, tmp_path):
    browser, element = live
    script(browser, "later.hidden = false")
    x, y = assert_singles_out(browser, "Tap Continue").click_point(scale=shoot(browser, []).scale)
    at = [element("start"), (x, y)]
    assert len(assert_singles_out(browser, "Start and Continue", at=at, failures=tmp_path)) == 2
    with pytest.raises(AssertionError, match="wrong object"):
        assert_singles_out(browser, "Tap Start", at=at, failures=tmp_path)


def test_an_async_page_has_its_own_assertion(tmp_path):
    api = pytest.importorskip("playwright.async_api")
    chromium = shutil.which("chromium") or pytest.skip("chromium is not on the PATH")

    async def check():
        async with api.async_playwright() as playwright:
            page = await (await playwright.chromium.launch(executable_path=chromium)).new_page()
            await page.goto(APP.with_name("long.html").absolute().as_uri())
            at = page.locator("#publish")
            with pytest.raises(TypeError, match="await assert_singles_out_async"):
                assert_singles_out(page, "Tap Publish", at=at)
            with pytest.raises(AssertionError, match="wrong object"):
                await assert_singles_out_async(page, "Tap Archive", at=at, failures=tmp_path)
            return await assert_singles_out_async(page, "Tap Publish", at=at, failures=tmp_path)

    with ThreadPoolExecutor(1) as thread:  # the other tests' browser holds this thread's loop
        assert thread.submit(asyncio.run, check()).result().text == "Publish"


class Phone(BaseHTTPRequestHandler):
    """An Appium server's answers for a native app, with two pixels to a point and no JavaScript."""

    def do_GET(self):
        self.rfile.read(int(self.headers.get("Content-Length", 0)))
        canvas = APP.with_suffix(".png")
        with Image.open(canvas) as image:
            window = {"x": 0, "y": 0, "width": image.width / 2, "height": image.height / 2}
        answers = {
            "/session": {"sessionId": "s", "capabilities": {"platformName": "iOS"}},
            "/session/s/context": "NATIVE_APP",
            "/session/s/screenshot": base64.b64encode(canvas.read_bytes()).decode(),
            "/session/s/window/rect": window,
            "/session/s/source": f"""<App x="0" y="0" width="{window["width"]}" height="160">
                <XCUIElementTypeMap x="0" y="0" width="{window["width"]}" height="125"/>
                <XCUIElementTypeButton label="Begin" x="50" y="128" width="80" height="26"/>
            </App>""",
            "/session/s/element/e/displayed": True,
            "/session/s/element/e/rect": {"x": 15, "y": 30, "width": 40, "height": 40},
        }
        self.send_response(200 if self.path in answers else 405)
        self.end_headers()
        refusal = {"error": "unknown method", "message": self.path}
        self.wfile.write(json.dumps({"value": answers.get(self.path, refusal)}).encode())

    do_POST = do_GET


def test_a_native_app_is_sent_no_javascript(tmp_path):
    appium = pytest.importorskip("appium.webdriver")
    options = pytest.importorskip("appium.options.ios").XCUITestOptions()
    with HTTPServer(("127.0.0.1", 0), Phone) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        driver = appium.Remote(f"http://127.0.0.1:{server.server_port}", options=options)
        for at in (35, 50), driver.create_web_element("e"):
            found = assert_singles_out(driver, "Tap the red circle", at=at, failures=tmp_path)
            assert found.color == "red"
        assert assert_singles_out(driver, "Tap Begin", at=(90, 140)).role == "button"
        server.shutdown()


LIVE = """
    <button>Save</button> <button hidden>Delete</button> <label>Email <input></label>
    <div style="width: 60px; height: 60px; border-radius: 50%; background: red"></div>
    <svg width=300 height=100><circle cx=50 cy=50 r=30 fill=blue /></svg>
    <button aria-label="Archive" style="width: 32px; height: 32px"></button>
"""


def test_a_live_page_is_its_own_finder_and_its_drawings_are_read_from_pixels(browser):
    page = browser.new_page(viewport={"width": 500, "height": 300})
    page.set_content(LIVE)
    scene = singleout.analyze(page)
    assert scene.resolve("Click Save").object.role == "button"
    assert scene.resolve("the Email field").object.role == "field"
    assert scene.resolve("Click Delete").verdict != "unique"
    assert len(scene.resolve("the circle").candidates) == 2
    assert scene.resolve("the red circle").object.centroid[1] < 100
    assert singleout.find(page, "Click Archive").verdict == "unique"
    assert singleout.find(page, "Click Archive", elements=False).verdict != "unique"
