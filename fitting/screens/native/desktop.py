"""A virtual display, and a program running on it in a throw-away home with a random look."""

import os
import random
import sqlite3
import subprocess
import tempfile
import time
import tomllib
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

import msgspec

SIZE_PX = 1440, 960
DISPLAY, HOME, RUNTIME = ":7", "/home/sam", "/tmp/runtime"
FONTS = ["Cantarell", "DejaVu Sans", "Liberation Sans", "Open Sans"]
GTK_THEMES = ["Adwaita", "Adwaita", "Arc", "Greybird", "Numix"]
DARK_GTK_THEMES = ["Adwaita:dark", "Arc-Dark", "Greybird-dark"]
QT_STYLES, DARK_QT_STYLES = ["Fusion", "Fusion", "Windows", "Adwaita"], ["Fusion", "Adwaita-Dark"]
ICONS, DARK_ICONS = ["breeze", "breeze", "Tango", "gnome"], ["breeze-dark", "breeze-dark", "gnome"]
THINGS = ["Invoice", "Garden plan", "Recipes", "Minutes", "Travel", "Lease", "Draft", "Timetable"]
PEOPLE = ["Maria Lopez", "Ken Ito", "Ada Okafor", "Liam Berg", "Noor Khan", "Eva Novak"]

# No services, so that a program cannot have the bus start anything.
BUS = f"""<busconfig><type>session</type><listen>unix:path={RUNTIME}/bus</listen>
<policy context="default"><allow send_destination="*"/><allow receive_sender="*"/><allow own="*"/>
</policy></busconfig>"""
# No title bars, menus or keys.
OPENBOX = """<openbox_config xmlns="http://openbox.org/3.4/rc">
<theme><keepBorder>yes</keepBorder></theme><placement><center>yes</center></placement>
<mouse><context name="Client"><mousebind button="Left" action="Press"><action name="Focus"/>
</mousebind></context></mouse><keyboard/>
<applications><application class="*"><decor>no</decor></application></applications>
</openbox_config>"""


class Program(msgspec.Struct, frozen=True):
    licence: str
    command: list[str]
    avoid: str = "$^"
    keeps_size: bool = False
    held_back: bool = False


def read_programs() -> dict[str, Program]:
    table = tomllib.loads(Path(__file__).with_name("programs.toml").read_text())
    return msgspec.convert(table, dict[str, Program])


def isolated(out: Path) -> list[str]:
    """A command's prefix: no privileges, no network but loopback, and only `out` to write in."""
    walls = "bwrap --unshare-all --die-with-parent --uid 65534 --gid 65534 --hostname desktop"
    mounts = "--ro-bind / / --dev /dev --proc /proc --tmpfs /tmp --tmpfs /run"
    return [*walls.split(), *mounts.split(), "--bind", str(out), str(out)]


def confined(program: Program, home: Path) -> list[str]:
    """Its command, with no files but the system's and its home, and no shell or other program."""
    words = f"""bwrap --unshare-pid --die-with-parent --dev /dev --tmpfs /tmp
    --ro-bind /usr /usr --ro-bind /etc /etc --ro-bind /var/cache/fontconfig /var/cache/fontconfig
    --symlink usr/lib /lib --symlink usr/lib64 /lib64 --tmpfs /usr/bin --tmpfs /usr/sbin
    --tmpfs /usr/local --tmpfs /usr/share/applications
    --bind {RUNTIME} {RUNTIME} --bind {home} {HOME} --chdir {HOME}
    --ro-bind {program.command[0]} {program.command[0]}"""
    return [*words.split(), *program.command]


