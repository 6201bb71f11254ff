"""Screens of real GTK and Qt programs, labelled from their accessibility trees.

    apt-get install --no-install-recommends $(cat fitting/screens/native/packages.txt)
    python fitting/screens/native_walk.py OUT --screens 40 [PROGRAM ...]

Each program of native/programs.toml is walked at random until OUT/PROGRAM holds that many
screens: see labelled.py. A second run goes on from the first. It needs Debian 12 and Python 3.11.
A program has no network, can start no other, and can write only in a throw-away home.
"""

import argparse
import random
import re
import subprocess
import sys
import time
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import cv2
import numpy as np
from labelled import save
from native import desktop
from native.boxes import Box, area, overlap, region, union
from native.ink import Font, Pixels
from native.labels import Reader, Thing, read_things, screen_of
from native.tree import ERRORS, Display, Window, X, fake_input, read_tree, read_windows
from PIL import ImageGrab

# How readily each role is clicked.
APPEAL = {"button": 3, "tab": 7, "menu item": 5, "dropdown": 1.5, "field": 1, "row": 0.5}
APPEAL |= {"checkbox": 1.5, "radio": 1, "switch": 1, "slider": 0.5}
INVITING = re.compile(r"Preferences|Settings|Options|Configure|Properties|^Edit$|^Tools$|Page \d")
# The same in every program.
FILE_DIALOG = re.compile(r"Open|Save|Import|Export|Load|Browse\b(?! Data)|Attach")
LEAVING = re.compile(
    r"quit|exit|close|terminal|execute|\brun\b|command|print|help|about|full ?screen|minimi|root"
    r"|new window|donat|bug|online|update|font|sans|detach",
    re.I,
)
TYPED = ["report", "42", "invoice", "team lunch", "2024", "blue", "draft", "oslo", "notes"]
WINDOW_SIZES_PX = [(800, 560), (900, 640), (1024, 700), (1180, 720), (1280, 800)]
SCREENS_PER_VISIT, MOST_IDLE_STEPS, MOST_STEPS_IN_DIALOG = 11, 9, 8
FEWEST_ELEMENTS, FEWEST_CHANGES = 7, 6
ESCAPE = 0xFF1B


@dataclass
class Walk:
    name: str
    program: desktop.Program
    out: Path
    count: int
    chance: random.Random
    display: Any
    clicks: Counter[tuple[Any, ...]] = field(default_factory=Counter)


def key_of(thing: Thing) -> tuple[Any, ...]:
    return thing.role, thing.text or thing.name


def grab() -> Pixels:
    return np.asarray(ImageGrab.grab(xdisplay=desktop.DISPLAY))


def look(walk: Walk, font: Font) -> Reader | None:
    """The screen, unless it changed while its tree was read."""
    windows, image = read_windows(walk.display), grab()
    if not windows:
        return None
    whole = (0, 0, *desktop.SIZE_PX)
    windows = [Window(overlap(each.box, whole), each.is_popup, each.handle) for each in windows]
    nodes = read_tree(windows)
    # A caret or a spinner may move.
    if not nodes or np.count_nonzero(image != grab()) > 2400:
        return None
    return read_things(image, windows, nodes, font)


def view_of(walk: Walk, windows: list[Window]) -> Box:
    """Every window, or often just the top dialog and its popups."""
    top = max((i for i, each in enumerate(windows) if not each.is_popup), default=0)
    is_close = area(windows[top].box) > 400 * 250 and walk.chance.random() < 0.6
    return union(each.box for each in windows[top if is_close else 0 :])


def keep(walk: Walk, reader: Reader) -> None:
    view = view_of(walk, reader.windows)
    screen = screen_of(reader, view, walk.name)
    screen.held_back = walk.program.held_back
    _, png = cv2.imencode(".png", reader.image[region(view)][..., ::-1])
    save(screen, png.tobytes(), walk.out / f"{walk.count:04}")
    walk.count += 1


def press(walk: Walk, *keysyms: int) -> None:
    for code in map(walk.display.keysym_to_keycode, keysyms):
        fake_input(walk.display, X.KeyPress, code)
        fake_input(walk.display, X.KeyRelease, code)
    walk.display.sync()


