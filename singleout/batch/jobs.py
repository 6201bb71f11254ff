"""What workers are sent. The process that sends it never needs to load OpenCV."""

import os
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from msgspec.structs import replace

from singleout.batch.cases import Case
from singleout.batch.results import Marks, Result
from singleout.scene.settings import Settings

if TYPE_CHECKING:
    from singleout.vision.detections import Detections

# Any phrase that could be run is shorter.
MAX_CELL = 2000


@dataclass(frozen=True)
class Job:
    """Cases that share a picture. Their results carry `run`, and are kept in `folder`."""

    cases: list[Case]
    settings: Settings
    run: str
    folder: Path
    detections: "Detections | None" = None

    def result(self, case: Case, **fields: Any) -> Result:
        own = {
            "id": case.id,
            "image": case.image,
            "phrase": case.phrase or "",
            "expect": case.expect,
            "case_line": case.line,
            "path": None if case.problem else _relative(case.path, self.folder),
        }
        stored: dict[str, Any] = {name: _storable(value) for name, value in (own | fields).items()}
        if stored.get("notes"):
            stored["marks"] = replace(stored.get("marks") or Marks(), notes=stored["notes"])
        return Result(row=case.row, run=self.run, **stored)

    def failure(self, case: Case, error: str, marks: Marks | None = None) -> Result:
        return self.result(case, verdict="error", error=error, marks=marks)


def _relative(path: Path, folder: Path) -> str:
    on_one_drive = path.drive == folder.drive
    return Path(os.path.relpath(path, folder) if on_one_drive else path).as_posix()


def _storable(value: Any) -> Any:
    if isinstance(value, str):
        # A file's name may hold bytes that are not UTF-8.
        return value[:MAX_CELL].encode(errors="backslashreplace").decode()
    return round(float(value), 4) if isinstance(value, float) else value
