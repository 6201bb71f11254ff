"""Output folders that are left as they were unless the work succeeds."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from singleout.files.checks import check_outputs
from singleout.files.writing import naming


@contextmanager
def making(folder: Path) -> Iterator[None]:
    """Make `folder` and any above it, and take them away again if the block raises."""
    if folder.exists() and not folder.is_dir():
        raise ValueError(f"{folder} is a file; name a folder")
    missing = [each for each in (folder, *folder.parents) if not each.exists()]
    try:
        folder.mkdir(parents=True, exist_ok=True)
        yield
    except BaseException:
        for each in missing:
            with suppress(OSError):
                each.rmdir()
        raise


@contextmanager
def new_folder(folder: Path) -> Iterator[Path]:
    """A place to build in, whose files go to `folder` only if the whole build succeeds."""
    # The browser keeps results under the study's id, so replacing a study would strand them.
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise FileExistsError(f"{folder} is not an empty folder; build the study in a new one")
    with making(folder), naming(folder):
        check_outputs([folder / "index.html"], [])
        # On the same disk, so that moving in is a rename; and hidden, so that it is never a case.
        with TemporaryDirectory(prefix=".partial-", dir=folder) as draft:
            yield Path(draft)
            for path in sorted(Path(draft).iterdir()):
                path.rename(folder / path.name)
