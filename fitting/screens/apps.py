"""The entries of applications/: each is installed in a folder of its own, and served from it."""

import os
import shutil
import signal
import socket
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import msgspec

PORT = 8400
ORIGIN = f"http://127.0.0.1:{PORT}"
LONGEST_START_S = 90
# Shell commands by kind of package, which are given the packages as arguments.
INSTALLERS = {
    "tarball": """for package; do
        folder=node_modules/${package%@*}; mkdir -p $folder; file=$(npm pack -s $package | tail -1)
        tar xzf $file -C $folder --strip-components=1 --no-same-owner; rm $file; done""",
    "npm": 'npm install --prefix . --no-audit --ignore-scripts --no-package-lock "$@"',
    "pypi": 'uv venv -q env; uv pip install -q -p env "$@"',
    "debian": 'apt-get download -qq "$@"; for file in *.deb; do dpkg -x $file .; rm $file; done',
    "conda": 'micromamba create -q -y -p "$PWD/env" -c conda-forge "$@"',
}


class App(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """An entry of a table in applications/, whose README explains the fields."""

    licence: str
    install: dict[str, list[str]]
    files: dict[str, str] = {}
    seed: str = ""
    root: str = "."
    serve: str = ""
    login: list[list[str]] = []
    start: tuple[str, ...] = ("/",)
    ready: str = "body"
    avoid: str = "^$"
    phones: float = 0.25
    held_back: bool = False


def read_apps() -> dict[str, App]:
    apps: dict[str, App] = {}
    for table in sorted(Path(__file__).with_name("applications").glob("*.toml")):
        apps |= msgspec.toml.decode(table.read_bytes(), type=dict[str, App])
    return apps


def install(app: App, folder: Path) -> None:
    if (folder / "installed").exists():
        return
    folder.mkdir(parents=True, exist_ok=True)
    for kind, packages in app.install.items():
        command = ["bash", "-eo", "pipefail", "-c", INSTALLERS[kind], kind, *packages]
        subprocess.run(command, cwd=folder, check=True)
    (folder / "installed").touch()


@contextmanager
def served(app: App, folder: Path) -> Iterator[None]:
    """Serve it from fresh data, since a walk changes and deletes things."""
    home, temporary = folder / "home", folder / "tmp"
    for each in home, temporary:
        shutil.rmtree(each, ignore_errors=True)
        each.mkdir()
    for name, text in app.files.items():
        (folder / name).write_text(text)
    libraries = [*folder.glob("lib/*-linux-gnu"), *folder.glob("usr/lib/*-linux-gnu")]
    environment = {
        "PATH": f"{folder}/env/bin:{folder}/usr/bin:{folder}/node_modules/.bin:{os.defpath}",
        "LD_LIBRARY_PATH": ":".join(map(str, libraries)),
        "HOME": str(home),
        "TMPDIR": str(temporary),
        "USER": "ada",
        "LANG": "C.UTF-8",
        "PORT": str(PORT),
        "PYTHON": sys.executable,
        "DO_NOT_TRACK": "1",
    }
    if node := shutil.which("node"):
        environment["PATH"] += f":{Path(node).parent}"
    serve = app.serve or f"$PYTHON -m http.server $PORT -b 127.0.0.1 -d {app.root}"
    with (folder / "server.log").open("w") as log:
        server = subprocess.Popen(
            ["bash", "-ec", f"{app.seed}\n{serve}"],
            cwd=folder,
            env=environment,
            stdin=subprocess.DEVNULL,
            stdout=log,
            stderr=log,
            start_new_session=True,
        )
    try:
        _wait_for(server, folder)
        yield
    finally:
        with suppress(ProcessLookupError):
            os.killpg(server.pid, signal.SIGKILL)
        server.wait()


def _wait_for(server: subprocess.Popen[bytes], folder: Path) -> None:
    deadline = time.monotonic() + LONGEST_START_S
    while server.poll() is None and time.monotonic() < deadline:
        with suppress(OSError), socket.create_connection(("127.0.0.1", PORT)):
            return
        time.sleep(0.2)
    raise RuntimeError(f"the server did not start; see {folder / 'server.log'}")
