"""Where a checkpoint's files are: in the user's folder, or in the hub's cache after a download."""

import sys
from contextlib import suppress
from pathlib import Path

from singleout.vision.extras import require

DETECTOR = "google/owlvit-base-patch32"
JUDGE = "google/siglip-base-patch16-224"
# The revisions that the calibration was fitted to.
REVISIONS = {
    DETECTOR: "cbc355fb364588351c5d51c7f74465e8e7ec6f72",
    JUDGE: "7fd15f0689c79d79e38b1c2e2e2370a7bf2761ed",
    "google/siglip2-base-patch16-224": "75de2d55ec2d0b4efc50b3e9ad70dba96a7b2fa2",
}
PURPOSE = "Finding any noun or look in a photograph"
# A repository often has its weights in several formats. Only this one cannot run code.
WEIGHTS = "*.safetensors"
FILES = [WEIGHTS, "*.json", "*.txt", "*.model", "*.jinja"]


def beside(detector: str, judge: str) -> str:
    """The folder named like `judge` next to the detector's, if there is one; else `judge`."""
    folder = Path(detector).expanduser()
    neighbor = folder.absolute().parent / Path(judge).name
    return str(neighbor) if folder.is_dir() and neighbor.is_dir() else judge


def folder_of(name: str) -> Path:
    """The folder that `name` names, or the one that holds the hub's checkpoint of that name."""
    path = Path(name).expanduser()
    if path.is_dir():
        return path
    if not (len(path.parts) == 2 and name[0].isalnum() and not path.is_absolute()):
        raise unloadable(name, "there is no such folder")
    hub = require("huggingface_hub", extra="detect", purpose=PURPOSE)
    wanted = {"revision": REVISIONS.get(name), "allow_patterns": FILES, "ignore_patterns": "*/*"}
    with suppress(FileNotFoundError):
        cached = Path(hub.snapshot_download(name, local_files_only=True, **wanted))
        if any(cached.glob(WEIGHTS)) and (cached / "tokenizer_config.json").exists():
            return cached
    print(f"singleout: downloading {name}, once", file=sys.stderr)
    try:
        hub.model_info(name, revision=wanted["revision"])  # a download would hide why it fails
        return Path(hub.snapshot_download(name, **wanted))
    except Exception as error:  # the hub's client has its own errors, and its HTTP library's
        why = f"there is no such folder, and the hub did not supply it: {in_a_line(error)}"
        raise unloadable(name, why) from error


def unloadable(name: str | Path, why: str) -> OSError:
    return OSError(f"cannot load the model {str(name)!r}: {why}")


def in_a_line(error: Exception, longest: int = 240) -> str:
    return f"{type(error).__name__}: {' '.join(str(error).split())[:longest]}"
