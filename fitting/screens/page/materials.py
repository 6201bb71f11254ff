"""The glyphs, photographs and fonts that made-up screens are drawn with, gathered from BUILD."""

import json
import random
import re
from importlib.resources import files
from pathlib import Path
from typing import Any

import cv2

PLAIN_FONTS = ["Inter", "Roboto", "Open Sans", "Lato", "Poppins", "Nunito", "Source Sans 3"]
PLAIN_FONTS += ["Noto Sans", "IBM Plex Sans", "Montserrat", "DM Sans"]
RARE_FONTS = ["Merriweather", "Playfair Display", "Oswald", "JetBrains Mono", "Roboto Slab"]
RARE_FONTS += ["PT Serif", "Roboto Condensed"]
FONTS = {
    "plain": [*PLAIN_FONTS, "Liberation Sans", "Liberation Sans", "DejaVu Sans"],
    "rare": [*RARE_FONTS, "Liberation Serif", "Liberation Mono", "DejaVu Serif"],
}
COLOUR_PACKS = ["flat-color-icons", "fluent-color", "fxemoji", "icon-park"]
# The names that packs have for each meaning, besides its own.
MEANINGS = {
    **{f"chevron {way}": f"angle-{way}" for way in ("up", "down", "left", "right")},
    **{f"arrow {way}": f"arrow-{way}ward" for way in ("up", "down", "left", "right")},
    **{f"caret {way}": f"triangle-{way}" for way in ("down", "right")},
    **dict.fromkeys(["heart", "star", "share", "folder", "file", "filter", "play", "pause"], ""),
    **dict.fromkeys(["send", "lock", "eye", "calendar", "wifi", "phone", "backspace", "home"], ""),
    "up and down": "chevrons?-up-down|unfold-more|selector|caret-sort",
    "close": "x|x-mark|dismiss",
    "plus": "add",
    "minus": "subtract",
    "dots": "more|more-vert(ical)?|more-horiz(ontal)?|dots-vertical|ellipsis",
    "search": "magnifying-glass",
    "menu": "bars-3|hamburger",
    "trash": "delete",
    "edit": "pencil",
    "check": "checkmark",
    "person": "user",
    "settings": "cog|gear",
    "bell": "notifications?",
    "cart": "shopping-cart",
    "mail": "envelope",
    "chat": "comment|message",
    "mic": "microphone",
    "info": "info-circle",
    "warning": "alert-triangle",
    "refresh": "reload",
    "previous": "skip-previous|skip-back",
    "next": "skip-next|skip-forward",
    "signal": "signal-cellular-4-bar",
    "battery": "battery-full",
}
STYLE_SUFFIX = re.compile(
    r"^(baseline|round)-|(-(16|20|24|outlined?|line|fill(ed)?|regular|solid))+$"
)
GLYPHS_PER_PACK, COLOUR_GLYPHS_PER_PACK, LONGEST_GLYPH = 100, 300, 5000
SAMPLE_PHOTOS = ["astronaut.png", "coffee.png", "chelsea.png", "rocket.jpg", "motorcycle_left.png"]
WITH_WRITING = ["GreenTraditional.jpg"]
CROPS_PER_PHOTO, CROP_PX, WHOLE_PX = 8, 480, 1280


def gather(build: Path) -> str:
    """A script that defines FONTS, GLYPHS and PHOTOS. It is kept in BUILD for the next run."""
    path = build / "page" / "materials.js"
    if not path.exists():
        found = {"FONTS": FONTS, "GLYPHS": _glyphs(build), "PHOTOS": _photos(build)}
        path.write_text("".join(f"const {name} = {json.dumps(found[name])};" for name in found))
    return path.read_text()


def font_faces(build: Path) -> str:
    rules = []
    for font in PLAIN_FONTS + RARE_FONTS:
        name = font.lower().replace(" ", "-")
        folders = [root / "node_modules" / "@fontsource" / name for root in (build, build / "page")]
        folder = next(filter(Path.exists, folders), folders[0])
        for weight in 400, 700:
            source = (folder / "files" / f"{name}-latin-{weight}-normal.woff2").as_uri()
            face = f"font-family: '{font}'; font-weight: {weight}; src: url({source})"
            rules.append(f"@font-face {{{face}}}")
    return "".join(rules)


