"""Whether a video file is cut short or has a damaged stretch. OpenCV passes over both silently.

A container is a chain of chunks, each of which states its length. Damage breaks the chain.
"""

import mmap
from pathlib import Path

MATROSKA = b"\x1a\x45\xdf\xa3"
SEGMENT, CLUSTER = 0x18538067, 0x1F43B675  # the Matroska elements that hold the frames
PACKET, SYNC = 188, b"G"  # a transport stream's packets have one size and one first byte
BLANK = 4096  # bytes of zeros at the end, as a download that never finished leaves them


def is_broken(path: Path) -> bool:
    """For AVI, MP4, QuickTime, Matroska, WebM, FLV and MPEG-TS; of other formats, False."""
    if not path.is_file() or not path.stat().st_size:
        return False
    with path.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as data:
        if data[:4] == b"RIFF":
            return _avi_breaks(data)
        if data[4:8] == b"ftyp":
            return _mp4_breaks(data)
        if data[:4] == MATROSKA:
            return _matroska_breaks(data)
        if data[:3] == b"FLV":
            return _flv_breaks(data)
        is_transport = data[: 3 * PACKET : PACKET] == SYNC * 3
        return is_transport and bool(data[::PACKET].strip(SYNC))


def ends_blank(path: Path) -> bool:
    with path.open("rb") as file:
        file.seek(max(path.stat().st_size - BLANK, 0))
        return not any(file.read())


def _avi_breaks(data: mmap.mmap) -> bool:
    at = end = 0
    while at < end or data[at : at + 4] == b"RIFF":
        name, length = data[at : at + 4], int.from_bytes(data[at + 4 : at + 8], "little")
        if not name.replace(b" ", b"").isalnum() or at + 8 + length > len(data):
            return True
        if name == b"RIFF":
            end = at + 8 + length
        holds_frames = name == b"RIFF" or data[at + 8 : at + 12] in (b"movi", b"rec ")
        at += 12 if holds_frames else 8 + length + length % 2
    return False


def _mp4_breaks(data: mmap.mmap) -> bool:
    """Its frames lie in one box with no chain, so only a decoder can tell damage among them."""
    at = 0
    while data[at + 4 : at + 8].isalpha():  # phones append data of their own, which is no box
        length = int.from_bytes(data[at : at + 4])
        at += (int.from_bytes(data[at + 8 : at + 16]) if length == 1 else length) or len(data) - at
    return at > len(data)


def _matroska_breaks(data: mmap.mmap) -> bool:
    at, end = 0, len(data)
    while at < end:
        name_width = _width(data, at)
        width = _width(data, at + name_width)
        if name_width > 4 or width > 8:
            return True
        name, at = int.from_bytes(data[at : at + name_width]), at + name_width + width
        unknown = (1 << 7 * width) - 1  # as a live recording leaves it
        length = int.from_bytes(data[at - width : at]) & unknown
        if length == unknown:
            continue
        if at + length > end:
            return True
        if name == SEGMENT:
            end = at + length
        elif name != CLUSTER:
            at += length
    return False


def _width(data: mmap.mmap, at: int) -> int:
    """The bytes in a Matroska number, which its leading zeros tell."""
    return 9 - int.from_bytes(data[at : at + 1]).bit_length()


def _flv_breaks(data: mmap.mmap) -> bool:
    """Each tag has a header of 11 bytes, and is followed by its whole length."""
    at = int.from_bytes(data[5:9]) + 4
    while at < len(data):
        length = 11 + int.from_bytes(data[at + 1 : at + 4])
        at += length + 4
        if int.from_bytes(data[at - 4 : at]) != length:
            return True
    return False
