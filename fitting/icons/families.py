"""The open families of icons and logos, and their glyphs as pixels."""

import io
import json
import re
import zipfile
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import cv2
import numpy as np
import resvg_py
from PIL import Image

# Real interfaces are mostly drawn with these, or in their manner.
WIDESPREAD = [
    "material-symbols", "ic", "mdi", "fluent", "fluent-mdl2", "fluent-color", "f7", "ion", "bi",
    "fa7-solid", "fa7-regular", "fa", "codicon", "octicon", "lucide", "heroicons", "ant-design",
]  # fmt: skip
PLAIN = [
    "tabler", "ph", "ri", "carbon", "boxicons", "mingcute", "iconoir", "uil", "jam", "clarity",
    "akar-icons", "flowbite", "hugeicons", "majesticons", "teenyicons", "tdesign", "solar", "mage",
    "icon-park-outline", "icon-park-solid", "lineicons", "ooui", "mynaui", "fe", "gg", "ep", "mi",
    "uiw", "pajamas", "oui", "humbleicons", "system-uicons", "foundation", "el", "vaadin", "charm",
    "grommet-icons", "proicons", "ix", "icons8", "la", "cil", "prime", "zmdi", "qlementine-icons",
    "iconamoon", "basil", "lets-icons", "lsicon", "weui", "zondicons", "simple-line-icons", "oi",
    "fontisto", "ci", "si", "stash", "griddy-icons", "wpf", "garden", "quill", "bytesize", "codex",
    "formkit", "meteor-icons", "rivet-icons", "cuida", "mdi-light", "eos-icons", "picon", "whh",
]  # fmt: skip
COLOURED = [
    "flat-color-icons", "icon-park", "flat-ui", "glyphs-poly", "marketeq", "withicons-dock",
    "withicons-skeuo", "withicons-suite", "streamline-ultimate-color", "streamline-kameleon-color",
]  # fmt: skip
EMOJI = ["fluent-emoji-flat", "noto", "twemoji", "fxemoji"]
LOGOS = [
    "simple-icons", "logos", "thesvg-color", "selfhst", "fa7-brands", "cib", "devicon",
    "skill-icons", "streamline-logos",
]  # fmt: skip
THEMES = ["colibre", "tango"]
HELD_OUT = ["eva", "gravity-ui", "radix-icons", "bxl"]
TRAINED = [*WIDESPREAD, *PLAIN, *COLOURED, *EMOJI, *LOGOS, *THEMES]
LICENCES = re.compile(r"MIT|Apache-2.0|ISC|BSD-3-Clause|CC0-1.0|Unlicense|OFL-1.1|CC-BY-[34].0")

CELL_PX, MARGIN_PX, ACROSS = 48, 2, 20
STYLE = re.compile(
    r"^(baseline|outline|round|filled)-|-(outlined?|fill(ed)?|solid|line(ar)?|regular|rounded|"
    r"light|stroke|1[026]|2[048]|32|48|o|f)$|(?<!text)(?<!format)(?<!font)(?<!letter)(?<!type)-bold$"
)
SKIPPED = re.compile(
    r"two-?tone|duo(tone)?\b|sharp|-(thin|broken|wordmark|text-logo)$|-rtl|badged|alerted|skin-tone|"
    r"^flag-.*-.*|^(wo)?man-|^family-|^couple-|^kiss-"
)
MAX_STYLES, MAX_ASPECT, MAX_SVG_LENGTH = 2, 2.0, 20_000


def plain(name: str) -> str:
    """A glyph's name without its style and size."""
    return STYLE.sub("", STYLE.sub("", name))


def drawn(folder: Path, family: str) -> tuple[list[str], np.ndarray]:
    """The names of the family's glyphs, and their cells as RGBA. Plain glyphs are black."""
    path = folder / "glyphs" / f"{family}.npz"
    if not path.exists():
        read = _theme if family in THEMES else _iconify
        names, cells = zip(*(pair for pair in read(folder, family) if pair[1].any()), strict=True)
        path.parent.mkdir(exist_ok=True)
        np.savez(path, names=names, cells=cells)
    saved = np.load(path)
    return saved["names"].tolist(), saved["cells"]