def start_display() -> None:
    """Its processes end with the namespace."""
    Path(RUNTIME).mkdir(mode=0o700)
    Path(RUNTIME, "bus.xml").write_text(BUS)
    Path(RUNTIME, "openbox.xml").write_text(OPENBOX)
    os.environ.clear()
    os.environ.update(PATH="/usr/bin", LANG="C.UTF-8", HOME="/tmp", DISPLAY=DISPLAY)
    os.environ.update(XDG_RUNTIME_DIR=RUNTIME, DBUS_SESSION_BUS_ADDRESS=f"unix:path={RUNTIME}/bus")
    os.environ.update(GSETTINGS_BACKEND="memory")
    screen = f"{SIZE_PX[0]}x{SIZE_PX[1]}x24"
    for command, start_s in [
        (f"Xvfb {DISPLAY} -screen 0 {screen} -dpi 96 -noreset -extension GLX", 0),
        (f"dbus-daemon --config-file {RUNTIME}/bus.xml", 1.5),
        ("/usr/libexec/at-spi-bus-launcher --launch-immediately --a11y=1", 0),
        (f"openbox --config-file {RUNTIME}/openbox.xml", 0.7),
        ("/usr/libexec/at-spi2-registryd", 0.3),
    ]:
        subprocess.Popen(command.split(), stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        time.sleep(start_s)


def write_samples(home: Path, chance: random.Random) -> None:
    for folder in "Documents", "Projects", "Music", "Downloads", ".":
        (home / folder).mkdir(exist_ok=True)
        for thing in chance.sample(THINGS, 5):
            suffix = chance.choice(["txt", "txt", "csv", "html"])
            (home / folder / f"{thing}.{suffix}").write_text(thing * chance.randrange(900))
    rows = [(chance.choice(PEOPLE), thing, chance.randrange(500)) for thing in THINGS]
    (home / "notes.txt").write_text("Call the plumber\nBook the train for Friday\n")
    (home / "budget.csv").write_text("\n".join(",".join(map(str, row)) for row in rows))
    (home / "totals.py").write_text("RATE = 0.2\n\n\ndef total(prices):\n    return sum(prices)\n")
    with closing(sqlite3.connect(home / "shop.db")) as database, database:
        for table in "orders", "returns", "quotes":
            database.execute(f"create table {table} (customer text, item text, price integer)")
            database.executemany(f"insert into {table} values (?, ?, ?)", rows)


def write_look(home: Path, font: str, size_pt: int, chance: random.Random) -> dict[str, str]:
    """Settings for both toolkits, and the variables that go with them."""
    is_dark = chance.random() < 0.35
    icons = chance.choice(DARK_ICONS if is_dark else ICONS)
    gtk = f"""[Settings]
gtk-font-name={font} {size_pt}
gtk-icon-theme-name={chance.choice([icons, "Adwaita"])}
gtk-menu-images={chance.randrange(2)}
gtk-button-images={chance.randrange(2)}
gtk-enable-animations=0
gtk-cursor-blink=0
gtk-xft-hinting=1
gtk-xft-hintstyle=hintslight
gtk-xft-rgba={chance.choice(["none", "rgb"])}
"""
    qt = f"""[Appearance]
style={chance.choice(DARK_QT_STYLES if is_dark else QT_STYLES)}
icon_theme={icons}
custom_palette={str(is_dark).lower()}
color_scheme_path=/usr/share/qt5ct/colors/darker.conf
[Fonts]
general="{font},{size_pt},-1,5,50,0,0,0,0,0"
[Interface]
cursor_flash_time=0
gui_effects=@Invalid()
dialog_buttons_have_icons={chance.choice([0, 2])}
toolbutton_style={chance.choice([0, 0, 2, 3])}
"""
    for name, text in ("gtk-3.0/settings.ini", gtk), ("qt5ct/qt5ct.conf", qt):
        path = home / ".config" / name
        path.parent.mkdir(parents=True)
        path.write_text(text)
    return {
        "GTK_THEME": chance.choice(DARK_GTK_THEMES if is_dark else GTK_THEMES),
        "QT_QPA_PLATFORMTHEME": "qt5ct",
        "QT_LINUX_ACCESSIBILITY_ALWAYS_ON": "1",
        "QT_XCB_GL_INTEGRATION": "none",
        "HOME": HOME,
    }


@contextmanager
def running(program: Program, font: str, size_pt: int, chance: random.Random) -> Iterator[None]:
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        home = Path(folder)
        write_samples(home, chance)
        variables = os.environ | write_look(home, font, size_pt, chance)
        with subprocess.Popen(confined(program, home), env=variables) as process:
            try:
                yield
            finally:
                process.kill()
