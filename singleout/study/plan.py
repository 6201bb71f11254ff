"""A study as the app reads it, and the folder that holds both."""

import hashlib
import shutil
from pathlib import Path
from typing import Literal

import cv2
import msgspec

from singleout.vision.region import Image

APP = Path(__file__).with_name("app")
# One or more closed paths, each x0, y0, x1, y1, ... in the picture's pixels.
Outline = list[list[int]]


class Example(msgspec.Struct):
    """One shape of the standard of comparison; `width` is in the pixels of the trial's picture."""

    label: str
    picture: str
    width: int


class Trial(msgspec.Struct, omit_defaults=True):
    """One display; docs/study.md explains each field."""

    item: str
    phrase: str
    instruction: str
    picture: str
    size: tuple[int, int]
    objects: list[Outline]
    reach: int
    target: int
    property: str
    similarity: str | None
    membership: float | None
    distractor: float | None
    standard: list[Example] = []
    names: list[str] = []
    parts: list[int] = []
    image: str = ""
    predicted_correct: float | None = None
    columns: dict[str, str] = {}
    box: tuple[int, int, int, int] | None = None


class Study(msgspec.Struct, kw_only=True):
    """Each participant gets one of `lists`, whose entries are indices into `trials`."""

    version: Literal[1] = 1
    id: str = ""
    seed: int
    pause_ms: int
    background_is_error: bool
    notes: list[str]
    lists: list[list[int]]
    trials: list[Trial]
    practice: list[Trial]

    def __repr__(self) -> str:
        return f"<{self.id}: {len(self.lists)} x {len(self.lists[0])} trials>"


def save_picture(folder: Path, name: str, image_rgb: Image) -> str:
    """Write a picture losslessly, and return its address within the study."""
    address = f"pictures/{name}.png"
    _, encoded = cv2.imencode(".png", cv2.cvtColor(image_rgb, cv2.COLOR_RGB2BGR))
    (folder / address).parent.mkdir(exist_ok=True)
    (folder / address).write_bytes(encoded.tobytes())
    return address


def save_study(folder: Path, study: Study) -> Study:
    """Write the app and its plan, under an id that follows from the plan's content."""
    digest = hashlib.sha256(msgspec.json.encode(study)).hexdigest()
    study = msgspec.structs.replace(study, id=f"study-{digest[:8]}")
    encoded = msgspec.json.encode(study)
    (folder / "study.json").write_bytes(encoded)
    # A page opened from a folder may load scripts, but not JSON.
    (folder / "study.js").write_bytes(b"const STUDY = " + encoded + b";\n")
    for path in APP.iterdir():
        shutil.copyfile(path, folder / path.name)
    return study
