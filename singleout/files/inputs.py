"""The files that a command reads besides those that it is given by name."""

from collections.abc import Iterator
from pathlib import Path

from singleout.scene.settings import Settings


def settings_files(settings: Settings) -> Iterator[Path]:
    """The vocabulary, the COCO file and a model's files, wherever the settings name any."""
    for name in filter(None, [settings.vocabulary, settings.coco]):
        if Path(name).is_file():
            yield Path(name)
    if settings.model and Path(settings.model).is_dir():
        yield from Path(settings.model).iterdir()
