"""A training screen: its picture, the elements on it, and the parts that each is drawn with.

Each source of screens writes OUT/APP/NNNN.png, and a `Screen` beside it as NNNN.json.
"""

from pathlib import Path

import msgspec

from singleout.vision.page.element import Element

Box = tuple[float, float, float, float]


class Part(msgspec.Struct, frozen=True, array_like=True):
    """One drawn thing. Its box may be loose, and `owner` is its element's index. `kind` is:

    - text: words on one line, with one owner. A control's label is text that the control owns.
    - icon, picture or shape.
    - The face of a button, badge, field, text area, dropdown, checkbox, radio, switch or slider,
      without its label. Links, tabs and menu items have none.
    - A chart's bar, slice, point, pin or swatch, or a spreadsheet's cell.
    """

    box: Box
    kind: str
    owner: int


class Screen(msgspec.Struct, omit_defaults=True):
    """Boxes are in points, of `scale` pixels each. Nothing is known of what is in `unknown`.

    What is drawn but out of play, behind a dialog's backdrop or in a phone's own bars, has no
    element, and lies in `idle`.
    """

    app: str
    scale: float
    elements: list[Element]
    parts: list[Part]
    unknown: list[Box] = []
    idle: list[Box] = []
    held_back: bool = False


def save(screen: Screen, png: bytes, stem: Path) -> None:
    """The labels come last and whole, so a reader may go by them while screens are being made."""
    stem.parent.mkdir(parents=True, exist_ok=True)
    stem.with_suffix(".png").write_bytes(png)
    stem.with_suffix(".partial").write_bytes(msgspec.json.encode(screen))
    stem.with_suffix(".partial").replace(stem.with_suffix(".json"))


def load(path: Path) -> Screen:
    return msgspec.json.decode(path.read_bytes(), type=Screen)
