"""Where a model's files are: in the user's folder, or in the hub's cache after one download."""

import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from singleout.vision.extras import require

DETECTOR = "google/owlvit-base-patch32"
JUDGE = "google/siglip-base-patch16-224"
WEIGHTS = "model.safetensors"
PURPOSE = "Finding any noun or look in a photograph"


def beside(detector: str, model: str) -> str:
    """The folder named like `model` next to the detector's, if there is one; else `model`."""
    folder = Path(detector).expanduser()
    neighbor = folder.absolute().parent / Path(model).name
    return str(neighbor) if folder.is_dir() and neighbor.is_dir() else model


def folder_of(model: str, names: Sequence[str]) -> Path:
    """The folder that `model` names, or the one that holds these files of it from the hub."""
    path = Path(model).expanduser()
    if path.is_dir():
        return path
    is_hub_name = len(path.parts) == 2 and model[0].isalnum() and not path.is_absolute()
    if not is_hub_name:
        raise unloadable(model, "there is no such folder")
    hub = require("huggingface_hub", extra="detect", purpose=PURPOSE)
    try:
        cached = [hub.try_to_load_from_cache(model, name) for name in names]
        if all(isinstance(each, str) for each in cached):
            return Path(cached[0]).parent
        size = hub.get_hf_file_metadata(hub.hf_hub_url(model, WEIGHTS)).size or 0
    except Exception as error:  # the hub's client has its own errors, and its HTTP library's
        why = f"there is no such folder, and the hub did not supply it ({type(error).__name__})"
        raise unloadable(model, why) from error
    print(f"singleout: downloading {model} ({size / 1e6:,.0f} MB), once", file=sys.stderr)
    try:
        fetched = [hub.hf_hub_download(model, name) for name in names]
    except Exception as error:
        raise unloadable(model, f"the download failed: {type(error).__name__}") from error
    return Path(fetched[0]).parent


def existing(folder: Path, name: str) -> str:
    """The path of a file that the model cannot do without."""
    if not (folder / name).is_file():
        raise unloadable(folder, f"the folder lacks {name}")
    return str(folder / name)


@contextmanager
def reading(folder: Path, name: str) -> Iterator[None]:
    try:
        yield
    except Exception as error:  # the readers of weights and vocabularies raise nothing narrower
        raise damaged(folder, name) from error


def unloadable(model: str | Path, why: str) -> OSError:
    return OSError(f"cannot load the model {str(model)!r}: {why}")


def damaged(folder: Path, name: str) -> OSError:
    return unloadable(folder, f"{name} is damaged or cut short; download it again")
