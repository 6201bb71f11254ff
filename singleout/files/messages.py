"""Lists and places in messages."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from singleout.scene.text import cause


def listed(items: Sequence[str], joint: str = "and") -> str:
    """All of `items`, as in "a, b and c"."""
    *most, last = items
    return f"{', '.join(most)} {joint} {last}" if most else last


def first_few(items: Sequence[object], most: int) -> str:
    """No more than `most` of `items`, as in "a, b and 3 more"."""
    more = f" and {len(items) - most:,} more" if len(items) > most else ""
    return ", ".join(map(str, items[:most])) + more


@contextmanager
def located(place: str) -> Iterator[None]:
    """Put `place` before the message of any complaint about the input."""
    try:
        yield
    except (OSError, ValueError) as error:
        raise ValueError(f"{place}: {cause(error)}") from error