def _iconify(folder: Path, family: str) -> Iterator[tuple[str, np.ndarray]]:
    pack = json.loads((folder / f"node_modules/@iconify/json/json/{family}.json").read_text())
    if not LICENCES.fullmatch(licence := pack["info"]["license"]["spdx"]):
        raise ValueError(f"{family} is under {licence}, which is not a permissive licence")
    chosen = list(_distinct(pack))
    for start in range(0, len(chosen), ACROSS):
        names, bodies = zip(*chosen[start : start + ACROSS], strict=True)
        placed = (
            f'<g transform="translate(0 {CELL_PX * at})">{b}</g>' for at, b in enumerate(bodies)
        )
        svg = f"""<svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink"
            width="{CELL_PX}" height="{CELL_PX * len(names)}">{"".join(placed)}</svg>"""
        sheet = _decoded(resvg_py.svg_to_bytes(svg, skip_system_fonts=True))
        yield from zip(names, sheet.reshape(-1, CELL_PX, CELL_PX, 4), strict=True)


def _distinct(pack: dict) -> Iterator[tuple[str, str]]:
    """Each glyph in at most one filled and one other style, or two of a kind, scaled to a cell."""
    seen: Counter[tuple[str, bool]] = Counter()
    has_filled = any("fill" in name for name in pack["icons"])
    # The size that is nearest to 20 px comes first.
    for name in sorted(
        pack["icons"], key=lambda n: (bool(re.search(r"-(1[026]|28|32|48)\b", n)), len(n))
    ):
        glyph = {"left": 0, "top": 0, "width": 16, "height": 16} | pack | pack["icons"][name]
        width, height, body = glyph["width"], glyph["height"], glyph["body"]
        kind = plain(name), bool(re.search("-fill", name))
        is_odd = not 0 < width <= MAX_ASPECT * height or len(body) > MAX_SVG_LENGTH
        is_spare = seen[kind] >= MAX_STYLES - ((has_filled and "-regular" in name) or kind[1])
        if SKIPPED.search(name) or is_odd or is_spare:
            continue
        seen[kind] += 1
        scale = (CELL_PX - 2 * MARGIN_PX) / max(width, height)
        x = CELL_PX / 2 - scale * (glyph["left"] + width / 2)
        y = CELL_PX / 2 - scale * (glyph["top"] + height / 2)
        yield name, f'<g transform="translate({x} {y}) scale({scale})">{body}</g>'


def _theme(folder: Path, family: str) -> Iterator[tuple[str, np.ndarray]]:
    """A desktop's icons, at each of the sizes that they were drawn for."""
    shared = folder / "themes" / "usr" / "share"
    if family == "tango":
        paths = sorted(shared.glob("icons/Tango/[23]2x*/*/*.png"))
        yield from (
            (path.stem, _cell(path.read_bytes())) for path in paths if not path.is_symlink()
        )
        return
    for theme in ("colibre", "colibre_dark"):
        with zipfile.ZipFile(shared / f"libreoffice/share/config/images_{theme}.zip") as archive:
            for path in archive.namelist():
                if found := re.fullmatch(r"cmd/(?:32/|lc_|sc_)(\w+)\.png", path):
                    yield found[1], _cell(archive.read(path))


def _decoded(png: bytes) -> np.ndarray:
    return np.asarray(Image.open(io.BytesIO(png)).convert("RGBA"))


def _cell(png: bytes) -> np.ndarray:
    side = CELL_PX - 2 * MARGIN_PX
    large = Image.fromarray(_decoded(png)).resize((3 * side,) * 2, Image.Resampling.NEAREST)
    cell = np.asarray(large.reduce(3))
    return cv2.copyMakeBorder(cell, *[MARGIN_PX] * 4, cv2.BORDER_CONSTANT)
