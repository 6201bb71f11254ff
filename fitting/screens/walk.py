"""Screens of real applications, each with the elements that its live page shows.

    python fitting/screens/walk.py BUILD OUT --screens 30 [APP ...]

Each application of applications/ is installed under BUILD, and walked at random until OUT/APP holds
that many screens: see labelled.py. A second run goes on from the first. It needs Linux 5.11,
chromium, curl, uv, npm, apt-get and micromamba. A server and its browser run in a network
namespace with nothing but loopback, so no click can reach a host.
"""

import argparse
import base64
import fcntl
import json
import random
import re
import shutil
import socket
import struct
import subprocess
import sys
import time
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import msgspec
from apps import ORIGIN, App, install, read_apps, served
from labelled import Screen, load, save
from playwright.sync_api import Browser, Error, Page, sync_playwright

from singleout.vision.page.dom import SOURCE, elements_of
from singleout.vision.page.element import Element

# Width and height in CSS pixels, and pixels to each of those.
DESKTOPS = [(1280, 720, 1.0), (1366, 768, 1), (1440, 900, 1), (1600, 900, 1), (1024, 768, 1)]
DESKTOPS += [(1280, 800, 1.25), (1100, 700, 1.5), (1000, 640, 2), (820, 1100, 1)]
PHONES = [(360, 740, 2), (390, 844, 2), (412, 892, 1.5), (375, 667, 2), (360, 800, 1.5)]
FONTS = ["inter", "roboto", "open-sans", "lato", "poppins", "nunito", "ibm-plex-sans"]
FONT_PACKAGES = App("OFL-1.1", {"tarball": [f"@fontsource/{font}@5.3.0" for font in FONTS]})
FLAGS = ["--disable-gpu", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"]
ISOLATED = ["unshare", "--map-root-user", "--net", "--pid", "--fork", "--kill-child"]
ISOLATED += ["--mount-proc"]
TYPED = ["Quarterly report", "Maria Lopez", "42", "invoice", "Team lunch", "2024", "blue", "draft"]
TYPED += ["sam@example.com", "Kitchen", "Weekly plan", "19.99", "Oslo", "notes", "Project Alder"]
# How readily each role is clicked.
APPEAL = {"button": 3, "link": 2, "tab": 5, "menu item": 4, "dropdown": 3, "field": 2, "row": 0.5}
APPEAL |= {"checkbox": 2, "radio": 2, "switch": 2, "text area": 1, "icon": 1, "slider": 0.5}
LEAVING = re.compile(r"log ?(out|off)|sign ?out|shut ?down|restart|quit|print\b|language", re.I)
MOST_IDLE_STEPS, SCREENS_PER_VISIT, MOST_IDLE_VISITS = 4, 4, 6
FEWEST_ELEMENTS, FEWEST_CONTROLS = 7, 3
# Two screens differ if this many of their elements do, and this share of them.
FEWEST_CHANGES, LEAST_CHANGE = 4, 0.05
# Short, not none, since pages wait for their transitions to end.
STILL = """*, ::before, ::after {
    transition-duration: 1ms !important; transition-delay: 0s !important;
    animation-duration: 1ms !important; animation-iteration-count: 1 !important;
    scroll-behavior: auto !important }"""
RESTYLE = """async rules => {
    document.adoptedStyleSheets.push(await new CSSStyleSheet().replace(rules));
    window.isRestyled = true;
    document.body?.getBoundingClientRect();
    await document.fonts.ready; }"""
LINKS = """[...document.links].filter(link => link.origin === location.origin)
    .map(link => [link.pathname + link.search, link.innerText])"""

PARTS = (
    f"() => {{ {SOURCE}; {Path(__file__).with_name('parts.js').read_text()}; return readParts() }}"
)

Gist = frozenset[tuple[Any, ...]]


@dataclass
class Walk:
    """One application's walk so far: its screens' gists, and what has been clicked."""

    name: str
    app: App
    out: Path
    gists: list[Gist]
    chance: random.Random
    clicks: Counter[tuple[Any, ...]] = field(default_factory=Counter)
    links: set[str] = field(default_factory=set)


def key_of(element: Element) -> tuple[Any, ...]:
    return element.role, element.text or element.name, element.icon, element.states


def gist_of(elements: Sequence[Element]) -> Gist:
    return frozenset(map(key_of, elements))


def is_worth_keeping(elements: Sequence[Element], gists: Sequence[Gist]) -> bool:
    controls = sum(element.role in APPEAL for element in elements)
    if len(elements) < FEWEST_ELEMENTS or controls < FEWEST_CONTROLS:
        return False
    gist = gist_of(elements)
    least = max(FEWEST_CHANGES, LEAST_CHANGE * len(gist))
    return all(len(gist ^ other) >= least for other in gists)


def keep(walk: Walk, page: Page, elements: list[Element], scale: float) -> bool:
    """Save the screen, unless the page changed while its picture was taken."""
    session = page.context.new_cdp_session(page)
    view = session.send("Page.getLayoutMetrics")["cssVisualViewport"]
    width, height = view["clientWidth"], view["clientHeight"]
    clip = {"x": view["pageX"], "y": view["pageY"], "width": width, "height": height}
    clip["scale"] = scale * view["scale"]
    shot = session.send("Page.captureScreenshot", {"optimizeForSpeed": True, "clip": clip})
    session.detach()
    about = {"app": walk.name, "scale": scale, "held_back": walk.app.held_back}
    screen = msgspec.convert(json.loads(page.evaluate(PARTS)) | about, Screen)
    if screen.elements != elements[: len(screen.elements)]:
        return False
    screen.elements = elements
    save(screen, base64.b64decode(shot["data"]), walk.out / f"{len(walk.gists):04}")
    walk.gists.append(gist_of(elements))
    return True


def act(walk: Walk, page: Page, elements: Sequence[Element], before: Gist) -> None:
    """Click, type or scroll. What has just appeared, or was never clicked, comes first."""
    chance = walk.chance
    targets = [each for each in elements if each.role in APPEAL and is_allowed(walk.app, each)]
    if not targets:
        page.keyboard.press("Escape")
        return
    counts = Counter(each.role for each in targets)

    def appeal(element: Element) -> float:
        novelty = 1 if key_of(element) in before else 4
        clicks = walk.clicks[key_of(element)]
        return float(APPEAL[element.role] * novelty / counts[element.role] ** 0.5 / 5**clicks)

    [target] = chance.choices(targets, [appeal(each) for each in targets])
    x0, y0, x1, y1 = target.box
    page.mouse.move((x0 + x1) / 2, (y0 + y1) / 2)
    if chance.random() < 0.15:
        page.mouse.wheel(0, chance.randrange(300, 900))
        return
    walk.clicks[key_of(target)] += 1
    button: Any = "right" if chance.random() < 0.05 else "left"
    page.mouse.down(button=button)
    page.mouse.up(button=button)
    if target.role in ("field", "text area"):
        page.keyboard.insert_text(chance.choice(TYPED))


def is_allowed(app: App, element: Element) -> bool:
    return not is_avoided(app, element.text or element.name) and "disabled" not in element.states


def is_avoided(app: App, *texts: str | None) -> bool:
    return any(LEAVING.search(each) or re.search(app.avoid, each) for each in texts if each)


def font_rules(font: str, build: Path) -> str:
    """Rules that put this font in place of the usual ones, and leave icon fonts alone."""
    files = build / "fonts" / "node_modules" / "@fontsource" / font / "files"
    rules = []
    for weight in 400, 700:
        data = base64.b64encode((files / f"{font}-latin-{weight}-normal.woff2").read_bytes())
        source = f"url(data:font/woff2;base64,{data.decode()})"
        rules.append(f"@font-face {{font-family: swapped; font-weight: {weight}; src: {source}}}")
    return (
        "".join(rules) + "body, button, input, select {font-family: swapped, sans-serif !important}"
    )


def open_window(browser: Browser, app: App, is_phone: bool) -> Page:
    page = browser.new_page(
        base_url=ORIGIN, is_mobile=is_phone, locale="en-US", bypass_csp=True, accept_downloads=False
    )
    page.set_default_timeout(20_000)
    page.on("popup", lambda popup: popup.close())
    page.on("dialog", lambda box: box.accept() if box.type == "beforeunload" else box.dismiss())
    log_in(page, app.login)
    return page


def visit(walk: Walk, page: Page, is_phone: bool, build: Path, screens: int) -> None:
    """A few steps from one address, in one size, theme and font."""
    chance = walk.chance
    width, height, scale = chance.choice(PHONES if is_phone else DESKTOPS)
    style = STILL + (font_rules(chance.choice(FONTS), build) if chance.random() < 0.5 else "")
    page.goto("about:blank")
    page.set_viewport_size({"width": width, "height": height})
    page.emulate_media(color_scheme="dark" if chance.random() < 0.4 else "light")
    is_onward = walk.links and chance.random() < 0.4
    page.goto(chance.choice(sorted(walk.links) if is_onward else walk.app.start))
    page.wait_for_selector(walk.app.ready, state="attached")
    enough = min(screens, len(walk.gists) + SCREENS_PER_VISIT)
    before: Gist = frozenset()
    idle_steps = 0
    while page.url.startswith(ORIGIN) and len(walk.gists) < enough and idle_steps < MOST_IDLE_STEPS:
        idle_steps += 1
        # A click may start a navigation at any moment.
        with suppress(Error):
            page.wait_for_load_state()
            if not page.evaluate("window.isRestyled"):
                page.evaluate(RESTYLE, style)
            elements = elements_of(page)
            if is_worth_keeping(elements, walk.gists) and keep(walk, page, elements, scale):
                links = page.evaluate(LINKS)
                walk.links.update(to for to, words in links if not is_avoided(walk.app, to, words))
                idle_steps = 0
            act(walk, page, elements, before)
            before = gist_of(elements)
        page.wait_for_timeout(300)


def log_in(page: Page, steps: Sequence[Sequence[str]]) -> None:
    for place, *text in steps:
        if place.startswith("/"):
            page.goto(place)
        elif text:
            page.fill(place, *text)
        else:
            page.click(place)
            page.wait_for_load_state()


def walk_app(name: str, app: App, options: argparse.Namespace) -> None:
    out = options.out / name
    out.mkdir(parents=True, exist_ok=True)
    gists = [gist_of(load(path).elements) for path in out.glob("*.json")]
    walk = Walk(name, app, out, gists, random.Random(f"{options.seed} {name} {len(gists)}"))
    with served(app, options.build / name), sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=FLAGS)
        windows: dict[bool, Page] = {}
        deadline = time.monotonic() + options.patience * (options.screens - len(gists))
        idle_visits = 0
        while len(gists) < options.screens and time.monotonic() < deadline:
            before = len(gists)
            is_phone = walk.chance.random() < app.phones
            try:
                if is_phone not in windows:
                    windows[is_phone] = open_window(browser, app, is_phone)
                visit(walk, windows[is_phone], is_phone, options.build, options.screens)
            except Error as error:
                print(f"{name}: {error.message.splitlines()[0]}", file=sys.stderr)
            idle_visits = 0 if len(gists) > before else idle_visits + 1
            if idle_visits == MOST_IDLE_VISITS:
                break
    print(f"{name}: {len(gists)} screens")


