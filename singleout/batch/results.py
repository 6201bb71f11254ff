"""A batch's results: one flat record for each phrase. The format is in docs/batch.md."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

import msgspec

from singleout.scene.text import NEEDS_MODELS

VERSION = 1
# A row holds each word's degree for this many of the likeliest objects.
MAX_CANDIDATES = 5
# Worst first.
VERDICTS = (
    *("error", "wrong_object", "no_match", "ambiguous", "not_understood", "unsure"),
    *("group", "unique"),
)


class Candidate(msgspec.Struct):
    """One of the likeliest objects, with the degree of each part of the phrase."""

    object: int
    box: tuple[float, float, float, float]
    degree: float
    probability: float
    words: dict[str, float]
    fits: bool


class Destination(msgspec.Struct):
    """Where a command sends its object, and the objects that this could be."""

    phrase: str
    verdict: str
    fitting: list[int]


class Marks(msgspec.Struct, kw_only=True, omit_defaults=True):
    """The objects that play a part in a row, by number.

    `boxes` are those of all the objects found. Of the rows with one `scene`, the first has them.
    `aimed` is where the user said that the target is. `confused` lists the
    lookalikes under each colour-vision deficiency. `described` is true of a folder's rows, and
    `partial` where more objects may fit than are listed. `notes` repeats the row's as singleout
    wrote them, so that a reviewer's can be told from those. A folder's first row has the files
    that were `unread`, each with the reason, and how many there are in all.
    """

    targets: list[int] = []
    picked: list[int] = []
    fitting: list[int] = []
    aimed: list[tuple[float, ...]] = []
    destination: Destination | None = None
    confused: dict[str, list[int]] = {}
    described: bool = False
    partial: bool = False
    notes: str | None = None
    scene: str | None = None
    boxes: list[tuple[int, int, int, int]] = []
    unread: list[tuple[str, str]] = []
    unread_count: int = 0


class Result(msgspec.Struct, kw_only=True):
    """`run` is a digest of the cases, the settings and the picture's content.

    It comes last, so a record that a kill has cut short lacks it. Version 0.1.0 wrote no
    `path` and no `marks`, and 0.2.0 no `confidence` and no `case_line`.
    """

    version: int = VERSION
    row: int
    id: str | None = None
    image: str = ""
    phrase: str = ""
    expect: str = "unique"
    verdict: str
    passed: bool = False
    suggestion: str | None = None
    object: int | None = None
    x: float | None = None
    y: float | None = None
    target: int | None = None
    objects: int | None = None
    degree: float | None = None
    success: float | None = None
    probability: float | None = None
    confidence: float | None = None
    m1: float | None = None
    m2: float | None = None
    m3: float | None = None
    m4: float | None = None
    m5: float | None = None
    m6: float | None = None
    m7: float | None = None
    m8: float | None = None
    unknown_words: str | None = None
    findings: str | None = None
    notes: str | None = None
    error: str | None = None
    candidates: list[Candidate] = []
    marks: Marks | None = None
    path: str | None = None
    case_line: int | None = None
    run: str

    def __post_init__(self) -> None:
        if self.version != VERSION:
            raise ValueError(f"this singleout reads version {VERSION}, not {self.version}")
        if self.verdict not in VERDICTS:
            raise ValueError(f"{self.verdict!r} is not a verdict")

    @property
    def remarks(self) -> list[str]:
        """What a reviewer has written in `notes`."""
        rest = self.notes or ""
        for own in notes_in(self.marks.notes if self.marks else None):
            rest = rest.replace(own, "", 1)
        return notes_in(rest)

    def with_remarks(self, remarks: list[str]) -> "Result":
        new = [remark for remark in remarks if remark not in self.remarks]
        return msgspec.structs.replace(self, notes=joined([self.notes or "", *new]))

    @property
    def severity(self) -> int:
        """0 for the worst."""
        return len(VERDICTS) if self.passed else VERDICTS.index(self.verdict)

    @property
    def fault(self) -> str | None:
        """Why the row did not pass, in one line."""
        if self.passed or self.error:
            return self.error
        if self.verdict == self.expect:
            return self.findings or "its destination is not singled out"
        if self.verdict == "unsure":
            return f"expected {self.expect}, but singleout had too little evidence to tell"
        unknown = f" ({self.unknown_words})" if self.verdict == "not_understood" else ""
        return f"expected {self.expect}, got {self.verdict}{unknown}"


COLUMNS = Result.__struct_fields__


def joined(notes: Iterable[str]) -> str | None:
    return " | ".join(filter(None, notes)) or None


def notes_in(cell: str | None) -> list[str]:
    return [note.strip() for note in (cell or "").split(" | ") if note.strip()]


@dataclass(frozen=True)
class Stored:
    """A result in its file, with the fields that the user `added` and the order of all of them.

    `own` are its case's cells, which what was added overrules.
    """

    result: Result
    added: dict[str, Any] = field(default_factory=dict)
    columns: tuple[str, ...] = COLUMNS
    own: dict[str, str] = field(default_factory=dict)


@dataclass
class Summary:
    """Counts over all of a batch's results, those of an earlier, interrupted run included."""

    verdicts: Counter[str] = field(default_factory=Counter)
    passed: int = 0
    first_error: str | None = None
    lacks_models: bool = False

    def add(self, result: Result) -> None:
        self.verdicts[result.verdict] += 1
        self.passed += result.passed
        self.first_error = self.first_error or result.error
        self.lacks_models |= NEEDS_MODELS in (result.notes or "")

    @property
    def total(self) -> int:
        return self.verdicts.total()

    @property
    def errors(self) -> int:
        return self.verdicts["error"]

    @property
    def failed(self) -> int:
        return self.total - self.passed - self.errors

    @property
    def exit_status(self) -> int:
        return 2 if self.errors else 1 if self.failed else 0

    def __str__(self) -> str:
        counts = (
            f"{self.verdicts[name]:,} {name}" for name in VERDICTS[::-1] if self.verdicts[name]
        )
        error = f". First error: {self.first_error}" if self.first_error else ""
        advice = f". {NEEDS_MODELS}" if self.lacks_models else ""
        return f"{self.passed:,} of {self.total:,} passed: {', '.join(counts)}{advice}{error}"
