"""Whether a video file is shorter than it says. OpenCV just stops, as it does at the real end."""

from pathlib import Path
from typing import BinaryIO

MATROSKA = b"\x1a\x45\xdf\xa3"
BLANK = 4096  # bytes of zeros at the end, as a download that never finished leaves them


def is_cut_short(path: Path) -> bool:
    """For AVI, MP4, QuickTime, Matroska and WebM; other formats do not record their length."""
    size = path.stat().st_size
    with path.open("rb") as file:
        head = file.read(8)
        if head[:4] == b"RIFF":
            return _avi_end(file, size) > size
        if head[4:] == b"ftyp":
            return _mp4_end(file, size) > size
        return head[:4] == MATROSKA and _matroska_end(file) > size


def ends_blank(path: Path) -> bool:
    with path.open("rb") as file:
        return not any(_read(file, max(path.stat().st_size - BLANK, 0), BLANK))


def is_avi(path: Path) -> bool:
    """Whether the file is of the one kind whose count of frames is exact."""
    with path.open("rb") as file:
        return file.read(4) == b"RIFF"


def _avi_end(file: BinaryIO, size: int) -> int:
    end = 0
    while end < size and (head := _read(file, end, 8))[:4] == b"RIFF":
        end += 8 + int.from_bytes(head[4:], "little")
    return end


def _mp4_end(file: BinaryIO, size: int) -> int:
    end = 0
    # Phones append data of their own, which is no box.
    while end < size and (head := _read(file, end, 16))[4:8].isalpha():
        length = int.from_bytes(head[:4])
        end += (int.from_bytes(head[8:]) if length == 1 else length) or size - end
    return end


def _matroska_end(file: BinaryIO) -> int:
    """After the header and the segment, each a 4-byte id and a length of up to 8 bytes."""
    end = 0
    for _ in range(2):
        field = _read(file, end + 4, 8).ljust(8, b"\0")
        width = 9 - max(field[0], 1).bit_length()
        unknown = (1 << 7 * width) - 1  # as a live recording leaves it
        length = int.from_bytes(field[:width]) & unknown
        end += 4 + width + (0 if length == unknown else length)
    return end


def _read(file: BinaryIO, start: int, count: int) -> bytes:
    file.seek(start)
    return file.read(count)