def raise_loopback() -> None:
    """A new network namespace has it down."""
    set_flags, up = 0x8914, 1
    with socket.socket() as handle:
        fcntl.ioctl(handle, set_flags, struct.pack("16sH22x", b"lo", up))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("build", type=lambda path: Path(path).resolve())
    parser.add_argument("out", type=Path)
    parser.add_argument("apps", nargs="*", help="all, unless some are named")
    parser.add_argument("--screens", type=int, default=30, help="of each application")
    parser.add_argument("--patience", type=float, default=5, help="seconds allowed for a screen")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--isolated", help=argparse.SUPPRESS)
    options = parser.parse_intermixed_args()
    apps = read_apps()
    if unknown := set(options.apps) - set(apps):
        parser.error(f"applications/ has no {', '.join(sorted(unknown))}")
    if options.isolated:
        raise_loopback()
        walk_app(options.isolated, apps[options.isolated], options)
        return
    install(FONT_PACKAGES, options.build / "fonts")
    for name in options.apps or apps:
        if len(list((options.out / name).glob("*.json"))) >= options.screens:
            continue
        # One broken application does not stop the rest. A page can hang past every timeout.
        try:
            install(apps[name], options.build / name)
            command = [*ISOLATED, sys.executable, *sys.argv, "--isolated", name]
            subprocess.run(command, check=True, timeout=120 + options.patience * options.screens)
        except subprocess.SubprocessError as error:
            print(f"{name}: {error}", file=sys.stderr)


if __name__ == "__main__":
    main()
