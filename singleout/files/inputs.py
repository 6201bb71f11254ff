"""The files that a command reads besides those that it is given by name."""

from collections.abc import Iterator
from pathlib import Path

from singleout.scene.settings import Settings


def settings_files(settings: Settings) -> Iterator[Path]:
    """The vocabulary, the COCO file, a calibration and models' files, where any is named."""
    for name in filter(None, [settings.vocabulary, settings.coco, settings.calibration]):
        if Path(name).is_file():
            yield Path(name)
    for name in filter(None, [settings.model, settings.judge]):
        if Path(name).is_dir():
            yield from Path(name).iterdir()
