"""Random pages of open UI kits, drawn by Chromium, each with what the DOM says is on it."""

import base64
import json
import random
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import cv2
import families
import numpy as np
from training import chromium

from singleout.vision import color
from singleout.vision.boxes import grown, window
from singleout.vision.region import Image

TRAINED = [
    "browser",
    "pico",
    "uikit",
    "fomantic",
    "foundation",
    "materialize",
    "daisy",
    "pure",
    "milligram",
    "water",
    "mui",
    "antd",
    "element",
    "carbon",
    "onsen",
    "picnic",
]
HELD_OUT = ["spectre", "blueprint"]
MADE_UP = "made-up"
SCRIPTS = ["chance", "theme", "plain", "kits", "charts", "sections", "layout", "truth"]
FONTS = "Inter", "Roboto", "Open Sans", "Lato", "Poppins", "Nunito"
FONTS += "Source Sans 3", "Noto Sans", "IBM Plex Sans", "Montserrat"
SIZE_PX = 1120, 720
# Pixels to a point. Most desktops have one; denser screens are seen at about the others.
SCALES = 1, 1, 1.4
GLYPHS_PER_MEANING = 30

Thing = dict[str, Any]


def draw(folder: Path, kit: str, count: int) -> list[Path]:
    """The paths of `count` pages of the kit, drawn unless they are there. Truth lies beside."""
    paths = [folder / "pages" / f"{kit}-{number}.png" for number in range(count)]
    paths[0].parent.mkdir(exist_ok=True)
    if all(path.exists() for path in paths):
        return paths
    glyphs = _glyphs(folder, families.HELD_OUT if kit in HELD_OUT else families.TRAINED)
    with chromium() as browser:
        for start, scale in enumerate(SCALES[:count]):
            page = _blank_page(browser, folder, kit, scale, glyphs)
            session = page.context.new_cdp_session(page)
            for path in paths[start :: len(SCALES)]:
                page.evaluate(f"drawPage({random.Random(path.stem).randrange(10**5)}, '{kit}')")
                things = json.loads(page.evaluate("JSON.stringify(truth())"))
                clip = {"x": 0, "y": 0, **page.viewport_size, "scale": scale}
                shot = session.send(
                    "Page.captureScreenshot", {"optimizeForSpeed": True, "clip": clip}
                )
                path.write_bytes(base64.b64decode(shot["data"]))
                image = cv2.imread(str(path))
                placed = [_placed(thing, image, scale) for thing in things]
                path.with_suffix(".json").write_text(json.dumps([*filter(None, placed)]))
            page.close()
    return paths


def _blank_page(browser: Any, folder: Path, kit: str, scale: float, glyphs: str) -> Any:
    width, height = (round(side / scale) for side in SIZE_PX)
    page = browser.new_page(viewport={"width": width, "height": height}, offline=True)
    faces = "".join(
        f"@font-face {{font-family: '{font}'; font-weight: {weight}; src: url(node_modules/"
        f"@fontsource/{name}/files/{name}-latin-{weight}-normal.woff2)}}"
        for font in FONTS
        for name in [font.lower().replace(" ", "-")]
        for weight in (400, 700)
    )
    still = "* {box-sizing: border-box; transition: none !important; animation: none !important}"
    blank = folder / "blank.html"
    blank.write_text(f"<!doctype html><meta charset=utf-8><style>{faces}{still}</style><body>")
    page.goto(blank.resolve().as_uri())
    page.add_script_tag(content=f"const GLYPHS = {glyphs}")
    for name in SCRIPTS:
        page.add_script_tag(path=Path(__file__).with_name("page") / f"{name}.js")
    for sheet in page.evaluate(f"KITS['{kit}']?.css || []"):
        rules = (folder / "node_modules" / sheet).read_text()
        page.add_style_tag(content=rules.replace("@import", "@ignored"))  # Of fonts on the web.
    page.evaluate("Promise.all([...document.fonts].map((font) => font.load().catch(() => {})))")
    return page


def _glyphs(folder: Path, names: Sequence[str]) -> str:
    """Some SVGs for each meaning, as JSON."""
    path = folder / f"glyphs-{names[0]}.json"
    if not path.exists():
        by_meaning = defaultdict(list)
        for family in names:
            for svg, meaning in families.glyphs(folder / "node_modules", family):
                by_meaning[meaning or "other"].append(svg)
        draw_some = random.Random(0).choices
        some = {name: draw_some(svgs, k=GLYPHS_PER_MEANING) for name, svgs in by_meaning.items()}
        path.write_text(json.dumps(some))
    return path.read_text()


def _placed(thing: Thing, image: Image, scale: float) -> Thing | None:
    """The thing with its box in pixels, cut to its ink if the DOM's is loose. None if unseen."""
    box = grown(tuple(round(side * scale) for side in thing["box"]), 0, image.shape)
    x0, y0, x1, y1 = box
    if min(x1 - x0, y1 - y0) < 3:
        return None
    if not thing["loose"]:
        return thing | {"box": box}
    crop = image[window(box)]
    rim = np.concatenate([crop[0], crop[-1], crop[:, 0], crop[:, -1]])
    contrast = color.distance(crop, np.median(rim, axis=0))
    share = 0.3 if thing["kind"] in ("text", "span", "icon") else 0.04
    x, y, width, height = cv2.boundingRect((contrast > max(5, share * contrast.max())).view("u1"))
    if not width:
        return None
    return thing | {"box": (x0 + x, y0 + y, x0 + x + width, y0 + y + height)}
