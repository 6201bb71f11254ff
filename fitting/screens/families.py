"""The open icon families, as Iconify packs them, and the meaning of each glyph by its name."""

import json
import re
import tomllib
from collections.abc import Iterator
from pathlib import Path

TRAINED = [
    "material-symbols", "ic", "lucide", "ph", "ri", "carbon", "fluent", "heroicons", "octicon",
    "bx", "bxs", "mingcute", "iconoir", "ant-design", "uil", "jam", "clarity", "akar-icons",
    "flowbite", "hugeicons", "majesticons", "teenyicons", "tdesign", "f7", "icon-park-outline",
    "icon-park-solid", "mage", "lineicons", "ooui", "mynaui", "fe", "gg", "ep", "mi", "uiw",
    "pajamas", "oui", "humbleicons", "system-uicons", "foundation", "el", "vaadin", "grommet-icons",
    "charm", "proicons", "ix", "icons8",
]  # fmt: skip
HELD_OUT = ["eva", "gravity-ui", "radix-icons"]

NAMES = tomllib.loads(Path(__file__).with_name("glyph_names.toml").read_text())
MEANINGS = {
    name: meaning
    for meaning, names in NAMES.items()
    for name in [meaning.replace(" ", "-"), *names]
}
# Names that a family uses for another picture than most do. None leaves the glyph out.
CARETS = {f"arrow-{way}": f"chevron {way}" for way in ("left", "right", "up", "down")}
GOOGLE = CARETS | {"forward": None, "tag": "hash", "pin": None, "filter": None, "camera": None}
EXCEPTIONS: dict[str, dict[str, str | None]] = {
    "material-symbols": GOOGLE,
    "ic": GOOGLE,
    "ph": {"list": "menu", "share": "forward"},
    "fluent": {"alert": "bell", "filter": "filter lines", "share": "forward", "phone": "mobile"},
    "lucide": {"share": "share box", "share-2": "share"},
    "hugeicons": {**CARETS, "menu": None},
    "heroicons": {"forward": "fast forward"},
    "f7": {"forward": "fast forward"},
    "ant-design": {"forward": "fast forward", "stop": "ban", "like": "thumbs up", "block": None},
    **{family: {"forward": "fast forward"} for family in ("el", "vaadin")},
    "ep": {
        **CARETS,
        "back": "arrow left",
        "right": "arrow right",
        "menu": "grid",
        "message": "envelope",
    },
    "uiw": {"stop": "ban", "like": "thumbs up"},
    "eva": {**CARETS, "navigation": None},
}
STYLE = re.compile(
    r"^(baseline|outline|round)-|-(outlined?|fill(ed)?|solid|line|regular|rounded|light|"
    r"16|20|24|o|f)$|(?<!text)(?<!format)(?<!font)(?<!letter)-bold$"
)
SKIPPED = re.compile(r"two-?tone|duotone|sharp|-thin$|-(10|12|28|32|48)-|-rtl|badged|alerted")
VARIANT = re.compile(r"^(circle|square)-|-(circled?|square|round|small|0?[1-4])$")


def glyphs(modules: Path, family: str) -> Iterator[tuple[str, str | None]]:
    """Each glyph's SVG and its meaning; None if its name has nothing to do with any meaning."""
    pack = json.loads((modules / "@iconify-json" / family / "icons.json").read_text())
    meanings = MEANINGS | EXCEPTIONS.get(family, {})
    for name, glyph in pack["icons"].items():
        if SKIPPED.search(name):
            continue
        width, height = (glyph.get(side, pack.get(side, 16)) for side in ("width", "height"))
        svg = f'<svg viewBox="0 0 {width} {height}">{glyph["body"]}</svg>'
        plain = STYLE.sub("", STYLE.sub("", name))
        known = [each for each in (plain, VARIANT.sub("", plain)) if each in meanings]
        if known and meanings[known[0]]:
            yield svg, meanings[known[0]]
        elif not known and meanings.keys().isdisjoint(plain.split("-")) and "arrow" not in plain:
            yield svg, None
