"""Made-up screens, drawn by Chromium, each with the elements and parts that its DOM tells of.

    python fitting/screens/pages.py BUILD OUT --count 3650

Writes OUT/made-FAMILY/NNNN.png and .json: see labelled.py. A screen depends only on its number,
and a second run goes on from the first. BUILD holds the node_modules of package.json. BUILD/page
holds those of page/package.json, and JPEG photographs under BUILD/page/wallpapers.
"""

import argparse
import base64
import json
import random
import shutil
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

import msgspec
from labelled import Screen, save
from page import materials
from playwright.sync_api import Browser, CDPSession, Page, sync_playwright

KITS = ["browser", "pico", "uikit", "fomantic", "foundation", "materialize", "daisy", "pure"]
KITS += ["milligram", "water", "mui", "antd", "element", "carbon", "onsen", "picnic"]
HELD_OUT = ["spectre", "blueprint"]
# How many screens of each family there are, in proportion.
SHARES = {"phone": 21, "desktop": 16, "site": 16, "sparse": 16, "widgets": 10, "made-up": 6}
SHARES |= {"figures": 16, "bare": 28}
SHARES_WITH_KITS = SHARES | dict.fromkeys(KITS + HELD_OUT, 15 / len(KITS + HELD_OUT))
SCRIPTS = ["chance", "words", "markup", "theme", "graphics", "plain", "kits", "charts", "sections"]
SCRIPTS += [
    "grids",
    "overlays",
    "layout",
    "sites",
    "phones",
    "desktops",
    "sparse",
    "truth",
    "screen",
]
FLAGS = ["--disable-gpu", "--host-resolver-rules=MAP * ~NOTFOUND"]
STILL = "* {box-sizing: border-box; transition: none !important; animation: none !important}"
# The photographs stay loaded, so that each is there as soon as a style names it.
PRELOAD = """async () => {
    const load = (src) => new Promise((done) => {
        const image = Object.assign(new Image(), {src, onload: () => done(image)}) });
    window.photos = await Promise.all([...PHOTOS.whole, ...PHOTOS.crops].map(load));
    await Promise.all([...document.fonts].map((font) => font.load())) }"""


def turns() -> Iterator[tuple[str, int]]:
    """Families and their screens' numbers without end, each family always near its share."""
    made: Counter[str] = Counter()
    while True:
        family = min(SHARES_WITH_KITS, key=lambda name: (made[name] + 0.5) / SHARES_WITH_KITS[name])
        yield family, made[family]
        made[family] += 1


def size_of(family: str, chance: random.Random) -> tuple[int, int, float]:
    """Width and height in points, and pixels to a point. Fours make a whole number of pixels."""

    def side(least: int, most: int) -> int:
        return chance.randrange(least, most + 1, 4)

    if family == "bare":
        return side(340, 620), side(320, 760), 1
    if family == "figures":
        return side(360, 900), side(340, 560), 1
    if family == "sparse":
        scale = chance.choice([1, 1, 1, 1, 2])
        return (
            (160, 210, scale) if chance.random() < 0.3 else (side(240, 600), side(160, 400), scale)
        )
    if family == "phone" and chance.random() < 0.1:
        return *chance.choice([(768, 1024), (1024, 768), (820, 1100)]), chance.choice([1, 1.5])
    if family == "phone" or (family != "desktop" and chance.random() < 0.12):
        return side(360, 420), side(660, 880), chance.choice([1.5, 1.5, 2])
    if chance.random() < 0.1:
        return side(880, 1100), side(600, 700), chance.choice([1.25, 1.25, 1.5, 1.5, 2])
    return side(900, 1400), side(600, 880), 1


def open_page(browser: Browser, build: Path) -> Page:
    page = browser.new_page(no_viewport=True, offline=True)
    style = materials.font_faces(build) + STILL + "html {overflow: hidden !important}"
    blank = build / "page" / "blank.html"
    blank.write_text(f"<!doctype html><meta charset=utf-8><style>{style}</style><body>")
    page.goto(blank.as_uri())
    page.add_script_tag(content=materials.gather(build))
    for name in SCRIPTS:
        page.add_script_tag(path=Path(__file__).with_name("page") / f"{name}.js")
    for kit in KITS + HELD_OUT:
        sheets = [build / "node_modules" / name for name in page.evaluate(f"KITS.{kit}.css")]
        page.evaluate("(kit) => addKit(...kit)", [kit, [sheet.read_text() for sheet in sheets]])
    page.evaluate(PRELOAD)
    return page


def draw(page: Page, session: CDPSession, family: str, number: int) -> tuple[Screen, bytes]:
    chance = random.Random(f"{family} {number}")
    width, height, scale = size_of(family, chance)
    metrics = {"width": width, "height": height, "deviceScaleFactor": scale, "mobile": False}
    session.send("Emulation.setDeviceMetricsOverride", metrics)
    labels = json.loads(page.evaluate(f"drawScreen('{family}', {chance.getrandbits(31)})"))
    shot = session.send("Page.captureScreenshot", {"optimizeForSpeed": True})
    about = {"app": f"made-{family}", "scale": scale, "held_back": family in HELD_OUT}
    return msgspec.convert(labels | about, Screen), base64.b64decode(shot["data"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("build", type=lambda path: Path(path).resolve())
    parser.add_argument("out", type=Path)
    parser.add_argument("--count", type=int, default=3650, help="of all families together")
    options = parser.parse_args()
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=FLAGS)
        page = open_page(browser, options.build)
        session = page.context.new_cdp_session(page)
        for family, number in islice(turns(), options.count):
            stem = options.out / f"made-{family}" / f"{number:04}"
            if stem.with_suffix(".json").exists():
                continue
            screen, png = draw(page, session, family, number)
            save(screen, png, stem)


if __name__ == "__main__":
    main()