def act(walk: Walk, reader: Reader) -> None:
    """Click in the top window. What was never clicked comes first."""
    targets = [each for each in reader.things if each.layer == len(reader.windows) - 1]
    targets = [each for each in targets if each.role in APPEAL and is_allowed(walk, each)]
    if reader.windows[-1].is_popup:
        targets = [each for each in targets if each.role != "row"]
    if not targets:
        press(walk, ESCAPE)
        return
    counts = Counter(each.role for each in targets)

    def appeal(thing: Thing) -> float:
        words = thing.text or thing.name or ""
        if INVITING.search(words):
            return 8 / (1 + walk.clicks[key_of(thing)])
        if FILE_DIALOG.search(words):
            return 0.1
        opens = 3 if words.endswith(("...", "…")) else 1
        return (
            opens * APPEAL[thing.role] / counts[thing.role] ** 0.5 / 3 ** walk.clicks[key_of(thing)]
        )

    [target] = walk.chance.choices(targets, [appeal(each) for each in targets])
    walk.clicks[key_of(target)] += 1
    x0, y0, x1, y1 = target.parts[0][0] if target.parts else target.box
    fake_input(walk.display, X.MotionNotify, x=(x0 + x1) // 2, y=(y0 + y1) // 2)
    fake_input(walk.display, X.ButtonPress, 1, time=30)
    fake_input(walk.display, X.ButtonRelease, 1, time=30)
    walk.display.sync()
    if target.role == "field":
        press(walk, *map(ord, walk.chance.choice(TYPED)))
    # Away from the control, so that no tooltip opens.
    if target.role != "menu item":
        fake_input(walk.display, X.MotionNotify, x=0, y=0)
        walk.display.sync()


def is_allowed(walk: Walk, thing: Thing) -> bool:
    words = thing.text or thing.name or ""
    is_avoided = LEAVING.search(words) or (words and re.search(walk.program.avoid, words))
    return not is_avoided and "disabled" not in thing.states


def place_window(walk: Walk) -> None:
    """Wait for the program's main window, and give it a random size."""
    for _ in range(60):
        time.sleep(0.2)
        if windows := read_windows(walk.display):
            for child in windows[0].handle.query_tree().children:
                hints = child.get_wm_normal_hints()
                if hints and not walk.program.keeps_size:
                    width, height = walk.chance.choice(WINDOW_SIZES_PX)
                    width, height = max(width, hints.min_width), max(height, hints.min_height)
                    x, y = (desktop.SIZE_PX[0] - width) // 2, (desktop.SIZE_PX[1] - height) // 2
                    child.configure(x=max(x, 0), y=max(y, 0), width=width, height=height)
            walk.display.sync()
            time.sleep(0.5)
            return


def visit(walk: Walk, screens: int) -> None:
    """A few steps from the program's start, in one theme and font."""
    family, size_pt = walk.chance.choice(desktop.FONTS), walk.chance.choice([9, 9, 10, 11, 12])
    font = Font(family, size_pt * 96 / 72)
    enough = min(screens, walk.count + SCREENS_PER_VISIT)
    gists: list[set[tuple[Any, ...]]] = []
    idle_steps = steps_in_dialog = 0
    with desktop.running(walk.program, family, size_pt, walk.chance):
        place_window(walk)
        while walk.count < enough and idle_steps < MOST_IDLE_STEPS:
            idle_steps += 1
            time.sleep(0.4)
            if not (reader := look(walk, font)):
                continue
            gist = {(*key_of(each), each.states) for each in reader.things}
            is_new = all(len(gist - other) >= FEWEST_CHANGES for other in gists)
            if is_new and len(gist) >= FEWEST_ELEMENTS:
                keep(walk, reader)
                gists.append(gist)
                idle_steps = 0
            steps_in_dialog = steps_in_dialog + 1 if len(reader.windows) > 1 else 0
            if steps_in_dialog and (steps_in_dialog > MOST_STEPS_IN_DIALOG or idle_steps in (3, 6)):
                press(walk, ESCAPE)
                steps_in_dialog = 0
            else:
                act(walk, reader)


def walk_program(name: str, program: desktop.Program, options: argparse.Namespace) -> None:
    desktop.start_display()
    out = options.out / name
    count = len(list(out.glob("*.json")))
    chance = random.Random(f"{options.seed} {name} {count}")
    walk = Walk(name, program, out, count, chance, Display(desktop.DISPLAY))
    deadline = time.monotonic() + options.patience * (options.screens - count)
    while walk.count < options.screens and time.monotonic() < deadline:
        try:
            visit(walk, options.screens)
        except ERRORS as error:
            print(f"{name}: {error}", file=sys.stderr)
        time.sleep(0.3)
    print(f"{name}: {walk.count} screens")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("out", type=lambda path: Path(path).resolve())
    parser.add_argument("programs", nargs="*", help="all, unless some are named")
    parser.add_argument("--screens", type=int, default=40, help="of each program")
    parser.add_argument("--patience", type=float, default=3, help="seconds allowed for a screen")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--isolated", help=argparse.SUPPRESS)
    options = parser.parse_intermixed_args()
    programs = desktop.read_programs()
    if unknown := set(options.programs) - set(programs):
        parser.error(f"programs.toml has no {', '.join(sorted(unknown))}")
    if options.isolated:
        walk_program(options.isolated, programs[options.isolated], options)
        return
    for name in options.programs or programs:
        out = options.out / name
        out.mkdir(parents=True, exist_ok=True)
        if len(list(out.glob("*.json"))) >= options.screens:
            continue
        command = [*desktop.isolated(out), sys.executable, *sys.argv, "--isolated", name]
        # One broken program does not stop the rest.
        try:
            subprocess.run(command, check=True, timeout=45 + options.patience * options.screens)
        except subprocess.SubprocessError as error:
            print(f"{name}: {error}", file=sys.stderr)


if __name__ == "__main__":
    main()
