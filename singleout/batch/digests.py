"""Short digests, by which results know what they were made from."""

import hashlib
from dataclasses import replace
from pathlib import Path

import msgspec

from singleout import __version__
from singleout.fuzzy.vocabulary import NAMES
from singleout.scene.settings import Settings

LENGTH = 10


def digest(*parts: object) -> str:
    # Letters only, so that a spreadsheet never takes it for a number.
    digits = hashlib.sha256(ascii(parts).encode()).hexdigest()[:LENGTH]
    return digits.translate(str.maketrans("0123456789", "ghijklmnop"))


def file_digest(path: Path) -> str:
    with path.open("rb") as file:
        return digest(hashlib.file_digest(file, "sha256").hexdigest())


def picture_digest(path: Path) -> str:
    """Of its content. Whatever cannot be read has one digest, and so has a pipe, which is left."""
    try:
        return file_digest(path) if path.is_file() else digest()
    except OSError:
        return digest()


def settings_digest(settings: Settings) -> str:
    """A digest of all that results depend on, but for the cases. Files count by their content."""
    vocabulary, coco = settings.vocabulary, None
    if vocabulary not in NAMES:
        from singleout.fuzzy import load_vocabulary

        vocabulary = digest(msgspec.to_builtins(load_vocabulary(vocabulary)))
    if settings.coco:
        coco = file_digest(Path(settings.coco))
    fitted = settings.calibration and file_digest(Path(settings.calibration))
    own = replace(settings, vocabulary=vocabulary, coco=coco, calibration=fitted, device=None)
    return digest(__version__, own)
