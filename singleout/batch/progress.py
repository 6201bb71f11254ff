"""Telling the user how a batch is going."""

import io
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager

from singleout.scene.text import printable

LOG_SECONDS = 10


class Progress:
    """Silent. Subclasses show it."""

    def say(self, message: str) -> None:
        """A line for the user."""

    def advance(self, stage: str, done: int, total: int) -> None:
        """`done` of `total` are finished and, if they are cases, written."""


class _Log(Progress):
    def __init__(self) -> None:
        self._shown = time.monotonic()

    def say(self, message: str) -> None:
        try:
            print(printable(message), file=sys.stderr, flush=True)
        except OSError:  # results matter more than a log that is full, or that nobody reads
            sys.stderr = io.StringIO()

    def advance(self, stage: str, done: int, total: int) -> None:
        if done == total or time.monotonic() - self._shown >= LOG_SECONDS:
            self._shown = time.monotonic()
            self.say(f"{stage}: {done:,} of {total:,}")


class _Bars(Progress):
    def __init__(self) -> None:
        import rich.console
        import rich.progress

        self.bars = rich.progress.Progress(
            *rich.progress.Progress.get_default_columns(),
            rich.progress.MofNCompleteColumn(),
            console=rich.console.Console(stderr=True),
            transient=True,
            redirect_stdout=False,
        )

    def say(self, message: str) -> None:
        self.bars.console.out(printable(message), highlight=False)

    def advance(self, stage: str, done: int, total: int) -> None:
        known = (task.id for task in self.bars.tasks if task.description == stage)
        if (task := next(known, None)) is None:
            task = self.bars.add_task(stage, completed=done, total=total)
        self.bars.update(task, completed=done)


@contextmanager
def shown_progress(*, stdout_is_used: bool) -> Iterator[Progress]:
    """Bars on a terminal that results are not scrolling past; otherwise a line now and then."""
    if not sys.stderr.isatty() or (stdout_is_used and sys.stdout.isatty()):
        yield _Log()
        return
    progress = _Bars()
    with progress.bars:
        yield progress
