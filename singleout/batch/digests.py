"""Short digests, by which results know what they were made from."""

import hashlib
from pathlib import Path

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
