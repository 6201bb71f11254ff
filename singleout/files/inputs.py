"""The files that a command reads besides those that it is given by name."""

from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

from singleout.scene.settings import Settings

if TYPE_CHECKING:
    from singleout.scene.questions import Questions


def settings_files(settings: Settings) -> Iterator[Path]:
    """The vocabulary, the COCO file, a calibration and models' files, where any is named."""
    for name in filter(None, [settings.vocabulary, settings.coco, settings.calibration]):
        if Path(name).is_file():
            yield Path(name)
    for name in filter(None, [settings.model, settings.judge]):
        if Path(name).is_dir():
            yield from Path(name).iterdir()


def picture_opener(settings: Settings, **metric: Any) -> Callable[[Path], "Questions"]:
    """A function that opens a picture, so that the vocabulary and any COCO file are read once."""
    from singleout.fuzzy import load_vocabulary
    from singleout.scene.questions import Questions, listed
    from singleout.vision.coco import read_coco

    coco = read_coco(settings.coco) if settings.coco else {}
    words = load_vocabulary(settings.vocabulary)
    return lambda path: Questions(
        path, settings, detections=listed(path, coco), vocabulary=words, **metric
    )