def _svgs(folder: Path) -> dict[str, str]:
    """An Iconify pack's glyphs by name, less the oblong ones and those that are slow to draw."""
    pack = json.loads((folder / "icons.json").read_bytes())
    svgs = {}
    for name, glyph in pack["icons"].items():
        width, height = (glyph.get(side, pack.get(side, 16)) for side in ("width", "height"))
        left, top = (glyph.get(side, pack.get(side, 0)) for side in ("left", "top"))
        body = glyph["body"]
        if 0.75 < width / height < 1.34 and len(body) < LONGEST_GLYPH and "<filter" not in body:
            view = f"{left} {top} {width} {height}"
            svgs[name] = f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="{view}">{body}</svg>'
    return svgs


def _glyphs(build: Path) -> dict[str, Any]:
    draw = random.Random(0).choices
    patterns = {name: re.compile(f"{name.replace(' ', '-')}|{MEANINGS[name]}") for name in MEANINGS}
    wanted = re.compile("|".join(pattern.pattern for pattern in patterns.values()))
    plain = []
    for folder in sorted((build / "node_modules" / "@iconify-json").iterdir()):
        svgs = _svgs(folder)
        pack = {"any": draw(list(svgs.values()), k=GLYPHS_PER_PACK)}
        for name, svg in svgs.items():
            if wanted.fullmatch(stem := STYLE_SUFFIX.sub("", name)):
                meaning = next(each for each in patterns if patterns[each].fullmatch(stem))
                pack.setdefault(meaning, []).append(svg)
        plain.append(pack)
    folder = build / "page" / "node_modules" / "@iconify-json"
    *colour, logos = (
        draw(list(_svgs(folder / name).values()), k=COLOUR_GLYPHS_PER_PACK)
        for name in [*COLOUR_PACKS, "logos"]
    )
    return {"plain": plain, "colour": colour, "logos": logos}


def _photos(build: Path) -> dict[str, list[str]]:
    """Wallpapers made smaller, and random crops of them and of scikit-image's samples."""
    chance = random.Random(0)
    folder = build / "page" / "photos"
    folder.mkdir(exist_ok=True)
    found: dict[str, list[str]] = {"whole": [], "crops": []}

    def keep(kind: str, image: Any, width_px: int) -> None:
        path = folder / f"{kind}-{len(found[kind])}.jpg"
        shrink = min(1, width_px / image.shape[1])
        image = cv2.resize(image, None, fx=shrink, fy=shrink, interpolation=cv2.INTER_AREA)
        cv2.imwrite(str(path), image)
        found[kind].append(f"photos/{path.name}")

    # A name with a size in it is a larger copy of another.
    wallpapers = sorted((build / "page" / "wallpapers").rglob("*[!0-9].jpg"))
    wallpapers = [path for path in wallpapers if path.name not in WITH_WRITING]
    samples = [Path(str(files("skimage") / "data" / name)) for name in SAMPLE_PHOTOS]
    for path in wallpapers + 2 * samples:
        is_wallpaper = path in wallpapers
        mode = cv2.IMREAD_REDUCED_COLOR_2 if is_wallpaper else cv2.IMREAD_COLOR
        image = cv2.imread(str(path), mode)
        if image is None:
            raise ValueError(f"{path} is not a picture that OpenCV can read")
        if is_wallpaper:
            keep("whole", image, WHOLE_PX)
        height, width = image.shape[:2]
        for _ in range(CROPS_PER_PHOTO):
            side = int(min(height, width) * chance.uniform(0.45, 1))
            x, y = chance.randint(0, width - side), chance.randint(0, height - side)
            keep("crops", image[y : y + side, x : x + side], CROP_PX)
    return found
