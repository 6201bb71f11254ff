"""Users' text and errors, made fit to show."""

import operator
import re
from collections.abc import Container, Iterable, Sequence

# Controls would drive a terminal and are barred from XML; surrogates stand for undecodable bytes.
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")

NEEDS_MODELS = (
    "Without the pretrained models, only plain things on a surface are found in a photograph;"
    " add --detect, which needs the detect extra"
)


def printable(text: str) -> str:
    r"""`text` on one line, with control characters spelled out.

    >>> print(printable("red\x1b[2J\n"))
    red\x1b[2J\n
    """
    return _UNPRINTABLE.sub(lambda match: ascii(match[0])[1:-1], text)


def did_you_mean(name: str, known: Iterable[str]) -> str:
    """The end of a message, if a known name is close.

    >>> did_you_mean("rde", ["red", "blue"]), did_you_mean("xyz", ["red"])
    ('; did you mean "red"?', '')
    """
    from difflib import get_close_matches

    return "".join(f'; did you mean "{each}"?' for each in get_close_matches(name, known, 1))


def cause(error: BaseException) -> str:
    """What went wrong, in one line.

    >>> cause(FileNotFoundError(2, "No such file or directory", "a.png"))
    'a.png: No such file or directory'
    """
    if isinstance(error, OSError) and error.strerror:
        message = ": ".join(str(part) for part in (error.filename, error.strerror) if part)
    elif isinstance(error, MemoryError):
        message = "out of memory"
    elif isinstance(error, OSError | ValueError):
        message = str(error)
    else:
        message = f"{type(error).__name__}: {error}"
    return printable(" ".join(message.split()))


def aligned(rows: Sequence[Sequence[str]], *, left: Container[int] = ()) -> list[str]:
    """A table as lines that never wrap, so that each row can be found with grep.

    Columns are set to the right, but for those whose numbers are in `left`. A row that is shorter
    than the first runs on past the columns.

    >>> aligned([["n", "name"], ["10", "a"]], left={1})
    [' n  name', '10  a']
    """
    cells = [[printable(cell) for cell in row] for row in rows]
    whole = [row for row in cells if len(row) == len(cells[0])]
    widths = [max(map(len, column)) for column in zip(*whole, strict=True)]
    pads = [str.ljust if number in left else str.rjust for number in range(len(widths))]
    padded = (map(operator.call, pads, row, widths) for row in cells)
    return ["  ".join(row).rstrip() for row in padded]
